//! The built-in games on a fixed number of heaps.

use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::{Kind, Move};

/// The most heaps of a vector game.
pub const MAX_HEAPS: usize = 256;
/// The most moves of a vector game.
pub const MAX_MOVES: usize = 20_000;

/// Take any amount from one heap.
pub fn nim(heaps: usize) -> Kind {
    circular_nim(heaps, 1)
}

/// Take any amount from one of two heaps, or the same amount from both.
pub fn wythoff() -> Kind {
    Kind::Vector { heaps: 2, moves: vec![Move::AnyFrom(vec![0]), Move::AnyFrom(vec![1]), Move::Multiple(vec![1, 1])] }
}

/// Take any amounts from `reach` consecutive heaps of a ring.
pub fn circular_nim(heaps: usize, reach: usize) -> Kind {
    let arc = |first| Move::AnyFrom((first..first + reach).map(|heap| heap % heaps).sorted().collect());
    Kind::Vector { heaps, moves: (0..heaps).map(arc).unique().collect() }
}

/// Take one bean each from at least one and at most `reach` heaps.
pub fn slow_nim(heaps: usize, reach: usize) -> Result<Kind, InputError> {
    let choices = (1..=reach).flat_map(|count| (0..heaps).combinations(count));
    let one_each = |chosen: Vec<usize>| Move::Subtract((0..heaps).map(|heap| chosen.contains(&heap).into()).collect());
    let moves = choices.take(MAX_MOVES + 1).map(one_each).collect_vec();
    if moves.len() > MAX_MOVES {
        return Err(InputError::new(format!("slow-nim:{heaps},{reach} has more moves than the limit of {MAX_MOVES}")));
    }
    Ok(Kind::Vector { heaps, moves })
}
