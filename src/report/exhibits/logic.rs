//! Exact reasoning about small formulas, for the proof that a report spells out.

use dashu_int::IBig;
use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::{Builder, Formula, Node, NodeId, Test};
use nimstrata_notation::formula::{Outlined, Tidy};
use nimstrata_prove::find_point;

use super::totals::Totals;

/// Decides questions about formulas in the variables of `totals`. `None` means that the budget did not suffice.
pub struct Logic<'a> {
    pub totals: &'a Totals,
    pub budget: &'a Budget,
}

impl Logic<'_> {
    pub fn is_empty(&self, formula: &Formula) -> Option<bool> {
        is_empty(&self.totals.expand(formula), self.totals.counts(), self.budget)
    }

    /// `formula` without nested cases, and without the atoms that make no difference where `context` holds.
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
        if !short.nodes().iter().any(|node| matches!(node, Node::If(_))) {
            return Some(short);
        }
        let sides = [self.union(&short, context)?, not(&self.union(&not(&short), context)?)];
        sides.map(|side| side.tidy()).into_iter().min_by_key(Formula::atom_count)
    }

    /// A union of conjunctions that equals `formula` where `context` holds. Unlike nested cases, it reads well in a sentence.
    fn union(&self, formula: &Formula, context: &Formula) -> Option<Formula> {
        let outside = all([context, &not(formula)]);
        let mut conjunctions = Vec::new();
        loop {
            let uncovered = all([context, formula, &not(&any(&conjunctions))]);
            if self.is_empty(&uncovered)? {
                return Some(any(&conjunctions));
            }
            let mut literals = Vec::new();
            for atom in formula.atoms() {
                let literal = combine([], |builder, _| builder.atom(atom.form.clone(), atom.test));
                let impossible = self.is_empty(&all(literals.iter().chain([&uncovered, &literal])))?;
                literals.push(if impossible { not(&literal) } else { literal });
            }
            for index in (0..literals.len()).rev() {
                let spare = literals.remove(index);
                if !self.is_empty(&all(literals.iter().chain([&outside])))? {
                    literals.insert(index, spare);
                }
            }
            conjunctions.push(all(&literals));
        }
    }
}

/// Whether `formula` holds at no vector of natural numbers.
pub fn is_empty(formula: &Formula, variables: usize, budget: &Budget) -> Option<bool> {
    find_point(formula, variables, budget).ok().map(|point| point.is_none())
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
    combine([first, second], |builder, operands| builder.differ(operands[0], operands[1]))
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
