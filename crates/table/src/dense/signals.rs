//! Moves recast as signals that travel between neighbouring vectors, so that no amount is ever scanned.
//!
//! A P-position raises signals, which travel backwards along *steps*. The signal of a move by any amount is passed on
//! from vector to vector and means "a P-position lies along this ray", or "in this face". The signal of the fixed
//! moves travels one step only. A position with a legal move is P exactly when it hears nothing.

use std::collections::BTreeMap;

use nimstrata_core::game::Move;

/// A set of signals, one bit each.
pub type Mask = Vec<u64>;

/// The least change that some moves make, and the signals that travel along it.
#[derive(Debug)]
pub struct Step {
    /// What it subtracts from each entry.
    pub vector: Vec<i64>,
    /// By how much it lowers the cost.
    pub cost: u64,
    /// The entries of `vector` from this index on are 0.
    pub end: usize,
    pub carries: Mask,
}

/// A place of the token. A vector game has just one.
#[derive(Debug)]
pub struct Place {
    /// The signals of the moves that start here.
    pub hears: Mask,
    /// The signals of the moves that end here.
    pub raises: Mask,
}

/// The signals of a game.
#[derive(Debug)]
pub struct Signals {
    /// The length of every mask.
    pub words: usize,
    pub steps: Vec<Step>,
    pub places: Vec<Place>,
    /// The signals that are passed on.
    pub relayed: Mask,
}

impl Signals {
    /// The signals of `moves`, without those that cost more than `top`. Every move must lower the cost.
    pub fn new(moves: &[Move], places: usize, weights: &[u64], top: u64) -> Self {
        const FIXED: usize = 0;
        let is_fixed = |each: &&Move| matches!(each, Move::Subtract(_));
        let words = (1 + moves.len() - moves.iter().filter(is_fixed).count()).div_ceil(64);
        let raise = |mask: &mut Mask, signal: usize| mask[signal / 64] |= 1 << (signal % 64);
        let unit = |entry: usize| (0..weights.len()).map(|index| i64::from(index == entry)).collect::<Vec<_>>();

        let mut places: Vec<_> = (0..places).map(|_| Place { hears: vec![0; words], raises: vec![0; words] }).collect();
        let mut carried: BTreeMap<Vec<i64>, Mask> = BTreeMap::new();
        let mut relayed = vec![0; words];
        let mut last_signal = FIXED;
        for each in moves {
            let (vectors, from, to) = match each {
                Move::Subtract(vector) | Move::Multiple(vector) => (vec![vector.clone()], 0, 0),
                Move::AnyFrom(entries) => (entries.iter().map(|&entry| unit(entry)).collect(), 0, 0),
                Move::Edge { from, to, weight } => (vec![unit(weight - 1)], *from, *to),
            };
            let mut signal = FIXED;
            if !is_fixed(&each) {
                last_signal += 1;
                signal = last_signal;
                raise(&mut relayed, signal);
            }
            raise(&mut places[from].hears, signal);
            raise(&mut places[to].raises, signal);
            for vector in vectors {
                raise(carried.entry(vector).or_insert_with(|| vec![0; words]), signal);
            }
        }
        let steps = carried.into_iter().filter_map(|(vector, carries)| {
            let taken: i128 =
                vector.iter().zip(weights).map(|(&entry, &w)| i128::from(entry.max(0)) * i128::from(w)).sum();
            // A step that takes more than any vector holds is never legal, and its numbers may be huge.
            (taken <= i128::from(top)).then(|| {
                let cost =
                    vector.iter().zip(weights).map(|(&entry, &weight)| entry * weight as i64).sum::<i64>() as u64;
                let end = vector.iter().rposition(|&entry| entry != 0).map_or(0, |last| last + 1);
                Step { vector, cost, end, carries }
            })
        });
        Self { words, steps: steps.collect(), places, relayed }
    }
}
