//! Numbers the vectors of a box or a simplex, layer by layer.
//!
//! The *cost* of a vector is a weighted sum of its entries, and a *layer* holds the vectors of one cost in
//! lexicographic order. No index is wasted, so a simplex in many variables takes only the room of its own points.

use nimstrata_core::budget::{Budget, Stop};

/// No table has more vectors than this, so that sums of indices cannot overflow.
const MOST_VECTORS: u64 = 1 << 40;
/// The most entries in the table of counts.
const MOST_COUNTS: u64 = 1 << 27;

/// The vectors whose entries are at most their `sides` and whose cost is at most `top`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub weights: Vec<u64>,
    pub sides: Vec<u64>,
    pub top: u64,
    /// `ways[i][c]` counts the ways for the entries from `i` on to cost `c`.
    ways: Vec<Vec<u64>>,
    /// The same, were entry `i` not bounded by its side. Differences of these count ranges of entry `i`.
    unbounded: Vec<Vec<u64>>,
}

impl Layout {
    /// Counts the vectors, or stops if no memory could hold them. Weights must be positive.
    pub fn new(weights: Vec<u64>, sides: Vec<u64>, top: u64, budget: &Budget) -> Result<Self, Stop> {
        let counts = top.saturating_add(1).saturating_mul(weights.len() as u64 + 1);
        if counts > MOST_COUNTS {
            return Err(Stop::Memory);
        }
        budget.reserve(16 * counts)?;
        let mut ways = vec![(0..=top).map(|cost| u64::from(cost == 0)).collect::<Vec<_>>()];
        let mut unbounded = Vec::new();
        for (&weight, side) in weights.iter().zip(&sides).rev() {
            budget.check()?;
            let mut sums = ways[ways.len() - 1].clone();
            for cost in weight as usize..sums.len() {
                sums[cost] += sums[cost - weight as usize];
            }
            let too_much = weight.saturating_mul(side.saturating_add(1));
            let beyond = |cost: u64| cost.checked_sub(too_much).map_or(0, |rest| sums[rest as usize]);
            let row: Vec<u64> = (0..=top).map(|cost| sums[cost as usize] - beyond(cost)).collect();
            if row.iter().fold(0, |sum: u64, &count| sum.saturating_add(count)) > MOST_VECTORS {
                return Err(Stop::Memory);
            }
            ways.push(row);
            unbounded.push(sums);
        }
        ways.reverse();
        unbounded.reverse();
        Ok(Self { weights, sides, top, ways, unbounded })
    }

    pub fn dimensions(&self) -> usize {
        self.weights.len()
    }

    /// The number of ways for the entries from `entry` on to cost `cost`.
    pub fn ways(&self, entry: usize, cost: u64) -> u64 {
        self.ways[entry][cost as usize]
    }

    /// The number of vectors in the layer of `cost`.
    pub fn layer(&self, cost: u64) -> u64 {
        self.ways(0, cost)
    }

    /// Of the ways for the entries from `entry` on to cost `cost`, those that leave more than `rest` to later ones.
    pub fn preceding(&self, entry: usize, cost: u64, rest: u64) -> u64 {
        let sums = &self.unbounded[entry];
        sums[cost as usize] - sums[rest as usize]
    }

    /// The values to try for `entry` when the entries from it on cost `cost`.
    pub fn values(&self, entry: usize, cost: u64) -> std::ops::RangeInclusive<u64> {
        let weight = self.weights[entry];
        let least = if entry + 1 == self.dimensions() { cost / weight } else { 0 };
        least..=self.sides[entry].min(cost / weight)
    }

    /// The layer and the index there of the vector that has `values` at the rising `entries`, and is 0 elsewhere.
    pub fn locate(&self, entries: &[usize], values: &[u64]) -> Option<(u64, u64)> {
        let mut parts = entries.iter().zip(values).rev();
        parts.try_fold((0, 0), |(rest, index): (u64, u64), (&entry, &value)| {
            let cost = value.saturating_mul(self.weights[entry]).saturating_add(rest);
            (cost <= self.top && value <= self.sides[entry]).then(|| (cost, index + self.preceding(entry, cost, rest)))
        })
    }
}

/// The weighted sum of `vector`, or `u64::MAX` if it is larger.
pub fn cost_of(weights: &[u64], vector: &[u64]) -> u64 {
    weights.iter().zip(vector).fold(0, |sum: u64, (weight, &value)| sum.saturating_add(weight.saturating_mul(value)))
}
