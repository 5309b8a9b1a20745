//! Lists and samples of a table's labelled positions.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use nimstrata_core::game::{Outcome, Pattern, Split};

use super::facade::Data;
use super::{Diagram, Table};

/// Up to this many values of a variable are counted one by one, which respects a bound from the domain.
const FEW_VALUES: u64 = 16;

/// The values that one variable takes in a subfamily: `first`, `first + step`, … up to `last`, at `cost` a unit.
#[derive(Clone, Copy)]
struct Axis {
    first: u64,
    step: u64,
    last: u64,
    cost: u64,
}

impl Axis {
    /// The number of values within a budget of `left`.
    fn values_within(self, left: u64) -> u64 {
        let last = left.checked_div(self.cost).map_or(self.last, |affordable| affordable.min(self.last));
        last.checked_sub(self.first).map_or(0, |span| span / self.step + 1)
    }

    fn values(self, left: u64) -> impl Iterator<Item = u64> {
        (0..self.values_within(left)).map(move |index| self.first + index * self.step)
    }
}

impl Table {
    /// The largest value of each variable among the listed points.
    ///
    /// An unbounded variable is cut some periods past the last count at which it matters, and never below the depth:
    /// a nearer edge could be taken for an edge of the region.
    pub fn reach(&self) -> Vec<u64> {
        let limit = self.bound.limit();
        match &self.data {
            Data::Diagram(diagram) => (self.costs().into_iter().zip(settled_counts(diagram)))
                .map(|(cost, settled)| limit.checked_div(cost).unwrap_or(limit.max(settled + limit / 4)))
                .collect(),
            Data::Dense(dense) => dense.reach(limit),
        }
    }

    /// The axes of `pattern`, and the budget that they share.
    fn axes(&self, split: &Split, pattern: &Pattern) -> (Vec<Axis>, u64) {
        let axes = itertools::izip!(self.reach(), self.costs(), &split.moduli, &pattern.residues);
        let axes = axes.map(|(last, cost, &modulus, residue)| {
            let (first, step) = residue.map_or((0, 1), |residue| (residue.into(), modulus.into()));
            Axis { first, step, last: if cost == 0 && self.diagram().is_some() { last.max(first) } else { last }, cost }
        });
        (axes.collect(), self.bound.limit())
    }

    /// The number of points that [`Self::visit_points`] gives, or more in a game with a domain. It saturates.
    pub fn count_points(&self, split: &Split, pattern: &Pattern) -> u64 {
        let (axes, limit) = self.axes(split, pattern);
        let mut within = vec![1_u64; limit as usize + 1];
        for axis in axes {
            let before = std::mem::take(&mut within);
            let beside = |ways: &[u64], left: u64, value| {
                left.checked_sub(value * axis.cost).map_or(0, |rest| ways[rest as usize])
            };
            for left in 0..=limit {
                within.push(match axis.values_within(left) {
                    values if axis.cost == 0 => before[left as usize].saturating_mul(values),
                    ..=FEW_VALUES => {
                        axis.values(left).map(|value| beside(&before, left, value)).fold(0, u64::saturating_add)
                    }
                    _ => beside(&before, left, axis.first).saturating_add(beside(&within, left, axis.step)),
                });
            }
        }
        within[limit as usize]
    }

    /// Calls `visit` on each covered position of `pattern` within [`Self::reach`], until it breaks.
    pub fn visit_points<B>(
        &self,
        split: &Split,
        pattern: &Pattern,
        mut visit: impl FnMut(&[u64], Outcome) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (axes, limit) = self.axes(split, pattern);
        let Some(mut spare) = spare_budget(&axes, limit) else { return ControlFlow::Continue(()) };
        let mut position: Vec<u64> = axes.iter().map(|axis| axis.first).collect();
        'points: loop {
            if let Some(outcome) = self.outcome(&position) {
                visit(&position, outcome)?;
            }
            for (value, axis) in position.iter_mut().zip(&axes) {
                if *value + axis.step <= axis.last && axis.step * axis.cost <= spare {
                    *value += axis.step;
                    spare -= axis.step * axis.cost;
                    continue 'points;
                }
                spare += (*value - axis.first) * axis.cost;
                *value = axis.first;
            }
            return ControlFlow::Continue(());
        }
    }

    /// The labelled positions of `pattern`: all of them, or a fixed sample if there are more than `cap`.
    ///
    /// The sample mixes every scale and density, because exceptions gather where few variables are large.
    pub fn points(&self, split: &Split, pattern: &Pattern, cap: usize) -> Vec<(Vec<u64>, Outcome)> {
        if self.count_points(split, pattern) <= cap as u64 {
            let mut points = Vec::new();
            let _: ControlFlow<()> = self.visit_points(split, pattern, |position, outcome| {
                points.push((position.to_vec(), outcome));
                ControlFlow::Continue(())
            });
            return points;
        }
        let (axes, limit) = self.axes(split, pattern);
        let spare = spare_budget(&axes, limit).unwrap_or(0);
        let mut random = fastrand::Rng::with_seed(limit);
        let mut sample = BTreeSet::new();
        for _ in 0..cap.saturating_mul(4) {
            if sample.len() == cap {
                break;
            }
            sample.insert(random_point(&axes, spare, &mut random));
        }
        sample.into_iter().filter_map(|position| self.outcome(&position).map(|outcome| (position, outcome))).collect()
    }
}

/// What is left of `limit` after the smallest point, if that is within it.
fn spare_budget(axes: &[Axis], limit: u64) -> Option<u64> {
    axes.iter()
        .try_fold(limit, |left, axis| left.checked_sub(axis.first * axis.cost).filter(|_| axis.first <= axis.last))
}

fn random_point(axes: &[Axis], mut spare: u64, random: &mut fastrand::Rng) -> Vec<u64> {
    let mut position: Vec<u64> = axes.iter().map(|axis| axis.first).collect();
    let mut order: Vec<usize> = (0..axes.len()).collect();
    random.shuffle(&mut order);
    order.truncate(random.usize(..=axes.len()) + 1);
    let halvings = random.u32(..4).saturating_sub(1);
    for variable in order {
        let axis = axes[variable];
        let most_steps = axis.values_within(spare + axis.first * axis.cost).saturating_sub(1);
        let added = random.u64(..=most_steps.div_ceil(1 << halvings)) * axis.step;
        position[variable] += added;
        spare -= added * axis.cost;
    }
    position
}

/// For each unbounded level, a count by which every child list has gone twice round its loop.
fn settled_counts(diagram: &Diagram) -> Vec<u64> {
    let mut settled = vec![0; diagram.levels().len()];
    for (_, node) in diagram.nodes() {
        if let Some(start) = node.loop_start {
            let period = (node.children.len() - start).max(2);
            settled[node.variable] = settled[node.variable].max((start + 2 * period - 1) as u64);
        }
    }
    settled
}
