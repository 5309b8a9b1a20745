//! The learner's source of truth: the label of any point within a bound on cost.

use fastrand::Rng;

/// A vector of natural numbers.
pub type Point = Vec<u64>;

/// Labels the points whose cost is within `depth`.
#[derive(Clone, Copy)]
pub struct Oracle<'a> {
    /// Whether a point is in the region, or `None` if it costs too much.
    pub label: &'a (dyn Fn(&[u64]) -> Option<bool> + Sync),
    /// What one unit of each variable costs.
    pub costs: &'a [u64],
    pub depth: u64,
    /// A bit mask for each variable. The region is expected to be simple among points of one [`Oracle::colour`].
    pub colours: &'a [u32],
}

impl Oracle<'_> {
    pub fn variables(&self) -> usize {
        self.costs.len()
    }

    pub fn label(&self, point: &[u64]) -> Option<bool> {
        (self.label)(point)
    }

    pub fn cost(&self, point: &[u64]) -> u64 {
        point.iter().zip(self.costs).map(|(count, cost)| count * cost).sum()
    }

    /// The exclusive or of the masks of the variables that are odd at `point`.
    pub fn colour(&self, point: &[u64]) -> u32 {
        point.iter().zip(self.colours).filter(|&(count, _)| count % 2 == 1).fold(0, |sum, (_, mask)| sum ^ mask)
    }

    /// A random point within the bound that adds to `base` in some of `variables`. Sparse and small ones are favoured,
    /// since that is where a region has most of its detail.
    pub fn sample(&self, base: &[u64], variables: &[usize], rng: &mut Rng) -> Point {
        let mut point = base.to_vec();
        let mut left = self.depth.saturating_sub(self.cost(base));
        let scale = 1 << rng.u32(0..4);
        let picks = rng.usize(0..=variables.len().min(8));
        for _ in 0..rng.usize(picks / 2..=picks) {
            let variable = variables[rng.usize(..variables.len())];
            let cost = self.costs[variable];
            let amount = rng.u64(1..=scale).min(left.checked_div(cost).unwrap_or(u64::MAX));
            point[variable] += amount;
            left -= amount * cost;
        }
        point
    }
}

/// Moves `point` a short random way along one to three of `variables`.
pub fn nudge(point: &mut [u64], variables: &[usize], rng: &mut Rng) {
    let stride = if rng.u32(0..4) == 0 { 2 } else { 1 };
    for _ in 0..[1, 2, 2, 2, 3][rng.usize(..5)] {
        let count = &mut point[variables[rng.usize(..variables.len())]];
        *count = if rng.bool() { *count + stride } else { count.saturating_sub(stride) };
    }
}

/// The sum of two points.
pub fn sum(left: &[u64], right: &[u64]) -> Point {
    left.iter().zip(right).map(|(left, right)| left + right).collect()
}

/// `point` with `amount` more of one variable.
pub fn raised(point: &[u64], variable: usize, amount: u64) -> Point {
    let mut point = point.to_vec();
    point[variable] += amount;
    point
}

/// Random numbers that depend on `point` alone, and so not on the order in which threads take their work.
pub fn rng_for(point: &[u64]) -> Rng {
    Rng::with_seed(point.iter().fold(0, |seed: u64, &count| seed.wrapping_mul(31).wrapping_add(count)))
}
