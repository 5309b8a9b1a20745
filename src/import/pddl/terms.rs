//! The variables, numbers and conditions of a PDDL file.

use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::formula::{Builder, NodeId};
use nimstrata_notation::formula::{Relation, Sum};
use nimstrata_notation::text::{excerpt, integer};

use super::syntax::Expression;
use crate::import::written::is_free_name;

const RELATIONS: [(&str, Relation); 7] = [
    ("=", Relation::Equals),
    ("==", Relation::Equals),
    ("!=", Relation::Differs),
    ("<", Relation::Less),
    ("<=", Relation::AtMost),
    (">", Relation::Greater),
    (">=", Relation::AtLeast),
];
/// The types that a variable may be given. All of them mean a natural number.
const TYPES: [&str; 5] = ["int", "integer", "nat", "natural", "number"];

/// The variables that may be used at some place of the file, and the conditions read there.
#[derive(Clone, Default)]
pub struct Scope<'a> {
    /// Each variable as the file spells it.
    pub spellings: Vec<&'a str>,
    /// Each variable as formulas spell it.
    pub names: Vec<String>,
    pub builder: Builder,
}

impl<'a> Scope<'a> {
    /// Adds the variables in `list`.
    pub fn declare(&mut self, list: &[Expression<'a>], most: usize) -> Result<(), InputError> {
        let (mut items, earlier) = (list.iter(), self.names.len());
        while let Some(item) = items.next() {
            if item.text == "-" {
                let kind = items.next().unwrap_or(item);
                TYPES
                    .contains(&kind.keyword().as_str())
                    .then_some(())
                    .ok_or_else(|| kind.unknown("a type of numbers", &TYPES))?;
                continue;
            }
            let bare = item.text.strip_prefix('?').filter(|bare| !bare.is_empty() && !bare.contains(['?', ',']));
            let bare = bare.ok_or_else(|| {
                item.error(format!("`{}` is not a variable", excerpt(item.text))).with_help("list them like `?a ?b`")
            })?;
            if self.spellings.contains(&item.text) {
                return Err(item.error(format!("`{}` is declared twice", excerpt(item.text))));
            } else if self.names.len() == earlier + most {
                return Err(item.error(format!("there are more variables here than the limit of {most}")));
            }
            let mut name = bare.replace(|sign: char| !sign.is_ascii_alphanumeric(), "_");
            if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
                name.insert(0, 'v');
            }
            while !is_free_name(&name, &self.names) {
                name.push('_');
            }
            self.spellings.push(item.text);
            self.names.push(name);
        }
        Ok(())
    }

    /// The number of a variable. Letter case matters only between two that differ in nothing else.
    pub fn variable(&self, word: &Expression) -> Result<usize, InputError> {
        let alike = self.spellings.iter().positions(|known| known.eq_ignore_ascii_case(word.text));
        let exact = self.spellings.iter().position(|&known| known == word.text);
        exact.or(alike.exactly_one().ok()).ok_or_else(|| word.unknown("a declared variable", &self.spellings))
    }

    pub fn number(&self, term: &Expression) -> Result<Sum, InputError> {
        let too_large = || term.error("this is past the limit of 2^63 - 1 for a coefficient, or 10^30 for a constant");
        if term.is_word() {
            return match integer(term.text) {
                Some(value) => Sum::default().plus(value, &Sum::number(1)).ok_or_else(too_large),
                None if term.text.starts_with(|first: char| first.is_ascii_digit()) => {
                    Err(term.error(format!("`{}` is not a whole number of at most 30 digits", excerpt(term.text))))
                }
                None => self.variable(term).map(Sum::variable),
            };
        }
        let (operator, operands) = term.application("a number")?;
        if !["+", "-", "*"].contains(&operator.text) {
            return Err(operator.unknown("an operation on numbers", &["+", "-", "*"]));
        }
        let mut sums = operands.iter().map(|operand| self.number(operand));
        let first = sums.next().ok_or_else(|| term.error(format!("`{}` has no operands here", operator.text)))??;
        if (operator.text, operands.len()) == ("-", 1) {
            return Sum::default().plus(-1, &first).ok_or_else(too_large);
        }
        sums.try_fold(first, |left, right| {
            let right = right?;
            let result = match (operator.text, left.as_number(), right.as_number()) {
                ("+", ..) => left.plus(1, &right),
                ("-", ..) => left.plus(-1, &right),
                (_, Some(factor), _) => Sum::default().plus(factor, &right),
                (.., Some(factor)) => Sum::default().plus(factor, &left),
                _ => return Err(term.error("a product of two variables is not linear")),
            };
            result.ok_or_else(too_large)
        })
    }

    /// The first number minus the second.
    pub fn difference(&self, left: &Expression, right: &Expression) -> Result<Sum, InputError> {
        self.number(left)?
            .plus(-1, &self.number(right)?)
            .ok_or_else(|| right.error("this number is too large to compare"))
    }

    pub fn condition(&mut self, condition: &Expression) -> Result<NodeId, InputError> {
        let Some((head, operands)) = condition.items("a condition")?.split_first() else {
            return Ok(self.builder.constant(true));
        };
        let keyword = head.keyword();
        if let Some(&(_, relation)) = RELATIONS.iter().find(|(sign, _)| *sign == keyword) {
            let [left, right] = condition.operands()?;
            return Ok(self.compare(&self.difference(left, right)?, relation));
        }
        Ok(match keyword.as_str() {
            "and" | "or" => {
                let operands: Vec<_> = operands.iter().map(|operand| self.condition(operand)).try_collect()?;
                if keyword == "and" { self.builder.and(operands) } else { self.builder.or(operands) }
            }
            "not" => {
                let operand = self.condition(condition.operands::<1>()?[0])?;
                self.builder.not(operand)
            }
            "imply" => {
                let [premise, conclusion] = condition.operands()?.map(|operand| self.condition(operand));
                let fails = self.builder.not(premise?);
                self.builder.or([fails, conclusion?])
            }
            "%=" => self.remainder(condition.operands()?)?,
            _ => {
                return Err(
                    head.unknown("a condition", &["and", "or", "not", "imply", "=", "!=", "<", "<=", ">", ">=", "%="])
                );
            }
        })
    }

    /// That `remainder` is what is left of `dividend` on division by `modulus`, so it is also below the modulus.
    fn remainder(&mut self, [dividend, modulus, remainder]: [&Expression; 3]) -> Result<NodeId, InputError> {
        let size = self.number(modulus)?.as_number().and_then(|size| u64::try_from(size).ok()).filter(|&size| size > 0);
        let size = size.ok_or_else(|| modulus.error("a modulus must be a constant from 1 to 2^64 - 1"))?;
        let congruent = self.difference(dividend, remainder)?.leaves(0, size, &mut self.builder);
        let natural = self.compare(&self.number(remainder)?, Relation::AtLeast);
        let below = self.compare(&self.difference(remainder, modulus)?, Relation::Less);
        Ok(self.builder.and([congruent, natural, below]))
    }

    /// The comparison of `sum` with 0. That a variable is natural goes without saying.
    fn compare(&mut self, sum: &Sum, relation: Relation) -> NodeId {
        let linear = sum.to_linear();
        let is_natural = relation == Relation::AtLeast && linear.as_variable().is_some();
        if is_natural { self.builder.constant(true) } else { sum.compare(relation, &mut self.builder) }
    }
}
