//! Reads a linear form off a region by walking along one facet of its boundary.
//!
//! A crossing is two nearby points with different labels. If it is still a crossing after `d` of the variable that it
//! runs along are traded for one of another, the two coefficients are in the ratio `d`. Other facets and the edge of
//! the data block some trades, so the walk moves on and tries them again; what stays blocked stays unknown.

use fastrand::Rng;
use itertools::Itertools;

use super::facets::{Partial, scaled};
use super::oracle::{Oracle, Point, raised, rng_for};

/// The steepest ratio of two coefficients that a walk tries.
const MAX_SLOPE: i64 = 3;
/// The length of a crossing, which keeps every parity.
const STRIDE: u64 = 2;
/// How often a walk stops to try the blocked trades again, and how many steps it takes in between.
const STOPS: usize = 6;
const STEPS: usize = 12;

/// What can be seen, in `variables`, of a facet that a step from `point` along an `open` variable crosses.
pub fn probe(point: &[u64], open: &[usize], variables: &[usize], oracle: &Oracle) -> Option<Partial> {
    let label = oracle.label(point)?;
    let crossing = |&along: &usize| {
        if oracle.label(&raised(point, along, STRIDE)) == Some(!label) {
            return Some(Crossing { start: point.to_vec(), along, label, oracle });
        }
        let mut start = point.to_vec();
        start[along] = start[along].checked_sub(STRIDE)?;
        (oracle.label(&start)? != label).then_some(Crossing { start, along, label: !label, oracle })
    };
    let mut rng = rng_for(point);
    let crossings = open.iter().filter_map(crossing).collect_vec();
    rng.choice(crossings)?.facet(variables, open, &mut rng)
}

/// `start` has `label`, and the point one stride further `along` has the other.
struct Crossing<'a> {
    start: Point,
    along: usize,
    label: bool,
    oracle: &'a Oracle<'a>,
}

/// `amount` more of `variable`, for `amount * slope` fewer of the variable that the crossing runs along.
#[derive(Clone, Copy)]
struct Trade {
    variable: usize,
    slope: i64,
    amount: i64,
}

impl Trade {
    fn times(self, factor: i64) -> Self {
        Self { amount: self.amount * factor, ..self }
    }
}

impl Crossing<'_> {
    fn facet(mut self, variables: &[usize], open: &[usize], rng: &mut Rng) -> Option<Partial> {
        let mut trades = Vec::new();
        self.add_trades(&mut trades, variables);
        if trades.iter().all(|trade| trade.slope == 0) {
            return None;
        }
        for _ in 0..STOPS {
            let steps = trades.iter().copied().filter(|trade| open.contains(&trade.variable)).collect_vec();
            if steps.is_empty() || steps.len() + 1 == open.len() {
                break;
            }
            for _ in 0..STEPS {
                let step = [steps[rng.usize(..steps.len())].times(if rng.bool() { 1 } else { -1 })];
                if self.survives(&step) == Some(true) {
                    self.start = self.after(&step)?;
                }
            }
            self.add_trades(&mut trades, open);
        }
        let mut partial = vec![None; self.start.len()];
        partial[self.along] = Some(1);
        for trade in trades {
            partial[trade.variable] = Some(trade.slope);
        }
        let sign = partial.iter().flatten().find(|&&coefficient| coefficient != 0)?.signum();
        Some(scaled(&partial, sign))
    }

    /// Adds the trades that can be made here in those of `variables` that have none yet.
    fn add_trades(&self, trades: &mut Vec<Trade>, variables: &[usize]) {
        let lacks = |&variable: &usize| variable != self.along && trades.iter().all(|trade| trade.variable != variable);
        let fresh = variables.iter().copied().filter(lacks).filter_map(|variable| self.trade(variable)).collect_vec();
        if fresh.is_empty() {
            return;
        }
        // At a corner, different trades follow different facets. Then they fail when made together.
        let possible = trades.iter().chain(&fresh).filter(|&&trade| self.survives(&[trade]) == Some(true));
        let possible = possible.copied().collect_vec();
        let is_flat = |&trade: &Trade| {
            let mut others = possible.iter().filter(|other| other.variable != trade.variable);
            others.all(|&other| self.survives(&[trade, other]) != Some(false))
        };
        trades.extend(fresh.into_iter().filter(is_flat));
    }

    /// The one trade of `variable` that can be made twice over, forwards or backwards.
    fn trade(&self, variable: usize) -> Option<Trade> {
        let colours = self.oracle.colours;
        let with_slope = |slope: i64| {
            let keeps_colour = colours[variable] == if slope % 2 == 0 { 0 } else { colours[self.along] };
            let amounts: &[i64] = if keeps_colour { &[1, -1, 2, -2] } else { &[2, -2] };
            amounts.iter().map(|&amount| Trade { variable, slope, amount }).find(|&trade| {
                let survives = |factor| self.survives(&[trade.times(factor)]) == Some(true);
                survives(1) && (survives(2) || survives(-1))
            })
        };
        (-MAX_SLOPE..=MAX_SLOPE).filter_map(with_slope).exactly_one().ok()
    }

    fn after(&self, trades: &[Trade]) -> Option<Point> {
        let mut point = self.start.clone();
        let paid: i64 = trades.iter().map(|trade| trade.amount * trade.slope).sum();
        point[self.along] = point[self.along].checked_add_signed(-paid)?;
        for trade in trades {
            point[trade.variable] = point[trade.variable].checked_add_signed(trade.amount)?;
        }
        Some(point)
    }

    /// Whether this is still a crossing after `trades`, or `None` if that cannot be seen.
    fn survives(&self, trades: &[Trade]) -> Option<bool> {
        let mut point = self.after(trades)?;
        if self.oracle.label(&point)? != self.label {
            return Some(false);
        }
        point[self.along] += STRIDE;
        Some(self.oracle.label(&point)? != self.label)
    }
}
