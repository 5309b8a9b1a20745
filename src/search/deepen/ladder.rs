//! The tables of a run, each a quarter deeper than the last, and how far it is worth climbing.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use nimstrata_core::budget::{Budget, Stop};
use nimstrata_table::{Bound, Table};

use super::{DeepenError, Request};
use crate::store::Tables;

/// The work for a table that some description is waiting for, and for one that would only confirm them.
const NEEDED_WORK: u64 = 400_000_000;
const SPARE_WORK: u64 = 15_000_000;

/// A heap game is first fitted this deep.
pub const FIRST_DEPTH: u64 = 15;
/// A shell that is predicted at a small depth means little, so a heap game is tested at least this deep.
const SURE_DEPTH: u64 = 24;
/// Any other game is tested on at least this many positions, or this deep.
const SURE_POSITIONS: u64 = 100_000;
const SURE_SIDE: u64 = 300;

/// Which positions some data holds.
#[derive(Clone, Debug)]
pub struct Extent {
    pub bound: Bound,
    costs: Vec<u64>,
    pub reach: Vec<u64>,
}

impl Extent {
    pub fn of(table: &Table) -> Self {
        Self { bound: table.bound(), costs: table.costs(), reach: table.reach() }
    }

    pub fn holds(&self, position: &[i64]) -> bool {
        let cost: u64 = position.iter().zip(&self.costs).map(|(&entry, cost)| entry as u64 * cost).sum();
        cost <= self.bound.limit() && position.iter().zip(&self.reach).all(|(&entry, &last)| entry as u64 <= last)
    }
}

/// Gives out the tables of a request in order of depth.
pub struct Ladder<'a> {
    request: &'a Request<'a>,
    tables: &'a Tables<'a>,
    budget: &'a Budget,
    ready: VecDeque<Arc<Table>>,
    /// Every table made so far, shallowest first.
    made: Vec<Arc<Table>>,
    pub time: Duration,
}

impl<'a> Ladder<'a> {
    /// Makes the first tables. Those that are too thin to learn from are passed over, unless no better can be had.
    pub fn new(request: &'a Request<'a>, tables: &'a Tables<'a>, budget: &'a Budget) -> Result<Self, DeepenError> {
        let mut ladder =
            Self { request, tables, budget, ready: VecDeque::new(), made: Vec::new(), time: Duration::ZERO };
        if let Some(size) = request.max_size {
            // The larger table comes first, so that one past a limit is refused at once.
            for size in [size, size - size.div_ceil(5)] {
                ladder.make(Bound::Size(size), budget)?;
            }
            ladder.made.reverse();
            ladder.ready.extend(ladder.made.iter().cloned());
            return Ok(ladder);
        }
        let mut kept = 1;
        while ladder.made.last().is_none_or(|table| ladder.is_thin(table)) {
            if ladder.climb(true)?.is_none() {
                kept = 2;
                break;
            }
        }
        ladder.ready.extend(ladder.made[ladder.made.len().saturating_sub(kept)..].iter().cloned());
        Ok(ladder)
    }

    /// The next table, if it is `needed` or makes the statuses surer, and can be afforded.
    pub fn next(&mut self, needed: bool) -> Result<Option<Arc<Table>>, DeepenError> {
        if let Some(table) = self.ready.pop_front() {
            return Ok(Some(table));
        }
        let Some(last) = self.made.last().filter(|_| self.request.max_size.is_none()) else { return Ok(None) };
        let earlier = self.request.earlier.iter().filter_map(|finding| finding.evidence.depths);
        let reached = earlier.map(|depths| depths.checked).filter(|bound| matches!(bound, Bound::Depth(_))).max();
        let is_behind =
            |reached| if self.request.effort > 0 { last.bound() <= reached } else { last.bound() < reached };
        let needed = needed || reached.is_some_and(is_behind);
        if !needed && self.is_sure(last) || self.is_last(last) {
            return Ok(None);
        }
        match self.climb(needed) {
            Err(DeepenError::Stopped(Stop::Memory)) if !needed => Ok(None),
            other => other,
        }
    }

    /// The table of `bound`, if it is on this ladder.
    pub fn table(&self, bound: Bound) -> Option<&Table> {
        self.made.iter().map(Arc::as_ref).find(|table| table.bound() == bound)
    }

    fn climb(&mut self, needed: bool) -> Result<Option<Arc<Table>>, DeepenError> {
        let depth = match self.made.last() {
            None => 1,
            // An exact table may list positions past its depth, and the next must reach a quarter further still.
            Some(last) if last.is_exact() => widest(last) + widest(last).div_ceil(4) + 1,
            Some(last) => last.bound().limit() + last.bound().limit().div_ceil(4),
        };
        if let Some(exact) = self.made.last().and_then(|last| last.exact_at(depth)) {
            self.made.push(Arc::new(exact));
            return Ok(self.made.last().cloned());
        }
        let work = match (needed, self.budget.time_left()) {
            (true, Some(_)) => u64::MAX,
            (true, None) => NEEDED_WORK << (2 * self.request.effort.min(8)),
            (false, _) => SPARE_WORK,
        };
        match self.make(Bound::Depth(depth), &self.budget.with_work(work)) {
            Err(DeepenError::Stopped(Stop::Work)) => Ok(None),
            other => other.map(Some),
        }
    }

    fn make(&mut self, bound: Bound, budget: &Budget) -> Result<Arc<Table>, DeepenError> {
        let started = Instant::now();
        let table = self.tables.get(self.request.game, self.request.family, bound, budget);
        self.time += started.elapsed();
        table.inspect(|table| self.made.push(Arc::clone(table)))
    }

    fn positions(&self, table: &Table) -> u64 {
        table.count_points(self.request.split, &self.request.split.whole())
    }

    fn is_thin(&self, table: &Table) -> bool {
        match table.diagram() {
            Some(_) if table.is_exact() => table.bound().limit() < 8 || table.bound().limit() < widest(table),
            Some(_) => table.bound().limit() < FIRST_DEPTH,
            None => table.bound().limit() < 3 || self.positions(table) < 500 && table.bound().limit() < SURE_SIDE / 4,
        }
    }

    fn is_sure(&self, table: &Table) -> bool {
        match table.diagram() {
            Some(_) if table.is_exact() => {
                self.positions(table) >= SURE_POSITIONS || table.bound().limit() >= SURE_DEPTH
            }
            Some(_) => table.bound().limit() >= SURE_DEPTH,
            None => self.positions(table) >= SURE_POSITIONS || table.bound().limit() >= SURE_SIDE,
        }
    }

    /// Whether deeper data would be too much to go through, or past the limit of a table.
    fn is_last(&self, table: &Table) -> bool {
        let scale = 1 << (self.request.effort.min(6) + if self.budget.time_left().is_some() { 2 } else { 0 });
        let depth = table.bound().limit();
        2 * widest(table).max(depth) > Bound::LARGEST
            || match table.diagram() {
                Some(_) => depth > 4 * SURE_DEPTH * scale,
                None => depth > SURE_SIDE * scale || self.positions(table) > 40 * SURE_POSITIONS * scale * scale,
            }
    }
}

fn widest(table: &Table) -> u64 {
    table.reach().into_iter().max().unwrap_or(0)
}
