//! Evaluates a condition at a point, and finds a conjunction of atoms that is enough to make it hold there.

use dashu_int::IBig;
use dashu_int::ops::RemEuclid;
use nimstrata_check::obligation::{Condition, Image, Meaning, meaning};
use nimstrata_core::formula::{Formula, Linear, Node};

#[derive(Default)]
pub struct Conjunction {
    pub inequalities: Vec<Linear>,
    /// Each expression is a multiple of the number beside it.
    pub congruences: Vec<(Linear, IBig)>,
}

pub fn holds(condition: &Condition, region: &Formula, point: &[IBig]) -> bool {
    match condition {
        Condition::NonNegative(inequality) => inequality.value(point) >= IBig::ZERO,
        Condition::All(parts) => parts.iter().all(|part| holds(part, region, point)),
        Condition::Any(parts) => parts.iter().any(|part| holds(part, region, point)),
        Condition::Region(image, value) => values(region, image, point)[region.root()] == *value,
        Condition::Holds(formula, image, value) => values(formula, image, point)[formula.root()] == *value,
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
