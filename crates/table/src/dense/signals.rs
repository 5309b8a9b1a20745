//! Moves recast as signals that travel between neighbouring vectors, so that no amount is ever scanned.
//!
//! A P-position raises signals, which travel backwards along *steps*. The signal of a move by any amount is passed on
//! from vector to vector and means "a P-position lies along this ray", or "in this face". The signal of the fixed
//! moves travels one step only. A position with a legal move is P exactly when it hears nothing.

use std::collections::BTreeMap;

use crate::moves::Shift;

/// A set of signals, one bit each.
pub type Mask = Vec<u64>;

/// The least change that some moves make, and the signals that travel along it.
#[derive(Debug)]
pub struct Offset {
    /// What it subtracts from each entry.
    pub vector: Vec<i64>,
    /// By how much it lowers the cost.
    pub cost: u64,
    /// The entries of `vector` from this index on are 0.
    pub end: usize,
    pub carries: Mask,
}

/// A place of the token. A vector game has just one.
#[derive(Clone, Debug)]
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
    pub steps: Vec<Offset>,
    pub places: Vec<Place>,
    /// The signals that are passed on.
    pub relayed: Mask,
}

impl Signals {
    /// The signals of `shifts`, without those that cost more than `top`. Every shift must lower the cost.
    pub fn new(shifts: &[Shift], token_places: Option<usize>, weights: &[u64], top: u64) -> Self {
        const FIXED: usize = 0;
        let words = (1 + shifts.iter().filter(|shift| shift.repeats).count()).div_ceil(64);
        let raise = |mask: &mut Mask, signal: usize| mask[signal / 64] |= 1 << (signal % 64);
        let mut places = vec![Place { hears: vec![0; words], raises: vec![0; words] }; token_places.unwrap_or(1)];
        let mut carried: BTreeMap<Vec<i64>, Mask> = BTreeMap::new();
        let mut relayed = vec![0; words];
        let mut last_signal = FIXED;
        for shift in shifts {
            let mut signal = FIXED;
            if shift.repeats {
                last_signal += 1;
                signal = last_signal;
                raise(&mut relayed, signal);
            }
            let (from, to) = shift.token.unwrap_or_default();
            raise(&mut places[from].hears, signal);
            raise(&mut places[to].raises, signal);
            for terms in &shift.vectors {
                let mut vector = vec![0; weights.len()];
                terms.iter().for_each(|&(entry, taken)| vector[entry - token_places.iter().len()] = taken);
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
                Offset { vector, cost, end, carries }
            })
        });
        Self { words, steps: steps.collect(), places, relayed }
    }
}

/// Small positive weights on so many `entries` that every shift lowers, if raising one at a time finds them.
pub fn falling_weights(shifts: &[Shift], entries: usize) -> Option<Vec<u64>> {
    const MOST_ROUNDS: usize = 200;
    const HEAVIEST: i128 = 1 << 20;
    let mut weights = vec![1; entries];
    for _ in 0..MOST_ROUNDS {
        let before = weights.clone();
        for vector in shifts.iter().filter(|shift| shift.adds()).flat_map(|shift| &shift.vectors) {
            let lowered: i128 = vector.iter().map(|&(entry, taken)| weights[entry] * i128::from(taken)).sum();
            if lowered <= 0 {
                let &(entry, taken) =
                    vector.iter().filter(|(_, taken)| *taken > 0).min_by_key(|(entry, _)| weights[*entry])?;
                weights[entry] =
                    Some(weights[entry] + 1 - lowered / i128::from(taken)).filter(|&weight| weight <= HEAVIEST)?;
            }
        }
        if weights == before {
            return Some(weights.into_iter().map(|weight| weight as u64).collect());
        }
    }
    None
}
