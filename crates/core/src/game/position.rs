//! Carrying positions and formulas from one family to another.

use super::{Family, Game, Kind, Move};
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

impl Game {
    /// The moves on positions of `closed`, which must be its own closure.
    pub fn moves(&self, closed: &Family) -> Vec<Move> {
        let members = closed.members();
        match &self.kind {
            Kind::Heap(rules) => (members.iter())
                .flat_map(|&heap| rules.options(heap).into_iter().map(move |left| heap_move(members, heap, &left)))
                .collect(),
            Kind::Vector { moves, .. } => moves.iter().filter_map(|each| each.within(closed)).collect(),
            Kind::Written(_) => Vec::new(),
            Kind::Graph(graph) => (members.iter().map(|&edge| graph.edges[edge as usize - 1]).zip(1..))
                .flat_map(|((a, b), weight)| [(a, b), (b, a)].map(|(from, to)| Move::Edge { from, to, weight }))
                .collect(),
        }
    }
}

fn heap_move(sizes: &[u32], heap: u32, left: &[u32]) -> Move {
    let taken = |size: u32| i64::from(size == heap) - left.iter().filter(|&&part| part == size).count() as i64;
    Move::Subtract(sizes.iter().map(|&size| taken(size)).collect())
}
