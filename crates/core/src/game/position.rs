//! Carrying positions and formulas from one family to another.

use super::{Family, Game};
use crate::formula::{Form, Formula};

impl Game {
    /// A position of `from` as a position of `to`, or `None` if it uses a member that `to` lacks.
    pub fn embed(&self, from: &Family, to: &Family, position: &[u64]) -> Option<Vec<u64>> {
        let mut embedded = vec![0; self.token_entries() + to.members().len()];
        for (index, &entry) in position.iter().enumerate().filter(|&(_, &entry)| entry > 0) {
            embedded[self.index_in(from, to, index)?] = entry;
        }
        Some(embedded)
    }

    /// A formula about positions of `from` as one about positions of `to`. Variables that `to` lacks are 0.
    pub fn lift(&self, formula: &Formula, from: &Family, to: &Family) -> Formula {
        let moved = |&(variable, coefficient): &(usize, i64)| Some((self.index_in(from, to, variable)?, coefficient));
        formula.map_atoms(|builder, atom| {
            builder.atom(Form::from_terms(atom.form.terms().iter().filter_map(moved)), atom.test)
        })
    }

    fn index_in(&self, from: &Family, to: &Family, index: usize) -> Option<usize> {
        match index.checked_sub(self.token_entries()) {
            Some(member) => Some(self.token_entries() + to.index_of(from.members()[member])?),
            None => Some(index),
        }
    }
}
