//! Labelled points laid out in their bounding box, so that a line through them is quick to follow.

use std::ops::ControlFlow;

use itertools::Itertools;

use crate::Points;

/// Points that fill less than one part in this many of their box have no lines to follow.
const SPARSEST: usize = 128;
/// So few values show no period, however narrow the other variables are.
const MOST_CASES: i64 = 8;

/// What is known at one place of the box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// No point is here, so a description may say anything.
    Unknown,
    Unwanted,
    /// Wanted, and not yet covered.
    Wanted,
    Covered,
}

/// The shape of a box. Places in it are counted from its lowest corner.
#[derive(Clone, Debug)]
pub struct Grid {
    pub corner: Vec<i64>,
    sides: Vec<i64>,
    /// The variables that could take any value. One with less than half the range of the widest is a list of cases.
    pub unbounded: Vec<usize>,
}

impl Grid {
    /// The bounding box of `points`, unless they are too sparse in it, or it is too small to show a period.
    pub fn around(points: &Points) -> Option<Self> {
        let ranges = (0..points.variables()).map(|variable| {
            let (least, greatest) = points.iter().map(|(point, _)| point[variable]).minmax().into_option()?;
            Some((least, greatest.checked_sub(least)?.checked_add(1)?))
        });
        let (corner, sides): (Vec<i64>, Vec<i64>) = ranges.collect::<Option<_>>()?;
        let volume = sides.iter().try_fold(1_i64, |volume, &side| volume.checked_mul(side))?;
        let widest = *sides.iter().max()?;
        let unbounded = sides.iter().positions(|&side| side > (widest / 2).max(MOST_CASES)).collect_vec();
        let is_near = corner.iter().all(|&entry| i32::try_from(entry).is_ok());
        let is_dense = volume as usize / SPARSEST <= points.len();
        (is_near && is_dense && !unbounded.is_empty()).then_some(Self { corner, sides, unbounded })
    }

    /// The cells of the box, where the points labelled `is_p` are wanted.
    pub fn cells(&self, points: &Points, is_p: bool) -> Vec<Cell> {
        let mut cells = vec![Cell::Unknown; self.sides.iter().product::<i64>() as usize];
        let origin = self.offset(&self.corner);
        for (point, label) in points.iter() {
            cells[(self.offset(point) - origin) as usize] = if label == is_p { Cell::Wanted } else { Cell::Unwanted };
        }
        cells
    }

    fn offset(&self, vector: &[i64]) -> i64 {
        vector.iter().zip(&self.sides).fold(0, |offset, (entry, side)| offset * side + entry)
    }

    /// The index of the cell at `place + times * step`, if that is in the box.
    pub fn index(&self, place: &[i64], step: &[i64], times: i64) -> Option<usize> {
        itertools::izip!(place, step, &self.sides).try_fold(0, |index, (entry, stride, &side)| {
            let entry = entry + times * stride;
            (0..side).contains(&entry).then(|| index * side as usize + entry as usize)
        })
    }

    pub fn place(&self, mut index: usize) -> Vec<i64> {
        let mut place = self.sides.clone();
        for entry in place.iter_mut().rev() {
            (index, *entry) = (index / *entry as usize, index as i64 % *entry);
        }
        place
    }

    /// How far out `place` lies, from 0 at the lowest corner to 1 at the far faces.
    pub fn remoteness(&self, place: &[i64]) -> f32 {
        self.unbounded.iter().map(|&at| place[at] as f32 / self.sides[at] as f32).fold(0.0, f32::max)
    }

    /// Every vector along the unbounded variables that fits `count` times into the box, shortest first.
    pub fn steps(&self, count: i64) -> Vec<Vec<i64>> {
        let range = |at| 0..=if self.unbounded.contains(&at) { (self.sides[at] - 1) / count } else { 0 };
        let steps = (0..self.sides.len()).map(range).multi_cartesian_product().skip(1);
        steps.sorted_by_cached_key(|step| (step.iter().max().copied(), step.iter().sum::<i64>())).collect()
    }

    /// The most points that a line with this step can have in the box.
    pub fn most_repeats(&self, step: &[i64]) -> usize {
        self.sides.iter().max().zip(step.iter().max()).map_or(0, |(side, stride)| (side / stride + 1) as usize)
    }

    /// Visits the cells at `base` plus natural multiples of `periods`, for as long as `visit` goes on.
    pub fn visit(
        &self,
        base: &[i64],
        periods: &[Vec<i64>],
        visit: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some(first) = self.index(base, base, 0) else { return ControlFlow::Continue(()) };
        let Some((period, others)) = periods.split_last() else { return visit(first) };
        let room = itertools::izip!(base, period, &self.sides);
        let last = room.filter_map(|(entry, &stride, side)| (side - 1 - entry).checked_div(stride)).min().unwrap_or(0);
        if others.is_empty() {
            let stride = self.offset(period) as usize;
            return (0..=last as usize).try_for_each(|times| visit(first + times * stride));
        }
        (0..=last).try_for_each(|times| self.visit(&moved(base, period, times), others, visit))
    }
}

/// `place + times * step`.
pub fn moved(place: &[i64], step: &[i64], times: i64) -> Vec<i64> {
    place.iter().zip(step).map(|(entry, stride)| entry + times * stride).collect()
}
