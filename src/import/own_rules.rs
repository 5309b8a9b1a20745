//! Games from a user's own rules. Rules under which play may not end are refused here.

use std::collections::BTreeMap;

use dashu_int::IBig;
use easy_ext::ext;
use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::formula::Linear;
use nimstrata_core::game::{Convention, Game, HeapRules, Kind, Move};
use nimstrata_notation::game::notation::MAX_HEAP;
use nimstrata_notation::game::vector::{MAX_HEAPS, MAX_MOVES};
use nimstrata_notation::text::{excerpt, one_line};
use nimstrata_prove::falling_weights;

/// The most that a fixed move may take from, or add to, one heap.
const MAX_ENTRY: u64 = 1_000_000;
/// The most heaps that one move may leave.
const MAX_PARTS: usize = 1024;

/// The game in which a move in each heap up to `largest` leaves one of its `options`.
pub fn heap_game(
    name: &str,
    largest: u32,
    options: impl Fn(u32) -> Vec<Vec<u32>>,
    convention: Convention,
) -> Result<Game, InputError> {
    if !(1..=MAX_HEAP).contains(&largest) {
        return Err(InputError::new(format!("the largest heap must be from 1 to the limit of {MAX_HEAP}")));
    }
    let listed = (1..=largest).map(|heap| Ok((heap, checked_options(heap, options(heap))?)));
    let kind = Kind::Heap(HeapRules::Listed(listed.collect::<Result<BTreeMap<_, _>, InputError>>()?));
    Ok(Game::new(one_line(name), kind, Some(convention)))
}

/// The game on a fixed number of `heaps` with these moves.
pub fn vector_game(name: &str, heaps: usize, moves: Vec<Move>, convention: Convention) -> Result<Game, InputError> {
    let kind = checked_moves(heaps, moves).map_err(|(_, error)| error)?;
    Ok(Game::new(one_line(name), kind, Some(convention)))
}

/// The options of `heap` in the form that [`HeapRules::Listed`] keeps.
pub fn checked_options(heap: u32, options: Vec<Vec<u32>>) -> Result<Vec<Vec<u32>>, InputError> {
    let options = options.into_iter().map(|left| left.into_iter().filter(|&part| part > 0).sorted().collect_vec());
    let options = options.unique().collect_vec();
    if options.iter().any(|left| left.len() > MAX_PARTS) {
        return Err(InputError::new(format!("a move in heap {heap} leaves more heaps than the limit of {MAX_PARTS}")));
    }
    let offending = options.iter().filter(|left| left.last() >= Some(&heap));
    let offending = offending.map(|left| format!("{heap} -> {}", excerpt(&format!("{left:?}")))).take(8).join(", ");
    if !offending.is_empty() {
        return Err(InputError::new(format!("play may not end: a heap does not get smaller in {offending}"))
            .with_help("every heap that a move leaves must be smaller than the heap it was made in"));
    }
    Ok(options)
}

/// A vector game, or what is wrong with it and the index of a move at fault.
pub fn checked_moves(heaps: usize, moves: Vec<Move>) -> Result<Kind, (Option<usize>, InputError)> {
    if !(1..=MAX_HEAPS).contains(&heaps) {
        return Err((None, InputError::new(format!("the number of heaps must be from 1 to the limit of {MAX_HEAPS}"))));
    }
    if !(1..=MAX_MOVES).contains(&moves.len()) {
        return Err((None, InputError::new(format!("the number of moves must be from 1 to the limit of {MAX_MOVES}"))));
    }
    let named = |index: usize| format!("move {} ({})", index + 1, moves[index].describe());
    for (index, each) in moves.iter().enumerate() {
        if let Some(fault) = each.fault(heaps) {
            return Err((Some(index), InputError::new(format!("{} {fault}", named(index)))));
        }
    }
    // A move that takes any amounts lowers all positive weights.
    let loss =
        |each: &Move| each.vector().map_or(Linear::variable(0), |taken| Linear::from_terms((0..).zip(taken.to_vec())));
    match falling_weights(&moves.iter().map(loss).collect_vec(), heaps, &Budget::unlimited()) {
        Ok(Ok(_)) => Ok(Kind::Vector { heaps, moves }),
        Ok(Err(cycle)) => {
            let repeated = |(index, times): &(usize, IBig)| match times.is_one() {
                true => named(*index),
                false => format!("{times} times {}", named(*index)),
            };
            let moves = cycle.iter().map(repeated).join(" and ");
            let error = InputError::new(format!("play may not end: no heap is smaller after {moves}"))
                .with_help("a vector says how much a move takes from each heap, so a negative entry adds");
            Err((cycle.first().map(|&(index, _)| index), error))
        }
        Err(_) => {
            let adds =
                |&index: &usize| moves[index].vector().is_some_and(|vector| vector.iter().any(|&entry| entry < 0));
            let adding = (0..moves.len()).filter(adds).take(8).map(named).join(", ");
            let message = format!("play may not end: no weights on the heaps were found that are lowered by {adding}");
            Err((None, InputError::new(message)))
        }
    }
}

#[ext(DescribeMove)]
pub impl Move {
    /// The move as a game file writes it.
    fn describe(&self) -> String {
        match self {
            Self::Subtract(vector) => format!("subtract = {vector:?}"),
            Self::Multiple(vector) => format!("multiple = {vector:?}"),
            Self::AnyFrom(heaps) => format!("any_from = [{}]", heaps.iter().map(|&at| at as u128 + 1).join(", ")),
            Self::Edge { from, to, .. } => format!("edge = [{from}, {to}]"),
        }
    }

    fn fault(&self, heaps: usize) -> Option<String> {
        match self {
            Self::Edge { .. } => Some("belongs to a graph".to_owned()),
            Self::AnyFrom(chosen) => {
                (chosen.is_empty() || !chosen.iter().all_unique() || chosen.iter().max() >= Some(&heaps))
                    .then(|| format!("must list different heaps, numbered from 1 to {heaps}"))
            }
            Self::Subtract(vector) | Self::Multiple(vector) if vector.len() != heaps => {
                Some(format!("has {} entries, but the game has {heaps} heaps", vector.len()))
            }
            Self::Subtract(vector) | Self::Multiple(vector) => {
                (vector.iter().any(|entry| entry.unsigned_abs() > MAX_ENTRY))
                    .then(|| format!("has an entry past the limit of {MAX_ENTRY}"))
            }
        }
    }
}
