//! Exact reasoning about small formulas, for the proof that a report spells out.

use dashu_int::IBig;
use itertools::Itertools;

use super::totals::Totals;
use crate::budget::Budget;
use crate::prove::{Search, find_point};
use crate::region::{Builder, Formula, NodeId, Test};

/// Decides questions about formulas in the variables of `totals`. `None` means that the budget did not suffice.
pub struct Logic<'a> {
    pub totals: &'a Totals,
    pub budget: &'a Budget,
}

impl Logic<'_> {
    pub fn is_empty(&self, formula: &Formula) -> Option<bool> {
        is_empty(&self.totals.expand(formula), self.totals.counts(), self.budget)
    }

    /// `formula` without the atoms that make no difference where `context` holds.
    pub fn shortened(&self, formula: &Formula, context: &Formula) -> Option<Formula> {
        for value in [false, true].map(Formula::constant) {
            if self.is_empty(&all([context, &differ(formula, &value)]))? {
                return Some(value);
            }
        }
        let mut short = formula.clone();
        for (spare, value) in formula.atoms().cartesian_product([false, true]) {
            let shorter = short.map_atoms(|builder, atom| {
                if atom == spare { builder.constant(value) } else { builder.atom(atom.form.clone(), atom.test) }
            });
            if shorter != short && self.is_empty(&all([context, &differ(&short, &shorter)]))? {
                short = shorter;
            }
        }
        Some(short)
    }
}

/// Whether `formula` holds at no vector of natural numbers.
pub fn is_empty(formula: &Formula, variables: usize, budget: &Budget) -> Option<bool> {
    match find_point(formula, variables, budget) {
        Search::Empty => Some(true),
        Search::Found(_) => Some(false),
        Search::Undecided(_) => None,
    }
}

fn combine<'a>(
    formulas: impl IntoIterator<Item = &'a Formula>,
    join: impl FnOnce(&mut Builder, Vec<NodeId>) -> NodeId,
) -> Formula {
    let mut builder = Builder::default();
    let operands = formulas.into_iter().map(|formula| builder.import(formula)).collect();
    let root = join(&mut builder, operands);
    builder.finish(root)
}

pub fn all<'a>(formulas: impl IntoIterator<Item = &'a Formula>) -> Formula {
    combine(formulas, |builder, operands| builder.and(operands))
}

pub fn any<'a>(formulas: impl IntoIterator<Item = &'a Formula>) -> Formula {
    combine(formulas, |builder, operands| builder.or(operands))
}

pub fn not(formula: &Formula) -> Formula {
    combine([formula], |builder, operands| builder.not(operands[0]))
}

pub fn differ(first: &Formula, second: &Formula) -> Formula {
    any([&all([first, &not(second)]), &all([&not(first), second])])
}

/// What `formula` says of a position after `taken` is subtracted from it, unless a constant overflows.
pub fn shifted(formula: &Formula, taken: &[i64]) -> Option<Formula> {
    let mut overflowed = false;
    let result = formula.map_atoms(|builder, atom| {
        let test = shifted_test(atom.test, atom.form.value(taken));
        overflowed |= test.is_none();
        builder.atom(atom.form.clone(), test.unwrap_or(atom.test))
    });
    (!overflowed).then_some(result)
}

fn shifted_test(test: Test, drop: IBig) -> Option<Test> {
    let raised = |constant: i128| i128::try_from(&drop + constant).ok();
    Some(match test {
        Test::AtLeast(bound) => Test::AtLeast(raised(bound)?),
        Test::AtMost(bound) => Test::AtMost(raised(bound)?),
        Test::Equals(target) => Test::Equals(raised(target)?),
        Test::Congruent { residue, modulus } => {
            Test::Congruent { residue: raised(residue.into())?.rem_euclid(modulus.into()) as u64, modulus }
        }
    })
}
