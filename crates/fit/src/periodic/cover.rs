//! Covers the points of one label by cones: a base plus any natural multiples of a few periods.
//!
//! Every set that a formula describes is a finite union of such cones (Ginsburg and Spanier's linear sets), so in a
//! large enough box they all start in the inner half. Each is grown from a point of the outer half that is not yet
//! covered, and followed back as far as it holds. If one does not reach the inner half, the box shows no description.

use std::ops::ControlFlow;

use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};

use super::cone::Cone;
use super::grid::{Cell, Grid, moved};
use crate::Points;
use crate::invariants::{dot, kernel};

/// A period must be seen at this many points in a row.
const LEAST_REPEATS: i64 = 4;
/// The remoteness at which the outer half begins.
const OUTER: f32 = 0.5;
const WANTED: [Cell; 2] = [Cell::Wanted, Cell::Covered];

/// At most `most` cones that hold on exactly the points labelled `is_p`, if all can start in the inner half of
/// `grid`. Those that have no period are the exceptions.
pub fn cover(
    points: &Points,
    is_p: bool,
    grid: &Grid,
    most: usize,
    budget: &Budget,
) -> Result<Option<Vec<Cone>>, Stop> {
    let (mut cells, steps) = (grid.cells(points, is_p), grid.steps(LEAST_REPEATS - 1));
    let is_along_axis = |step: &&Vec<i64>| step.iter().filter(|&&stride| stride > 0).count() == 1;
    let along_axes = steps.iter().filter(is_along_axis).cloned().collect_vec();
    let wanted = cells.iter().positions(|&cell| cell == Cell::Wanted);
    let seeds = wanted.map(|index| (grid.remoteness(&grid.place(index)), index));
    // The nearer a seed, the further its periods can be followed outwards, and the fewer hold by accident.
    let seeds = seeds.sorted_unstable_by_key(|&(remoteness, index)| (remoteness < OUTER, remoteness.to_bits(), index));
    let mut cones = Vec::new();
    for (_, index) in seeds {
        if cells[index] == Cell::Covered {
            continue;
        }
        let seed = grid.place(index);
        let mut cone = Cone { base: seed.clone(), periods: Vec::new() };
        // A slanted period can hold for long by accident, so a region that repeats along every axis is taken as that.
        // And what earlier cones have left may be too thin to lead back, so the last try may overlap them.
        let tries =
            [(&along_axes, &WANTED[..], grid.unbounded.len()), (&steps, &[Cell::Wanted], 0), (&steps, &WANTED, 0)];
        for (steps, gains, least_periods) in tries {
            if grid.remoteness(&cone.base) >= OUTER {
                let grown = ConeSearch { grid, cells: &cells, steps, gains, budget }.grown(&seed)?;
                cone = if grown.periods.len() >= least_periods { grown } else { cone };
            }
        }
        if grid.remoteness(&cone.base) >= OUTER || cones.len() == most {
            return Ok(None);
        }
        budget.spend(10)?;
        let _ = grid.visit(&cone.base, &cone.periods, &mut |index| {
            if cells[index] == Cell::Wanted {
                cells[index] = Cell::Covered;
            }
            ControlFlow::Continue(())
        });
        cones.push(Cone { base: moved(&cone.base, &grid.corner, 1), ..cone });
    }
    Ok(Some(cones))
}

struct ConeSearch<'a> {
    grid: &'a Grid,
    cells: &'a [Cell],
    /// The vectors that may be periods, shortest first.
    steps: &'a [Vec<i64>],
    /// The cells that count as new.
    gains: &'a [Cell],
    budget: &'a Budget,
}

/// The cells that were looked at, and those among them that are new.
#[derive(Clone, Copy, Default)]
struct Count {
    seen: usize,
    new: usize,
}

impl ConeSearch<'_> {
    fn cell(&self, place: &[i64], step: &[i64], times: i64) -> Cell {
        self.grid.index(place, step, times).map_or(Cell::Unknown, |index| self.cells[index])
    }

    /// Whether a cone holds no unwanted point. If so, `count` gains its new points.
    fn is_pure(&self, base: &[i64], periods: &[Vec<i64>], count: &mut Count) -> bool {
        let mut new = 0;
        let ending = self.grid.visit(base, periods, &mut |index| {
            count.seen += 1;
            new += usize::from(self.gains.contains(&self.cells[index]));
            if self.cells[index] == Cell::Unwanted { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        count.new += if ending.is_continue() { new } else { 0 };
        ending.is_continue()
    }

    /// A large cone that holds `seed`.
    fn grown(&self, seed: &[i64]) -> Result<Cone, Stop> {
        let mut cone = Cone { base: seed.to_vec(), periods: Vec::new() };
        while cone.periods.len() < self.grid.unbounded.len()
            && let Some(wider) = self.widest(&cone, seed)?
        {
            cone = wider;
        }
        Ok(cone)
    }

    /// `cone`, which holds `seed`, with the further period that covers most new points, if any covers more.
    fn widest(&self, cone: &Cone, seed: &[i64]) -> Result<Option<Cone>, Stop> {
        let across =
            kernel(cone.periods.iter().map(|period| Some(period.clone())), seed.len(), None).unwrap_or_default();
        let mut own = Count::default();
        self.is_pure(&cone.base, &cone.periods, &mut own);
        let (mut most, mut best, mut tried) = (own.new, None, 0);
        // The steps come shortest first, so no later one repeats more often.
        for step in self.steps {
            if own.seen * self.grid.most_repeats(step) <= most {
                break;
            }
            tried += 1;
            let ahead = self.cell(&cone.base, step, 1);
            let near = [(&cone.base[..], 1), (&cone.base, -1), (seed, -1)];
            let is_near_news =
                || near.iter().any(|&(place, times)| self.gains.contains(&self.cell(place, step, times)));
            if ahead == Cell::Unwanted || !is_near_news() || across.iter().all(|form| dot(form, step) == Some(0)) {
                continue;
            }
            let mut count = Count { seen: 0, new: own.new };
            if let Some(wider) = self.extended(cone, step, &mut count).filter(|_| count.new > most) {
                (most, best) = (count.new, Some(wider));
            }
            self.budget.spend(2 + count.seen as u64 / 40)?;
        }
        self.budget.spend(tried / 8)?;
        Ok(best)
    }

    /// `cone` with the period `step`, followed back as far as it holds, if it holds outwards and repeats often enough.
    fn extended(&self, cone: &Cone, step: &[i64], count: &mut Count) -> Option<Cone> {
        let mut periods = [&cone.periods[..], &[step.to_vec()]].concat();
        let mut base = cone.base.clone();
        if !self.is_pure(&moved(&base, step, 1), &periods, count) {
            return None;
        }
        for _ in 0..periods.len() {
            let (period, others) = periods.split_last()?;
            while WANTED.contains(&self.cell(&base, period, -1))
                && self.is_pure(&moved(&base, period, -1), others, count)
            {
                base = moved(&base, period, -1);
            }
            periods.rotate_left(1);
        }
        let known = (0..2 * LEAST_REPEATS).filter(|&times| self.cell(&base, step, times) != Cell::Unknown);
        (known.count() as i64 >= LEAST_REPEATS).then_some(Cone { base, periods })
    }
}
