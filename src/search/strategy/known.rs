//! What is known for certain about the positions of some heaps: their table, and beyond it the theorem below them.

use std::sync::Arc;

use itertools::Itertools;
use nimstrata_check::Theorem;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::game::{Family, Kind};
use nimstrata_fit::learn::{KnownRegion, Labeller, Learner, Oracle};
use nimstrata_table::{Bound, GrundySequence, Lookup, Table};

use super::{GaveUp, Problem};

/// The first table has this depth, and [`STEP_FOR_COST`] more for each doubling of what its dearest heap costs.
const FIRST_DEPTH: u64 = 16;
const STEP_FOR_COST: u64 = 4;
/// What a table takes to make, for each byte that it holds. A budget would not say, since a table may be cached.
const WORK_PER_BYTE: u64 = 4;
/// A jump to a deeper table multiplies the depth by so much. Less is not worth a new start, and more is hard to price.
const LEAST_JUMP: f64 = 1.5;
const LONGEST_JUMP: f64 = 2.0;

pub struct KnownOutcomes {
    pub table: Arc<Table>,
    /// All of the table, ready for look-ups.
    whole: Option<Lookup>,
    /// The power of the depth with which the table's size has grown, if that is known.
    growth: Option<f64>,
    proved: Option<KnownRegion>,
    /// The Grundy values. As the learner's colours they make it describe each nim-sum apart: normal play is then a
    /// constant, and misère play needs only its exceptions.
    colours: Vec<u32>,
}

impl Problem<'_> {
    /// A table that costs next to nothing.
    pub(super) fn shallow_table(&self, family: &Family) -> Result<Arc<Table>, GaveUp> {
        self.table(family, self.max_size.map_or(Bound::Depth(FIRST_DEPTH / 2), Bound::Size))
    }
}

impl KnownOutcomes {
    pub fn new(problem: &Problem, table: Arc<Table>, below: Option<&Theorem>) -> Result<Self, GaveUp> {
        let heaps = table.family().members();
        let proved = below.map(|below| {
            let known = heaps.iter().take_while(|heap| below.family().members().contains(heap)).count();
            KnownRegion::new(problem.game.lift(below.formula(), below.family(), table.family()), known)
        });
        let mut colours = vec![0; heaps.len()];
        if let Kind::Heap(rules) = &problem.game.kind {
            let mut values = GrundySequence::new(rules);
            colours = heaps.iter().map(|&heap| values.value(heap.into(), problem.budget)).try_collect()?;
        }
        Ok(Self { whole: whole(&table, problem.budget)?, table, growth: None, proved, colours })
    }

    /// What learning `family` starts from: a first table, which `budget` pays for, and all that is proved.
    pub fn at_first(problem: &Problem, family: &Family, budget: &Budget) -> Result<Self, GaveUp> {
        let shallow = problem.shallow_table(family)?;
        let dearest = shallow.costs().into_iter().max().unwrap_or(0);
        let depth = Bound::Depth(FIRST_DEPTH + STEP_FOR_COST * u64::from(dearest.next_power_of_two().ilog2()));
        let table = problem.table_within(family, problem.max_size.map_or(depth, Bound::Size), budget)?;
        Ok(Self { growth: growth(&shallow, &table), ..Self::new(problem, table, problem.proved)? })
    }

    /// Makes the table a quarter deeper, for `learner` to learn more from.
    pub fn deepen(&mut self, problem: &Problem, learner: &mut Learner, budget: &Budget) -> Result<(), GaveUp> {
        let depth = self.table.bound().limit();
        self.deepen_to(depth + depth.div_ceil(4), problem, budget).map(|()| learner.deepen())
    }

    pub fn deepen_to(&mut self, depth: u64, problem: &Problem, budget: &Budget) -> Result<(), GaveUp> {
        let table = problem.table_within(self.table.family(), Bound::Depth(depth), budget)?;
        self.growth = growth(&self.table, &table);
        (self.whole, self.table) = (whole(&table, problem.budget)?, table);
        Ok(())
    }

    /// The depth of the table that `work` would pay for, if that is worth a jump.
    pub fn depth_for(&self, work: u64) -> Option<u64> {
        let (Bound::Depth(depth), Some(growth)) = (self.table.bound(), self.growth) else { return None };
        let times = (work as f64 / (WORK_PER_BYTE * self.table.bytes_held()) as f64).powf(growth.recip());
        (times >= LEAST_JUMP).then(|| (depth as f64 * times.min(LONGEST_JUMP)) as u64)
    }

    /// Whether `position` is P, if that is known.
    pub fn is_p(&self, position: &[u64]) -> Option<bool> {
        self.whole.as_ref().and_then(|whole| whole.is_p(position)).or_else(|| self.proved.as_ref()?.label(position))
    }

    /// Lets `ask` use all this as an oracle.
    pub fn consult<T>(&self, ask: impl FnOnce(&Oracle) -> T) -> T {
        let (label, costs) = (|position: &[u64]| self.is_p(position), self.table.costs());
        let sections = |base: &[u64], free: &[usize], budget: &Budget| -> Result<Labeller, Stop> {
            Ok(match self.table.lookup(base, free, budget)? {
                Some(lookup) => Box::new(move |amounts| lookup.is_p(amounts)),
                None => Box::new(|_| None),
            })
        };
        let depth = self.table.bound().limit();
        ask(&Oracle { label: &label, sections: Some(&sections), costs: &costs, depth, colours: &self.colours })
    }

    /// A learner that starts from the theorem below.
    pub fn learner(&self) -> Learner {
        self.consult(|oracle| match &self.proved {
            Some(region) => Learner::above(region, oracle),
            None => Learner::new(&[], 0, oracle),
        })
    }
}

/// The power of the depth that explains how much larger the `later` table is. Two tables of one bound show none.
fn growth(earlier: &Table, later: &Table) -> Option<f64> {
    let log_ratio = |measure: fn(&Table) -> u64| (measure(later) as f64 / measure(earlier) as f64).ln();
    let power = log_ratio(Table::bytes_held) / log_ratio(|table| table.bound().limit());
    power.is_finite().then_some(power.max(1.0))
}

/// All of `table`, as one section.
fn whole(table: &Table, budget: &Budget) -> Result<Option<Lookup>, Stop> {
    let variables = table.family().members().len();
    table.lookup(&vec![0; variables], &(0..variables).collect_vec(), budget)
}
