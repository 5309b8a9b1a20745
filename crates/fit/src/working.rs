//! The few informative points that the search looks at, grown from the misses of its attempts.

use fastrand::Rng;
use hashbrown::HashSet;
use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::Formula;

use super::Points;

/// A description that needs more points than this to pin it down is not short.
const MAX_WORKING: usize = 12_000;
/// The points of each label that an attempt is tried on first.
const PROBE: usize = 6_000;
const FIRST_POINTS: usize = 40;

/// All the points, a probe among them, and the working set among those.
pub struct WorkingSet<'a> {
    all: &'a Points,
    pub probe: Points,
    pub points: Points,
    /// The rows of the probe that are in the working set.
    chosen: HashSet<usize>,
    random: Rng,
}

impl<'a> WorkingSet<'a> {
    /// Each label is sampled on its own, so that a rare one is not lost.
    pub fn new(all: &'a Points) -> Self {
        let mut random = Rng::with_seed(0);
        let sides = [true, false].map(|is_p| informative(all, all.labelled(is_p), PROBE, &mut random));
        let probe = all.select(sides.concat());
        let mut working = Self { all, probe, points: Points::new(all.variables()), chosen: HashSet::new(), random };
        for is_p in [true, false] {
            working.take(working.probe.labelled(is_p), FIRST_POINTS);
        }
        working
    }

    /// The rows of the probe that `formula` misses. If there are none, its other misses join the probe first.
    pub fn misses(&mut self, formula: &Formula, budget: &Budget) -> Result<Vec<usize>, Stop> {
        let (misses, known) = (self.probe.misses(formula), self.probe.len());
        if !misses.is_empty() {
            return Ok(misses);
        }
        for index in informative(self.all, self.all.misses_within(formula, budget)?, PROBE / 4, &mut self.random) {
            self.probe.push(self.all.point(index), self.all.is_p(index));
        }
        Ok((known..self.probe.len()).collect())
    }

    /// Adds some of `misses`, each with the nearest point of the other label. False if there is no room or no news.
    pub fn learn(&mut self, mut misses: Vec<usize>) -> bool {
        misses.retain(|row| !self.chosen.contains(row));
        let count = (self.points.len() / 8).max(16);
        if misses.is_empty() || self.points.len() > MAX_WORKING {
            return false;
        }
        let taken = self.take(misses, count);
        let partners = taken.iter().take(32).filter_map(|&row| self.partner(row)).collect_vec();
        self.take(partners, count);
        true
    }

    fn take(&mut self, rows: Vec<usize>, count: usize) -> Vec<usize> {
        let mut rows = informative(&self.probe, rows, count, &mut self.random);
        rows.retain(|&row| self.chosen.insert(row));
        rows.iter().for_each(|&row| self.points.push(self.probe.point(row), self.probe.is_p(row)));
        rows
    }

    fn partner(&self, row: usize) -> Option<usize> {
        let gaps = |other| self.probe.point(other).iter().zip(self.probe.point(row)).map(|(a, b)| a.abs_diff(*b));
        self.probe
            .labelled(!self.probe.is_p(row))
            .into_iter()
            .min_by_key(|&other| gaps(other).fold(0, u64::saturating_add))
    }
}

/// At most `count` of `indices`: the smallest points, where special cases gather, and random others.
fn informative(points: &Points, mut indices: Vec<usize>, count: usize, random: &mut Rng) -> Vec<usize> {
    if indices.len() > count {
        let mut by_norm = indices.iter().map(|&index| (points.norm(index), index)).collect_vec();
        let (smallest, middle, larger) = by_norm.select_nth_unstable(count / 3);
        let bar = *middle;
        smallest.sort_unstable();
        indices.retain(|&index| (points.norm(index), index) > bar);
        for place in 0..count - smallest.len() - 1 {
            indices.swap(place, random.u64(place as u64..larger.len() as u64) as usize);
        }
        indices.truncate(count - smallest.len() - 1);
        indices.extend(smallest.iter().chain([&bar]).map(|&(_, index)| index));
    }
    indices
}
