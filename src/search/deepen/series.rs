//! The tables of a run, each a quarter deeper than the last, and how far it is worth going.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use nimstrata_core::budget::{Budget, Stop};
use nimstrata_table::{Bound, Table, TableError};

use super::Request;
use crate::search::effort;

/// A heap game is first fitted this deep.
pub const FIRST_DEPTH: u64 = 15;
/// A shell that is predicted at a small depth means little, so a heap game is tested at least this deep.
const SURE_DEPTH: u64 = 24;
/// Any other game is tested on at least this many positions, or this deep.
const SURE_POSITIONS: u64 = 100_000;
const SURE_SIDE: u64 = 300;

/// Gives out the tables of a request in order of depth.
pub struct TableSeries<'a> {
    request: &'a Request<'a>,
    ready: VecDeque<Arc<Table>>,
    /// Every table made so far, shallowest first.
    made: Vec<Arc<Table>>,
    pub time: Duration,
}

impl<'a> TableSeries<'a> {
    /// Makes the first tables. Those that are too thin to learn from are passed over, unless no better can be had.
    pub fn new(request: &'a Request<'a>) -> Result<Self, TableError> {
        let mut series = Self { request, ready: VecDeque::new(), made: Vec::new(), time: Duration::ZERO };
        if let Some(size) = request.max_size {
            // The larger table comes first, so that one past a limit is refused at once.
            for size in [size, size - size.div_ceil(5)] {
                series.make(Bound::Size(size), request.budget)?;
            }
            series.made.reverse();
            series.ready.extend(series.made.iter().cloned());
            return Ok(series);
        }
        let mut kept = 1;
        while series.made.last().is_none_or(|table| series.is_thin(table)) {
            if series.deepen(true)?.is_none() {
                kept = 2;
                break;
            }
        }
        series.ready.extend(series.made[series.made.len().saturating_sub(kept)..].iter().cloned());
        Ok(series)
    }

    /// The next table, if it is `needed` or makes the statuses surer, and can be afforded.
    pub fn next(&mut self, needed: bool) -> Result<Option<Arc<Table>>, TableError> {
        if let Some(table) = self.ready.pop_front() {
            return Ok(Some(table));
        }
        let Some(last) = self.made.last().filter(|_| self.request.max_size.is_none()) else { return Ok(None) };
        let earlier = self.request.earlier.iter().filter_map(|finding| finding.evidence.depths);
        let reached = earlier.map(|depths| depths.checked).filter(|bound| matches!(bound, Bound::Depth(_))).max();
        let is_behind =
            |reached| if self.request.effort.reruns > 0 { last.bound() <= reached } else { last.bound() < reached };
        let needed = needed || reached.is_some_and(is_behind);
        if !needed && self.is_sure(last) || self.is_last(last) {
            return Ok(None);
        }
        match self.deepen(needed) {
            Err(TableError::Stopped(Stop::Memory)) if !needed => Ok(None),
            other => other,
        }
    }

    /// The table of `bound`, if it is one of these.
    pub fn table(&self, bound: Bound) -> Option<&Table> {
        self.made.iter().map(Arc::as_ref).find(|table| table.bound() == bound)
    }

    fn deepen(&mut self, needed: bool) -> Result<Option<Arc<Table>>, TableError> {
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
        let work = match (needed, self.request.effort.is_timed) {
            (true, true) => u64::MAX,
            (true, false) => effort::NEEDED_TABLE_WORK << (2 * self.request.effort.reruns.min(8)),
            (false, _) => effort::SPARE_TABLE_WORK,
        };
        match self.make(Bound::Depth(depth), &self.request.budget.with_work(work)) {
            Err(TableError::Stopped(Stop::Work)) => Ok(None),
            other => other.map(Some),
        }
    }

    fn make(&mut self, bound: Bound, budget: &Budget) -> Result<Arc<Table>, TableError> {
        let started = Instant::now();
        let table = self.request.tables.get(self.request.game, self.request.family, bound, budget);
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
        let scale = 1 << (self.request.effort.reruns.min(6) + if self.request.effort.is_timed { 2 } else { 0 });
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
