//! What a proof must show: that no point satisfies a condition.

use std::collections::BTreeMap;
use std::sync::Arc;

use nimstrata_core::formula::{Formula, Linear, Test};

/// New values for some variables. The others stay as they are.
pub type Image = BTreeMap<usize, Linear>;

/// A statement about a point.
#[derive(Clone, Debug)]
pub enum Condition {
    /// The region does, or does not, hold at the image of the point. Its value is never used at a negative entry.
    Region(Arc<Image>, bool),
    /// The same about another formula, such as a guard. Only a proof by clauses can read it.
    Holds(Formula, Image, bool),
    NonNegative(Linear),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

/// No integer point whose first `naturals` entries are at least 0 may satisfy `condition`.
#[derive(Clone, Debug)]
pub struct Obligation {
    pub naturals: usize,
    /// The position, then any quotients, then the parameters of a move. A proof numbers its own variables from here on.
    pub variables: usize,
    pub region: Formula,
    pub condition: Condition,
}

/// What an atom says about the value of its form.
pub enum Meaning {
    /// Each of these is at least 0.
    Bounds(Vec<Linear>),
    /// This is a multiple of the modulus.
    Multiple(Linear, u64),
}

pub fn meaning(value: Linear, test: Test) -> Meaning {
    let at_least = |bound: i128| value.clone().plus_times(-1, &Linear::number(bound));
    match test {
        Test::AtLeast(bound) => Meaning::Bounds(vec![at_least(bound)]),
        Test::AtMost(bound) => Meaning::Bounds(vec![at_least(bound).times(-1)]),
        Test::Equals(target) => Meaning::Bounds(vec![at_least(target), at_least(target).times(-1)]),
        Test::Congruent { residue, modulus } => Meaning::Multiple(at_least(residue.into()), modulus),
    }
}
