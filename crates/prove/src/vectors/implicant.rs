//! Evaluates a condition at a point, and finds a conjunction of atoms that is enough to make it hold there.

use dashu_int::IBig;
use dashu_int::ops::{Gcd, RemEuclid};
use itertools::Itertools;
use nimstrata_check::obligation::{Condition, Image, Meaning, meaning};
use nimstrata_core::formula::{Atom, Builder, Formula, Linear, Node, Test};

#[derive(Default)]
pub struct Conjunction {
    pub inequalities: Vec<Linear>,
    /// Each expression is a multiple of the number beside it.
    pub congruences: Vec<(Linear, IBig)>,
    /// Expressions that are no such multiple. The congruences imply these, by fixing their residues.
    pub incongruences: Vec<(Linear, IBig)>,
}

pub fn holds(condition: &Condition, region: &Formula, point: &[IBig]) -> bool {
    match condition {
        Condition::NonNegative(inequality) => inequality.value(point) >= IBig::ZERO,
        Condition::All(parts) => parts.iter().all(|part| holds(part, region, point)),
        Condition::Any(parts) => parts.iter().any(|part| holds(part, region, point)),
        Condition::Region(image, value) => value_at(region, image, point) == *value,
        Condition::Holds(formula, image, value) => value_at(formula, image, point) == *value,
    }
}

fn value_at(formula: &Formula, image: &Image, point: &[IBig]) -> bool {
    let entries = 0..image.last_key_value().map_or(0, |(last, _)| last + 1).max(point.len());
    let entry = |at| image.get(&at).map_or_else(|| i128::try_from(&point[at]), |new| new.value(point).try_into());
    match entries.map(entry).collect::<Result<Vec<_>, _>>() {
        Ok(small) => formula.holds(&small),
        Err(_) => values(formula, image, point)[formula.root()],
    }
}

/// The value of each node at the image of `point`.
fn values(formula: &Formula, image: &Image, point: &[IBig]) -> Vec<bool> {
    let entry = |variable: usize| image.get(&variable).map_or_else(|| point[variable].clone(), |new| new.value(point));
    let mut values: Vec<bool> = Vec::with_capacity(formula.nodes().len());
    for node in formula.nodes() {
        values.push(match node {
            Node::Constant(value) => *value,
            Node::Atom(atom) => atom.test.passes(&atom.form.terms().iter().map(|&(at, by)| entry(at) * by).sum()),
            Node::Not(operand) => !values[*operand],
            Node::And(parts) => parts.iter().all(|&part| values[part]),
            Node::Or(parts) => parts.iter().any(|&part| values[part]),
            Node::If([test, yes, no]) => values[*if values[*test] { yes } else { no }],
        });
    }
    values
}

impl Conjunction {
    /// Adds atoms that hold at `point`, and that imply `condition`, which holds there too.
    pub fn imply(&mut self, condition: &Condition, region: &Formula, point: &[IBig]) {
        match condition {
            Condition::NonNegative(inequality) => self.inequalities.push(inequality.clone()),
            Condition::All(parts) => parts.iter().for_each(|part| self.imply(part, region, point)),
            Condition::Any(parts) => {
                let first = parts.iter().find(|part| holds(part, region, point));
                first.into_iter().for_each(|part| self.imply(part, region, point));
            }
            Condition::Region(image, _) => self.settle(region, image, point),
            Condition::Holds(formula, image, _) => self.settle(formula, image, point),
        }
    }

    /// Removes `variable`, at points where `equation` is 0. Its coefficient there is positive.
    pub fn replace(&mut self, variable: usize, equation: &Linear) {
        let factor = equation.coefficient(variable);
        let without = |sum: &Linear| sum.times(factor.clone()).plus_times(-sum.coefficient(variable), equation);
        self.inequalities.iter_mut().for_each(|inequality| *inequality = without(inequality).tightened());
        let all = self.congruences.iter_mut().chain(&mut self.incongruences);
        for (sum, modulus) in all.filter(|(sum, _)| !sum.coefficient(variable).is_zero()) {
            (*sum, *modulus) = (without(sum), &*modulus * &factor);
        }
        self.congruences.push((equation.clone().plus_times(-&factor, &Linear::variable(variable)), factor));
    }

    /// The distinct atoms in their simplest terms, each with its value, unless a number does not fit an atom.
    pub fn atoms(&self) -> Option<Vec<(Atom, bool)>> {
        let bounds = self.inequalities.iter().map(|inequality| {
            let (form, bound, holds) = inequality.clone().threshold();
            Some(if holds {
                (form.plus(-bound), Test::AtLeast(0), true)
            } else {
                (form.plus(1 - bound), Test::AtMost(0), true)
            })
        });
        let multiple = |(sum, modulus): &(Linear, IBig), value| {
            let numbers = sum.terms().map(|(_, factor)| factor).chain([&sum.constant]);
            let common = numbers.fold(modulus.clone(), |common, number| common.gcd(number).into());
            let sum = Linear::from_terms(sum.terms().map(|(at, factor)| (at, factor / &common)))
                .plus(&sum.constant / &common);
            let modulus = modulus / common;
            let sign = reduced(&sum, &modulus).terms().next().map_or(IBig::ONE, |(_, first)| first.signum());
            Some((
                reduced(&sum.times(sign), &modulus),
                Test::Congruent { residue: 0, modulus: modulus.try_into().ok()? },
                value,
            ))
        };
        // A parity that is not one thing is the other, which the congruences say already.
        let denied = self.incongruences.iter().map(|each| multiple(each, false));
        let denied = denied.filter(|each| !matches!(each, Some((_, Test::Congruent { modulus: 2, .. }, _))));
        let (mut builder, mut atoms) = (Builder::default(), Vec::new());
        for each in bounds.chain(denied).chain(self.congruences.iter().map(|each| multiple(each, true))) {
            let (sum, test, value) = each?;
            let id = builder.compare(&sum, test)?;
            if let Node::Atom(atom) = builder.node(id) {
                atoms.push((atom.clone(), value));
            }
        }
        Some(atoms.into_iter().unique().collect())
    }

    /// Adds atoms that give `formula` the value that it has at the image of `point`.
    fn settle(&mut self, formula: &Formula, image: &Image, point: &[IBig]) {
        let values = values(formula, image, point);
        let mut matters = vec![false; values.len()];
        matters[formula.root()] = true;
        for (id, node) in formula.nodes().iter().enumerate().rev() {
            match node {
                _ if !matters[id] => {}
                Node::Atom(atom) => match meaning(Linear::from(&atom.form).substitute(image), atom.test) {
                    Meaning::Bounds(bounds) if values[id] => self.inequalities.extend(bounds),
                    Meaning::Bounds(bounds) => {
                        let denials = bounds.iter().map(Linear::negation);
                        self.inequalities.extend(denials.filter(|denial| denial.value(point) >= IBig::ZERO));
                    }
                    Meaning::Multiple(sum, modulus) => {
                        let residue = IBig::from(sum.value(point).rem_euclid(IBig::from(modulus)));
                        self.incongruences.extend((!values[id]).then(|| (sum.clone(), modulus.into())));
                        self.congruences.push((sum.plus(-residue), modulus.into()));
                    }
                },
                Node::And(parts) | Node::Or(parts) if values[id] == matches!(node, Node::Or(_)) => {
                    let decisive = parts.iter().find(|&&part| values[part] == values[id]);
                    decisive.into_iter().for_each(|&part| matters[part] = true);
                }
                Node::If([test, yes, no]) => {
                    matters[*test] = true;
                    matters[*if values[*test] { yes } else { no }] = true;
                }
                _ => node.operands().iter().for_each(|&operand| matters[operand] = true),
            }
        }
    }
}

/// `sum` with each number replaced by the one nearest to 0 that is congruent to it.
pub fn reduced(sum: &Linear, modulus: &IBig) -> Linear {
    let half: IBig = (modulus - 1) / 2;
    let nearest = |number: &IBig| IBig::from((number + &half).rem_euclid(modulus)) - &half;
    Linear::from_terms(sum.terms().map(|(variable, factor)| (variable, nearest(factor)))).plus(nearest(&sum.constant))
}
