//! The positions of one scope in one table: some of them as points to fit, and all of them to check against.

use std::ops::ControlFlow;

use itertools::Itertools;
use nimstrata_core::budget::Stop;
use nimstrata_core::formula::Formula;
use nimstrata_core::game::{Pattern, p_if};
use nimstrata_fit::Points;
use nimstrata_table::Table;

use super::{Request, walk};
use crate::model::{HeldOutTest, Miss, Status};
use crate::search::effort;

/// The sampled points that all the scopes of a diagram share, and the least and the most for one scope.
const ALL_SAMPLES: u64 = 400_000;
const SAMPLE: (u64, u64) = (1_500, 12_000);
/// The sample of a box. In either kind of table, a scope of up to `LISTED` samples is listed whole.
const BOX_SAMPLE: u64 = 100_000;
const LISTED: u64 = 10;
/// The positions of a box that are compared at a time.
const CHUNK: usize = 8_192;
/// The misses that are handed on.
const MOST_MISSES: usize = 2_000;

/// One scope of one table.
pub struct Data<'a> {
    request: &'a Request<'a>,
    table: &'a Table,
    pub scope: &'a Pattern,
    /// The number of its positions.
    pub count: u64,
    /// All of them, or a sample.
    pub points: Points,
    is_listed: bool,
}

/// The result of a comparison with data.
pub struct Comparison {
    /// The smallest positions that are wrong, smallest first.
    pub misses: Vec<Miss>,
    /// What was compared, in words, and the number of its positions.
    pub data: String,
    pub points: u64,
}

impl Comparison {
    /// The few misses that a finding records.
    pub fn smallest(&self) -> Vec<Miss> {
        self.misses.iter().take(10).cloned().collect()
    }
}

fn miss(points: &Points, index: usize) -> Miss {
    let position = points.point(index).iter().map(|entry| entry.unsigned_abs()).collect();
    Miss { position, outcome: p_if(points.is_p(index)) }
}

impl<'a> Data<'a> {
    pub fn new(request: &'a Request, table: &'a Table, scope: &'a Pattern) -> Self {
        let (split, count) = (request.split, table.count_points(request.split, scope));
        let mut points = Points::new(split.moduli.len());
        let sample = match table.diagram() {
            Some(_) => (ALL_SAMPLES / super::scopes_like(split, scope)).clamp(SAMPLE.0, SAMPLE.1),
            None => BOX_SAMPLE,
        };
        let is_listed = count <= LISTED * sample;
        if is_listed {
            let _: ControlFlow<()> = table.visit_points(split, scope, |position, outcome| {
                points.push_natural(position, outcome.is_p());
                ControlFlow::Continue(())
            });
        } else {
            let sample = table.points(split, scope, sample as usize);
            sample.iter().for_each(|(position, outcome)| points.push_natural(position, outcome.is_p()));
        }
        Self { request, table, scope, count, points, is_listed }
    }

    /// Compares `formula` with every position.
    pub fn compare(&self, formula: &Formula) -> Result<Comparison, Stop> {
        self.request.budget.check()?;
        let misses = match self.table.diagram() {
            _ if self.is_listed => return Ok(self.compare_points(formula)),
            None => self.stream(formula)?,
            Some(diagram) => {
                let budget = self.request.budget.with_work(effort::WALK_WORK);
                match walk::misses((self.table, diagram), (self.request.split, self.scope), formula, &budget) {
                    Err(Stop::Work) => return Ok(self.compare_points(formula)),
                    other => other?,
                }
            }
        };
        Ok(Comparison { misses: self.smallest(misses), data: self.table.bound().to_string(), points: self.count })
    }

    /// Compares `formula` with the points in hand.
    pub fn compare_points(&self, formula: &Formula) -> Comparison {
        let misses = self.points.misses(formula).into_iter().map(|index| miss(&self.points, index)).collect();
        let data = format!("{}{}", if self.is_listed { "" } else { "a sample of " }, self.table.bound());
        Comparison { misses: self.smallest(misses), data, points: self.points.len() as u64 }
    }

    /// The points that lie outside the shallower table `inner`.
    pub fn beyond(&self, inner: &Table) -> Points {
        let (costs, reach, limit) = (inner.costs(), inner.reach(), inner.bound().limit());
        let is_beyond = |point: &[i64]| {
            let cost: u64 = point.iter().zip(&costs).map(|(&entry, cost)| entry as u64 * cost).sum();
            cost > limit || point.iter().zip(&reach).any(|(&entry, &last)| entry as u64 > last)
        };
        self.points.select((0..self.points.len()).filter(|&row| is_beyond(self.points.point(row))))
    }

    /// The status that `formula` earns by being right on `shell`, a part of this data that it never saw.
    pub fn verdict(&self, formula: &Formula, shell: &Points) -> (Status, String) {
        let Request { game, family, .. } = *self.request;
        let (variables, reach, has_domain) =
            (&game.variables(family), self.table.reach(), game.domain(family).is_some());
        // A domain may keep a variable, such as whose turn it is, far below what the table allows.
        let is_flag = |&each: &usize| {
            has_domain && reach[each] > 2 && (0..self.points.len()).all(|row| self.points.point(row)[each] <= 2)
        };
        let unbounded = &(game.token_entries()..variables.len()).filter(|each| !is_flag(each)).collect_vec();
        HeldOutTest { formula, variables, all: &self.points, shell, unbounded, natural: true }.verdict()
    }

    fn stream(&self, formula: &Formula) -> Result<Vec<Miss>, Stop> {
        let mut misses = Vec::new();
        let mut chunk = Points::new(self.points.variables());
        let mut flush = |chunk: &mut Points| {
            misses.extend(chunk.misses(formula).into_iter().map(|index| miss(chunk, index)));
            if misses.len() > 8 * MOST_MISSES {
                misses = self.smallest(std::mem::take(&mut misses));
            }
            *chunk = Points::new(chunk.variables());
            self.request.budget.check().map_or_else(ControlFlow::Break, ControlFlow::Continue)
        };
        let ending = self.table.visit_points(self.request.split, self.scope, |position, outcome| {
            chunk.push_natural(position, outcome.is_p());
            if chunk.len() < CHUNK { ControlFlow::Continue(()) } else { flush(&mut chunk) }
        });
        ending.break_value().or_else(|| flush(&mut chunk).break_value()).map_or(Ok(misses), Err)
    }

    /// Size is the number of beans, or the sum of the weights.
    fn smallest(&self, misses: Vec<Miss>) -> Vec<Miss> {
        let members = self.table.family().members();
        let is_heap_game = self.table.diagram().is_some();
        let size = |miss: &Miss| -> u64 {
            let entries = miss.position.iter().rev().zip(members.iter().rev());
            entries.map(|(entry, &heap)| entry * if is_heap_game { heap.into() } else { 1 }).sum()
        };
        let sized = misses.into_iter().map(|miss| (size(&miss), miss.position, miss.outcome));
        sized.k_smallest(MOST_MISSES).map(|(_, position, outcome)| Miss { position, outcome }).collect()
    }
}
