//! The options of a position, and carrying positions and formulas from one family to another.

use itertools::{Either, Itertools};

use super::{Family, Game, Kind, Move};
use crate::formula::{Form, Formula};

impl Game {
    /// The positions that one move reaches from `position`, lazily. `closed` must be its own closure.
    ///
    /// A position that several moves reach comes once for each. One with an entry past `u64::MAX` is left out.
    pub fn options<'a>(&'a self, closed: &'a Family, position: &'a [u64]) -> impl Iterator<Item = Vec<u64>> + 'a {
        let Kind::Heap(rules) = &self.kind else {
            return Either::Left(self.moves(closed).into_iter().flat_map(|each| each.results(position)));
        };
        let present = closed.members().iter().enumerate().filter(|&(index, _)| position[index] > 0);
        Either::Right(present.flat_map(move |(index, &heap)| {
            rules.options(heap).into_iter().filter_map(move |left| {
                let mut option = position.to_vec();
                option[index] -= 1;
                for part in left {
                    let count = &mut option[closed.index_of(part).expect("the family is closed")];
                    *count = count.checked_add(1)?;
                }
                Some(option)
            })
        }))
    }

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

impl Move {
    /// The positions that this move reaches from `position`, lazily.
    pub fn results(self, position: &[u64]) -> Box<dyn Iterator<Item = Vec<u64>> + '_> {
        match self {
            Self::Subtract(vector) => Box::new(subtract(position, &vector).into_iter()),
            Self::Multiple(vector) => {
                Box::new(std::iter::successors(subtract(position, &vector), move |last| subtract(last, &vector)))
            }
            Self::AnyFrom(indices) => {
                let lowered = indices.iter().map(|&index| (0..=position[index]).rev()).multi_cartesian_product();
                Box::new(lowered.skip(1).map(move |entries| replaced(position, indices.iter().copied().zip(entries))))
            }
            Self::Edge { from, to, weight } => {
                let available = if position[0] == from as u64 { position[weight] } else { 0 };
                Box::new((0..available).rev().map(move |left| replaced(position, [(0, to as u64), (weight, left)])))
            }
        }
    }
}

fn subtract(position: &[u64], vector: &[i64]) -> Option<Vec<u64>> {
    position
        .iter()
        .zip(vector)
        .map(|(&entry, &taken)| (i128::from(entry) - i128::from(taken)).try_into().ok())
        .collect()
}

fn replaced(position: &[u64], entries: impl IntoIterator<Item = (usize, u64)>) -> Vec<u64> {
    let mut option = position.to_vec();
    entries.into_iter().for_each(|(index, entry)| option[index] = entry);
    option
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
