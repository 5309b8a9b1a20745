//! An atom as a mathematician would write it, with terms moved to the side where they are positive.

use std::fmt;

use dashu_int::{IBig, Sign};
use easy_ext::ext;
use nimstrata_core::formula::{Atom, Form, Linear, Test};

use super::Relation;

/// Multiples of named things, plus a constant.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Side {
    pub terms: Vec<(i128, String)>,
    pub constant: i128,
}

/// A comparison or congruence, or the negation of one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
    Comparison {
        left: Side,
        relation: Relation,
        right: Side,
    },
    Parity {
        side: Side,
        odd: bool,
    },
    /// `side` leaves `residue` when divided by `modulus`, or does not if `holds` is false.
    Congruence {
        side: Side,
        residue: u64,
        modulus: u64,
        holds: bool,
    },
}

impl Side {
    /// The form with its positive terms first.
    pub(super) fn of(form: &Form, variables: &[String]) -> Self {
        let named = form.terms().iter().map(|&(variable, factor)| (factor.into(), variables[variable].clone()));
        let mut terms: Vec<(i128, String)> = named.collect();
        terms.sort_by_key(|&(factor, _)| factor < 0);
        Self { terms, constant: 0 }
    }

    /// Writes the side, with `name` applied to each name and `times` between it and its coefficient.
    pub fn write(&self, times: &str, name: impl Fn(&str) -> String) -> String {
        let terms = self.terms.iter().map(|(factor, named)| match factor.unsigned_abs() {
            1 => (*factor < 0, name(named)),
            size => (*factor < 0, format!("{size}{times}{}", name(named))),
        });
        let constant = (self.constant != 0 || self.terms.is_empty())
            .then(|| (self.constant < 0, self.constant.unsigned_abs().to_string()));
        let signed = terms.chain(constant).enumerate().map(|(index, (negative, text))| match (index, negative) {
            (0, false) => text,
            (0, true) => format!("-{text}"),
            (_, false) => format!(" + {text}"),
            (_, true) => format!(" - {text}"),
        });
        signed.collect()
    }
}

impl Statement {
    /// That `side`, which has no constant, passes `test`.
    pub(super) fn new(side: Side, test: Test) -> Self {
        let (relation, bound) = match test {
            Test::AtLeast(bound) => (Relation::AtLeast, bound),
            Test::AtMost(bound) => (Relation::AtMost, bound),
            Test::Equals(bound) => (Relation::Equals, bound),
            Test::Congruent { residue, modulus: 2 } => return Self::Parity { side, odd: residue == 1 },
            Test::Congruent { residue, modulus } => return Self::Congruence { side, residue, modulus, holds: true },
        };
        let (positive, mut negative): (Vec<_>, Vec<_>) = side.terms.into_iter().partition(|&(factor, _)| factor > 0);
        negative.iter_mut().for_each(|(factor, _)| *factor = -*factor);
        // Left minus right is always the atom's own form, so that reading the text gives the same atom.
        let (on_left, on_right) = if positive.is_empty() { (-bound, 0) } else { (0, bound) };
        let left = Side { terms: positive, constant: on_left };
        Self::Comparison { left, relation, right: Side { terms: negative, constant: on_right } }
    }

    /// The negation, unless it would read back as another atom.
    pub(super) fn negated(&self) -> Option<Self> {
        let mut negated = self.clone();
        match &mut negated {
            Self::Parity { .. } => return None,
            Self::Congruence { holds, .. } => *holds = !*holds,
            Self::Comparison { relation, .. } => {
                *relation = match relation {
                    Relation::Less => Relation::AtLeast,
                    Relation::AtMost => Relation::Greater,
                    Relation::Equals => Relation::Differs,
                    Relation::Differs => Relation::Equals,
                    Relation::AtLeast => Relation::Less,
                    Relation::Greater => Relation::AtMost,
                }
            }
        }
        Some(negated)
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.write(" ", str::to_owned))
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Comparison { left, relation, right } => write!(f, "{left} {} {right}", relation.sign()),
            Self::Parity { side, odd } => write!(f, "{side} {}", if *odd { "odd" } else { "even" }),
            Self::Congruence { side, residue, modulus, holds } => {
                write!(f, "{side} {} {residue} mod {modulus}", if *holds { "=" } else { "!=" })
            }
        }
    }
}

#[ext(ShowForm)]
pub impl Form {
    /// The form as text, such as `n2 + n6 - 2 n12`.
    fn show(&self, variables: &[String]) -> String {
        Side::of(self, variables).to_string()
    }
}

#[ext(ShowLinear)]
pub impl Linear {
    /// The expression as text, such as `a - 2 k + 1`.
    fn show(&self, variables: &[String]) -> String {
        self.write(variables, " ")
    }

    /// The same, with `times` between a coefficient and its name.
    fn write(&self, variables: &[String], times: &str) -> String {
        let (rising, falling): (Vec<_>, Vec<_>) = self.terms().partition(|(_, factor)| factor.sign() == Sign::Positive);
        let term = |(variable, factor): (usize, &IBig)| (factor.clone(), format!("{times}{}", variables[variable]));
        let constant = (!self.constant.is_zero() || self.is_constant()).then(|| (self.constant.clone(), String::new()));
        let mut text = String::new();
        for (factor, name) in rising.into_iter().chain(falling).map(term).chain(constant) {
            let (sign, size) = factor.into_parts();
            text += if sign == Sign::Negative { " - " } else { " + " };
            text += &if size.is_one() && !name.is_empty() {
                name[times.len()..].to_owned()
            } else {
                format!("{size}{name}")
            };
        }
        text.strip_prefix(" + ").map_or_else(|| text.replacen(" - ", "-", 1), str::to_owned)
    }
}

#[ext(ShowAtom)]
pub impl Atom {
    /// The atom as text, such as `n2 + n6 >= 2 n12 + 1`.
    fn show(&self, variables: &[String]) -> String {
        Statement::new(Side::of(&self.form, variables), self.test).to_string()
    }
}
