//! Decision lists: rules that are tried in order, each a conjunction of bounds on features.

use std::sync::Arc;

use itertools::Itertools;

use super::facets::Coefficients;

/// A number that can be read off a point.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Feature {
    Variable(usize),
    Form(Arc<Coefficients>),
    /// 1 if the variable leaves this residue, and otherwise 0.
    Residue {
        variable: usize,
        residue: u64,
        modulus: u64,
    },
}

impl Feature {
    /// What one more of `variable` adds to a feature that is linear.
    pub fn coefficient(&self, variable: usize) -> i64 {
        match self {
            Self::Variable(own) => (*own == variable).into(),
            Self::Form(form) => form[variable],
            Self::Residue { .. } => 0,
        }
    }

    pub fn value(&self, point: &[u64]) -> i64 {
        match self {
            Self::Variable(variable) => point[*variable] as i64,
            Self::Form(form) => form.iter().zip(point).map(|(coefficient, &count)| coefficient * count as i64).sum(),
            Self::Residue { variable, residue, modulus } => (point[*variable] % modulus == *residue).into(),
        }
    }
}

/// `feature >= bound`, or its negation.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Literal {
    pub feature: Feature,
    pub bound: i64,
    pub at_least: bool,
}

impl Literal {
    pub fn holds(&self, point: &[u64]) -> bool {
        (self.feature.value(point) >= self.bound) == self.at_least
    }
}

/// Gives `label` to the points at which every literal holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    pub literals: Vec<Literal>,
    pub label: bool,
}

/// The first rule that applies decides, and `otherwise` if none does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RuleList {
    pub rules: Vec<Rule>,
    pub otherwise: bool,
}

impl RuleList {
    /// The index of the rule that decides `point` (one past the last if none does), and its label.
    pub fn decide(&self, point: &[u64]) -> (usize, bool) {
        let rule = self.rules.iter().find_position(|rule| rule.literals.iter().all(|literal| literal.holds(point)));
        rule.map_or((self.rules.len(), self.otherwise), |(index, rule)| (index, rule.label))
    }

    pub fn literals(&self) -> impl Iterator<Item = &Literal> {
        self.rules.iter().flat_map(|rule| &rule.literals)
    }
}
