//! Checks a proof by cases. Each case assumes some literals, spells out the region at some images, and refutes them.
//!
//! Every proposition has a meaning at every point, and every clause is true at each point that satisfies the obligation
//! and the assumptions. The proposition of an image that a case does not open keeps its meaning, but no clause uses it.

use dashu_int::IBig;
use hashbrown::HashMap;
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::Node;
use rayon::prelude::*;

use super::balances::Balances;
use super::gates::{Gates, Literal, MOST_PROPOSITIONS};
use super::obligation::{Condition, Image, Meaning, Obligation, meaning};
use super::propagator::Propagator;
use super::rejection::Pulse;
use super::scales::{Reading, Scales, Shift};
use super::{Case, Rejection, Scale};

pub fn check(
    obligation: &Obligation,
    (scales, parities): (&[Scale], &[Vec<usize>]),
    cases: &[Case],
    budget: &Budget,
) -> Result<(), Rejection> {
    if obligation.variables != obligation.naturals {
        return Err(Rejection::BadScales);
    }
    let scales = Scales::new(obligation.naturals, scales, parities)?;
    let common = Common::new(obligation, &scales, &mut Pulse::new(budget))?;
    let (last, others) = cases.split_last().filter(|(last, _)| last.assumed.is_empty()).ok_or(Rejection::OpenCase)?;
    // The gates that a case opens are its own, so an assumption may name only the common propositions.
    others.iter().try_for_each(|case| common.known.knows(&case.assumed))?;
    let results: Vec<_> = others.par_iter().with_max_len(1).map(|case| common.refute(case, &[], budget)).collect();
    results.into_iter().collect::<Result<(), _>>()?;
    common.refute(last, others, budget)
}

/// The obligation, with one proposition in the place of the region at each image.
struct Common<'a> {
    obligation: &'a Obligation,
    scales: &'a Scales,
    /// For each node of the region that is an atom, the statements whose conjunction it is.
    readings: Vec<Vec<Reading>>,
    /// Each image, with the literal that says that it is in the region.
    images: Vec<(Shift, Literal)>,
    gates: Gates,
    known: Propagator<'a>,
}

impl<'a> Common<'a> {
    fn new(obligation: &'a Obligation, scales: &'a Scales, pulse: &mut Pulse) -> Result<Self, Rejection> {
        let mut readings = Vec::new();
        for node in obligation.region.nodes() {
            pulse.tick(64)?;
            readings.push(match node {
                Node::Atom(atom) => scales.read(meaning((&atom.form).into(), atom.test))?,
                _ => Vec::new(),
            });
        }
        let (gates, known) = (Gates::after(scales.propositions), Propagator::default());
        let mut this = Self { obligation, scales, readings, images: Vec::new(), gates, known };
        this.gates.clauses.extend(scales.axioms(pulse)?);
        let root = this.condition(&obligation.condition, &mut HashMap::new(), pulse)?;
        this.gates.clauses.push(vec![root]);
        this.known.take(&mut this.gates, pulse)?;
        Ok(this)
    }

    fn condition(
        &mut self,
        condition: &'a Condition,
        inside: &mut HashMap<&'a Image, Literal>,
        pulse: &mut Pulse,
    ) -> Result<Literal, Rejection> {
        pulse.tick(self.scales.sides())?;
        let mut each = |parts: &'a [Condition]| -> Result<Vec<_>, _> {
            parts.iter().map(|part| self.condition(part, inside, pulse)).collect()
        };
        Ok(match condition {
            Condition::All(parts) => each(parts).map(|parts| self.gates.and(parts))?,
            Condition::Any(parts) => each(parts).map(|parts| self.gates.or(parts))?,
            Condition::NonNegative(number) if number.is_constant() => Literal::from(number.constant < IBig::ZERO),
            Condition::NonNegative(inequality) => {
                let readings = self.scales.read(Meaning::Bounds(vec![inequality.clone()]))?;
                self.scales.literal(&readings[0], &self.scales.shift(&Image::new())?)?
            }
            Condition::Region(image, holds) => {
                if !inside.contains_key(image) {
                    inside.insert(image, self.gates.fresh());
                    self.images.push((self.scales.shift(image)?, inside[image]));
                }
                inside[image] ^ Literal::from(!holds)
            }
        })
    }

    /// Checks that no point is in `case`, given that none is in any of the `closed` ones.
    fn refute(&self, case: &Case, closed: &[Case], budget: &Budget) -> Result<(), Rejection> {
        budget.check()?;
        let (pulse, mut gates, mut known) = (&mut Pulse::new(budget), self.gates.clone(), self.known.clone());
        case.assumed.iter().try_for_each(|&literal| known.add(vec![literal], pulse))?;
        for &image in &case.opened {
            let (shift, inside) = self.images.get(image).ok_or(Rejection::UnknownLiteral)?;
            pulse.tick(self.readings.len())?;
            let root = self.region(shift, &known, &mut gates)?;
            gates.clauses.extend([vec![inside ^ 1, root], vec![*inside, root ^ 1]]);
        }
        gates.clauses.extend(closed.iter().map(|case| case.assumed.iter().map(|literal| literal ^ 1).collect()));
        known.take(&mut gates, pulse)?;
        known.weigh_with(Balances::new(self.scales, &case.balances, pulse)?, pulse)?;
        known.follow(
            &case.clauses,
            |literals, pulse| self.scales.facts(literals, pulse),
            self.obligation.naturals,
            pulse,
        )
    }

    /// The literal of the region at a shifted point. Only the nodes that matter, given what is `known`, become gates.
    fn region(&self, shift: &Shift, known: &Propagator, gates: &mut Gates) -> Result<Literal, Rejection> {
        let nodes = self.obligation.region.nodes();
        if gates.propositions + nodes.len() > MOST_PROPOSITIONS {
            return Err(Rejection::TooLarge);
        }
        let atom = |id: usize| -> Result<Vec<Literal>, Rejection> {
            self.readings[id].iter().map(|reading| self.scales.literal(reading, shift)).collect()
        };
        let mut values: Vec<Option<bool>> = Vec::with_capacity(nodes.len());
        for (id, node) in nodes.iter().enumerate() {
            let operands = node.operands().iter().map(|&operand| values[operand]);
            values.push(match node {
                Node::Constant(value) => Some(*value),
                Node::Atom(_) => all(atom(id)?.iter().map(|&literal| known.value(literal))),
                Node::Not(operand) => not(values[*operand]),
                Node::And(_) => all(operands),
                Node::Or(_) => not(all(operands.map(not))),
                Node::If(_) => chosen(node, &values).and_then(|branch| values[branch[0]]),
            });
        }
        let mut matters = vec![false; nodes.len()];
        matters[nodes.len() - 1] = true;
        for (id, node) in nodes.iter().enumerate().rev() {
            matters[id] &= values[id].is_none();
            if matters[id] {
                chosen(node, &values).unwrap_or(node.operands()).iter().for_each(|&operand| matters[operand] = true);
            }
        }
        // An unsettled node that does not matter gets a literal that nothing reads.
        let mut built: Vec<Literal> = values.iter().map(|value| Literal::from(*value == Some(false))).collect();
        for (id, node) in nodes.iter().enumerate().filter(|&(id, _)| matters[id]) {
            let operands = || node.operands().iter().map(|&operand| built[operand]).collect();
            built[id] = match (node, chosen(node, &values)) {
                (_, Some(branch)) => built[branch[0]],
                (Node::Constant(value), _) => Literal::from(!value),
                (Node::Atom(_), _) => gates.and(atom(id)?),
                (Node::Not(operand), _) => built[*operand] ^ 1,
                (Node::And(_), _) => gates.and(operands()),
                (Node::Or(_), _) => gates.or(operands()),
                (&Node::If([test, then, otherwise]), _) => gates.branch(built[test], built[then], built[otherwise]),
            };
        }
        Ok(built[nodes.len() - 1])
    }
}

/// The one branch that counts, if `node` is a choice whose test is settled.
fn chosen<'a>(node: &'a Node, values: &[Option<bool>]) -> Option<&'a [usize]> {
    let Node::If([test, then, otherwise]) = node else { return None };
    values[*test].map(|holds| std::slice::from_ref(if holds { then } else { otherwise }))
}

fn not(value: Option<bool>) -> Option<bool> {
    value.map(|value| !value)
}

/// The conjunction of values, some of which are not known.
fn all(mut values: impl Iterator<Item = Option<bool>> + Clone) -> Option<bool> {
    if values.clone().any(|value| value == Some(false)) {
        Some(false)
    } else {
        values.all(|value| value.is_some()).then_some(true)
    }
}
