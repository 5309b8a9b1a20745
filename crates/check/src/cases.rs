//! Checks a proof by cases. Each case assumes some literals, spells out the region at some images, and refutes them.
//!
//! Every proposition has a meaning at every point, and every clause is true at each point that satisfies the obligation
//! and the assumptions. The proposition of an image that a case does not open keeps its meaning, but no clause uses it.

use dashu_int::IBig;
use hashbrown::HashMap;
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::Node;
use rayon::prelude::*;

use super::gates::{Gates, Literal, MOST_PROPOSITIONS, TRUE};
use super::identities::Identities;
use super::obligation::{Condition, Image, Meaning, Obligation, meaning};
use super::propagator::Propagator;
use super::rejection::Poller;
use super::tracked_forms::{Reading, Shift, TrackedForms};
use super::{Case, Rejection, TrackedForm};

pub fn check(
    obligation: &Obligation,
    (scales, parities): (&[TrackedForm], &[Vec<usize>]),
    cases: &[Case],
    budget: &Budget,
) -> Result<(), Rejection> {
    if obligation.variables != obligation.naturals {
        return Err(Rejection::BadTrackedForms);
    }
    let scales = TrackedForms::new(obligation.naturals, scales, parities)?;
    let (poller, mut known) = (&mut Poller::new(budget), Propagator::default());
    let mut common = Common::new(obligation, &scales, poller)?;
    known.take(&mut common.gates, poller)?;
    let refute = |case, closed| common.refute(case, closed, known.clone(), budget);
    let (last, others) = cases.split_last().filter(|(last, _)| last.assumed.is_empty()).ok_or(Rejection::OpenCase)?;
    // The gates that a case opens are its own, so an assumption may name only the common propositions.
    others.iter().try_for_each(|case| known.knows(&case.assumed))?;
    let results: Vec<_> = others.par_iter().with_max_len(1).map(|case| refute(case, &[])).collect();
    results.into_iter().collect::<Result<(), _>>()?;
    refute(last, others)
}

/// The obligation, with one proposition in the place of the region at each image.
pub struct Common<'a> {
    pub obligation: &'a Obligation,
    pub scales: &'a TrackedForms,
    /// For each node of the region that is an atom, the statements whose conjunction it is.
    readings: Vec<Vec<Reading>>,
    /// Each image, with the literal that says that it is in the region.
    pub images: Vec<(Shift, Literal)>,
    pub numbers: HashMap<&'a Image, usize>,
    pub gates: Gates,
}

/// The region at one image, once some literals are known.
pub struct Remainder {
    /// The value of each node, if that is settled.
    pub values: Vec<Option<bool>>,
    /// The unsettled nodes on which the root depends, the root first.
    pub nodes: Vec<usize>,
}

impl<'a> Common<'a> {
    pub fn new(obligation: &'a Obligation, scales: &'a TrackedForms, poller: &mut Poller) -> Result<Self, Rejection> {
        let mut readings = Vec::new();
        for node in obligation.region.nodes() {
            poller.tick(64)?;
            readings.push(match node {
                Node::Atom(atom) => scales.read(meaning((&atom.form).into(), atom.test))?,
                _ => Vec::new(),
            });
        }
        let (gates, numbers) = (Gates::after(scales.propositions), HashMap::new());
        let mut this = Self { obligation, scales, readings, images: Vec::new(), numbers, gates };
        this.gates.clauses.extend(scales.axioms(poller)?);
        let root = this.condition(&obligation.condition, poller)?;
        this.gates.clauses.push(vec![root]);
        Ok(this)
    }

    pub fn condition(&mut self, condition: &'a Condition, poller: &mut Poller) -> Result<Literal, Rejection> {
        poller.tick(self.scales.sides())?;
        let mut each = |parts: &'a [Condition]| -> Result<Vec<_>, _> {
            parts.iter().map(|part| self.condition(part, poller)).collect()
        };
        Ok(match condition {
            Condition::All(parts) => each(parts).map(|parts| self.gates.and(parts))?,
            Condition::Any(parts) => each(parts).map(|parts| self.gates.or(parts))?,
            Condition::NonNegative(number) if number.is_constant() => Literal::from(number.constant < IBig::ZERO),
            Condition::NonNegative(inequality) => {
                let readings = self.scales.read(Meaning::Bounds(vec![inequality.clone()]))?;
                self.scales.literal(&readings[0], &self.scales.shift(&Image::new())?)?
            }
            Condition::Holds(..) => return Err(Rejection::BadTrackedForms),
            Condition::Region(image, holds) => {
                let number = *self.numbers.entry(image).or_insert(self.images.len());
                if number == self.images.len() {
                    self.images.push((self.scales.shift(image)?, self.gates.fresh()));
                }
                self.images[number].1 ^ Literal::from(!holds)
            }
        })
    }

    /// Checks that no point is in `case`, given that none is in any of the `closed` ones.
    fn refute(
        &self,
        case: &Case,
        closed: &[Case],
        mut known: Propagator<'a>,
        budget: &Budget,
    ) -> Result<(), Rejection> {
        budget.check()?;
        let (poller, mut gates, mut balances) =
            (&mut Poller::new(budget), self.gates.clone(), Identities::new(self.scales));
        case.assumed.iter().try_for_each(|&literal| known.add(vec![literal], poller))?;
        for &image in &case.opened {
            let (shift, _) = self.images.get(image).ok_or(Rejection::UnknownLiteral)?;
            poller.tick(self.readings.len())?;
            self.open(image, &self.remainder(shift, |literal| known.value(literal))?, &mut gates)?;
        }
        gates.clauses.extend(closed.iter().map(|case| case.assumed.iter().map(|literal| literal ^ 1).collect()));
        known.take(&mut gates, poller)?;
        case.balances.iter().try_for_each(|combination| balances.add(combination, poller))?;
        known.weigh_with(balances, poller)?;
        known.follow(
            &case.clauses,
            |literals, poller| self.scales.facts(literals, poller),
            self.obligation.naturals,
            poller,
        )
    }

    /// The literals whose conjunction is the atom at node `id`, at a shifted point. It has at most two.
    pub fn atom(&self, id: usize, shift: &Shift) -> Result<[Literal; 2], Rejection> {
        let literal = |place| self.readings[id].get(place).map_or(Ok(TRUE), |each| self.scales.literal(each, shift));
        Ok([literal(0)?, literal(1)?])
    }

    pub fn remainder(&self, shift: &Shift, known: impl Fn(Literal) -> Option<bool>) -> Result<Remainder, Rejection> {
        let nodes = self.obligation.region.nodes();
        let mut values: Vec<Option<bool>> = Vec::with_capacity(nodes.len());
        for (id, node) in nodes.iter().enumerate() {
            let operands = node.operands().iter().map(|&operand| values[operand]);
            values.push(match node {
                Node::Constant(value) => Some(*value),
                Node::Atom(_) => all(self.atom(id, shift)?.map(&known).into_iter()),
                Node::Not(operand) => not(values[*operand]),
                Node::And(_) => all(operands),
                Node::Or(_) => not(all(operands.map(not))),
                Node::If(_) => chosen(node, &values).and_then(|branch| values[branch[0]]),
            });
        }
        let (mut matters, mut needed) = (vec![false; nodes.len()], Vec::new());
        matters[nodes.len() - 1] = true;
        for (id, node) in nodes.iter().enumerate().rev() {
            if matters[id] && values[id].is_none() {
                needed.push(id);
                chosen(node, &values).unwrap_or(node.operands()).iter().for_each(|&operand| matters[operand] = true);
            }
        }
        Ok(Remainder { values, nodes: needed })
    }

    /// Writes the remainder of the region at `image` as gates, and ties it to the image's proposition.
    pub fn open(&self, image: usize, remainder: &Remainder, gates: &mut Gates) -> Result<(), Rejection> {
        let (nodes, values, (shift, inside)) = (self.obligation.region.nodes(), &remainder.values, &self.images[image]);
        if gates.propositions + nodes.len() > MOST_PROPOSITIONS {
            return Err(Rejection::TooLarge);
        }
        // An unsettled node that does not matter gets a literal that nothing reads.
        let mut built: Vec<Literal> = values.iter().map(|value| Literal::from(*value == Some(false))).collect();
        for (id, node) in remainder.nodes.iter().rev().map(|&id| (id, &nodes[id])) {
            let operands = || node.operands().iter().map(|&operand| built[operand]).collect();
            built[id] = match (node, chosen(node, values)) {
                (_, Some(branch)) => built[branch[0]],
                (Node::Constant(value), _) => Literal::from(!value),
                (Node::Atom(_), _) => gates.and(self.atom(id, shift)?.to_vec()),
                (Node::Not(operand), _) => built[*operand] ^ 1,
                (Node::And(_), _) => gates.and(operands()),
                (Node::Or(_), _) => gates.or(operands()),
                (&Node::If([test, then, otherwise]), _) => gates.branch(built[test], built[then], built[otherwise]),
            };
        }
        let root = built[nodes.len() - 1];
        gates.clauses.extend([vec![inside ^ 1, root], vec![*inside, root ^ 1]]);
        Ok(())
    }
}

/// The one branch that counts, if `node` is a choice whose test is settled.
pub fn chosen<'a>(node: &'a Node, values: &[Option<bool>]) -> Option<&'a [usize]> {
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
