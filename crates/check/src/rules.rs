//! The moves of a family, with the checks that no move leaves it and that play ends.

use std::collections::BTreeSet;

use dashu_int::IBig;
use nimstrata_core::budget::Budget;
use nimstrata_core::game::{Family, Game, HeapRules, Kind, Move, Periodic};

use super::{Certificate, Rejection};

/// The largest heap whose options are listed.
const LARGEST_HEAP: u64 = 1 << 12;

/// What a move in one heap can leave in its place, as variables.
pub type Options = BTreeSet<Vec<usize>>;

/// The moves on the positions of a closed family.
pub enum Moves {
    /// Heaps that stand for all others, each as the variable that counts it and its options.
    Heap(BTreeSet<(usize, Options)>),
    /// The moves of a vector or graph game.
    Vector(Vec<Move>),
}

pub fn moves(game: &Game, certificate: &Certificate, budget: &Budget) -> Result<Moves, Rejection> {
    let family = &certificate.family;
    let last_member = match &game.kind {
        Kind::Heap(_) => usize::MAX,
        Kind::Vector { heaps, .. } => *heaps,
        Kind::Graph(graph) => graph.edges.len(),
    };
    if let Some(&member) = family.members().iter().find(|&&member| member == 0 || member as usize > last_member) {
        return Err(Rejection::ForeignMember(member));
    }
    match (&game.kind, certificate.periodic) {
        (Kind::Heap(rules), periodic) => heap_options(rules, family, periodic, budget).map(Moves::Heap),
        (_, Some(_)) => Err(Rejection::BadPeriod),
        // A move lowers one weight and raises none.
        (Kind::Graph(_), None) => Ok(Moves::Vector(game.moves(family))),
        (Kind::Vector { moves: all, .. }, None) => {
            all.iter().try_for_each(|rule| stays_within(rule, family))?;
            let moves = game.moves(family);
            let weights = &certificate.weights;
            let ends = weights.len() == family.members().len() && moves.iter().all(|rule| lowers(rule, weights));
            if ends { Ok(Moves::Vector(moves)) } else { Err(Rejection::MayNotEnd) }
        }
    }
}

fn heap_options(
    rules: &HeapRules,
    family: &Family,
    periodic: Option<Periodic>,
    budget: &Budget,
) -> Result<BTreeSet<(usize, Options)>, Rejection> {
    let heaps = match periodic {
        None if u64::from(family.largest()) > LARGEST_HEAP => return Err(Rejection::TooLarge),
        None => family.members().to_vec(),
        Some(periodic) => (1..=last_heap_needed(rules, family, periodic)?).collect(),
    };
    let variable = |heap: u32| variable_of(family, periodic, heap).ok_or(Rejection::NotClosed(heap));
    let mut listed = BTreeSet::new();
    for heap in heaps {
        budget.check()?;
        let mut options = Options::new();
        for parts in rules.options(heap) {
            // Replacing a heap by smaller ones descends in the multiset order, which has no endless chain.
            if parts.iter().any(|&part| part >= heap) {
                return Err(Rejection::MayNotEnd);
            }
            options.insert(parts.into_iter().map(variable).collect::<Result<_, _>>()?);
        }
        listed.insert((variable(heap)?, options));
    }
    Ok(listed)
}

/// The index of the variable that counts `heap`.
pub fn variable_of(family: &Family, periodic: Option<Periodic>, heap: u32) -> Option<usize> {
    family.index_of(periodic.map_or(heap, |periodic| periodic.representative(heap.into()) as u32))
}

/// Each later heap has the class and, class for class, the options of an earlier one: see docs/certificates.md.
fn last_heap_needed(rules: &HeapRules, family: &Family, periodic: Periodic) -> Result<u32, Rejection> {
    let (start, period) = (u64::from(periodic.start), u64::from(periodic.period));
    if start == 0 || period == 0 || !family.members().iter().map(|&heap| u64::from(heap)).eq(1..start + period) {
        return Err(Rejection::BadPeriod);
    }
    let last = match rules {
        HeapRules::Listed(options) => options.keys().last().map_or(0, |&heap| u64::from(heap)).max(start) + period,
        HeapRules::Octal { digits, tail } => {
            let mut common = period;
            while !common.is_multiple_of(tail.len().max(1) as u64) {
                common += period;
            }
            digits.len() as u64 + 2 * start + 3 * common
        }
    };
    if last > LARGEST_HEAP { Err(Rejection::TooLarge) } else { Ok(last as u32) }
}

/// A move that takes only from heaps of the family must add only to heaps of the family.
fn stays_within(rule: &Move, family: &Family) -> Result<(), Rejection> {
    let (Move::Subtract(vector) | Move::Multiple(vector)) = rule else { return Ok(()) };
    let outside = || (1..).zip(vector).filter(|&(heap, _)| family.index_of(heap).is_none());
    match outside().find(|&(_, &taken)| taken < 0) {
        Some((heap, _)) if outside().all(|(_, &taken)| taken <= 0) => Err(Rejection::NotClosed(heap)),
        _ => Ok(()),
    }
}

fn lowers(rule: &Move, weights: &[u64]) -> bool {
    match rule {
        Move::Subtract(vector) | Move::Multiple(vector) => {
            vector.iter().zip(weights).map(|(&taken, &weight)| IBig::from(taken) * weight).sum::<IBig>() > IBig::ZERO
        }
        Move::AnyFrom(heaps) => heaps.iter().all(|&heap| weights[heap] > 0),
        Move::Edge { .. } => false,
    }
}
