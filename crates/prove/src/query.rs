//! An obligation as the methods of proof see it, and what they answer.

use dashu_int::IBig;
use itertools::Itertools;
use nimstrata_check::Proof;
use nimstrata_check::heap_step::Merged;
use nimstrata_check::obligation::{Condition, Obligation};
use nimstrata_core::formula::Linear;
use nimstrata_core::game::{Family, Game};

/// Is there a point that satisfies the obligation?
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub obligation: &'a Obligation,
    /// What one more of each variable of the position adds to the size of a point.
    pub sizes: &'a [u64],
}

pub enum Answer {
    Empty(Proof),
    Points(Vec<Vec<u64>>),
}

/// The parts of `condition` that have no parts, in order.
pub fn leaves(condition: &Condition) -> Vec<&Condition> {
    match condition {
        Condition::All(parts) | Condition::Any(parts) => parts.iter().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

/// What one more of each variable adds to the size of a position.
pub fn sizes(game: &Game, family: &Family) -> Vec<u64> {
    let size = |&member: &u32| if game.is_heap_game() { member.into() } else { 1 };
    game.token_places().map(|_| 0).into_iter().chain(family.members().iter().map(size)).collect()
}

/// The first variable of each total.
pub fn firsts(merged: &Merged) -> Vec<usize> {
    (0..merged.class_of.len()).unique_by(|&variable| merged.class_of[variable]).collect()
}

/// Sorts points by size, and drops repeats.
pub fn smallest_first(mut points: Vec<Vec<u64>>, sizes: &[u64]) -> Vec<Vec<u64>> {
    points.sort_by_cached_key(|point| (size(point, sizes), point.clone()));
    points.dedup();
    points
}

pub fn size(point: &[u64], sizes: &[u64]) -> IBig {
    point.iter().zip(sizes).map(|(&count, &size)| IBig::from(count) * size).sum()
}

pub fn narrow(point: &[IBig]) -> Option<Vec<u64>> {
    point.iter().map(|entry| u64::try_from(entry).ok()).collect()
}

/// The variables that occur in those of `forms` that are not single variables, in rising order.
pub fn coupled<'a>(forms: impl IntoIterator<Item = &'a Linear>) -> Vec<usize> {
    let sums = forms.into_iter().filter(|form| form.as_variable().is_none());
    sums.flat_map(|form| form.terms().map(|(variable, _)| variable)).sorted().dedup().collect()
}

/// The index of `item` in `list`, which gains it if need be.
pub fn place<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|other| *other == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
