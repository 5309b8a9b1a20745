//! What is known for certain about the positions of some heaps: their table, and beyond it the theorem below them.

use std::sync::Arc;

use itertools::Itertools;
use nimstrata_check::Theorem;
use nimstrata_core::formula::Formula;
use nimstrata_core::game::{Family, Kind};
use nimstrata_fit::learn::{Learner, Oracle};
use nimstrata_table::{Bound, GrundySequence, Table};

use super::{GaveUp, Problem};

/// The first table has this depth, and [`STEP_FOR_COST`] more for each unit that its dearest heap costs beyond 1.
const FIRST_DEPTH: u64 = 16;
const STEP_FOR_COST: u64 = 4;

pub struct KnownOutcomes {
    pub table: Arc<Table>,
    /// The region of the positions that use only the first so many heaps.
    proved: Option<(Formula, usize)>,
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
            (problem.game.lift(below.formula(), below.family(), table.family()), known)
        });
        let mut colours = vec![0; heaps.len()];
        if let Kind::Heap(rules) = &problem.game.kind {
            let mut values = GrundySequence::new(rules);
            colours = heaps.iter().map(|&heap| values.value(heap.into(), problem.budget)).try_collect()?;
        }
        Ok(Self { table, proved, colours })
    }

    /// What learning `family` starts from: a first table, and all that is proved.
    pub fn at_first(problem: &Problem, family: &Family) -> Result<Self, GaveUp> {
        let dearest = problem.shallow_table(family)?.costs().into_iter().max().unwrap_or(0);
        let depth = Bound::Depth(FIRST_DEPTH + STEP_FOR_COST * dearest.saturating_sub(1));
        Self::new(problem, problem.table(family, problem.max_size.map_or(depth, Bound::Size))?, problem.proved)
    }

    /// Makes the table a quarter deeper, for `learner` to learn more from.
    pub fn deepen(&mut self, problem: &Problem, learner: &mut Learner) -> Result<(), GaveUp> {
        let depth = self.table.bound().limit();
        self.table = problem.table(self.table.family(), Bound::Depth(depth + depth.div_ceil(4)))?;
        learner.deepen();
        Ok(())
    }

    /// Whether `position` is P, if that is known.
    pub fn is_p(&self, position: &[u64]) -> Option<bool> {
        self.table.outcome(position).map(|outcome| outcome.is_p()).or_else(|| {
            let (region, known) = self.proved.as_ref()?;
            position[*known..].iter().all(|&count| count == 0).then(|| region.holds(position))
        })
    }

    /// Lets `ask` use all this as an oracle.
    pub fn consult<T>(&self, ask: impl FnOnce(&Oracle) -> T) -> T {
        let (label, costs) = (|position: &[u64]| self.is_p(position), self.table.costs());
        ask(&Oracle { label: &label, costs: &costs, depth: self.table.bound().limit(), colours: &self.colours })
    }

    /// A learner that starts from the forms of the theorem below.
    pub fn learner(&self) -> Learner {
        let (forms, known) =
            self.proved.as_ref().map_or((Vec::new(), 0), |(region, known)| (region.opposing_forms(), *known));
        self.consult(|oracle| Learner::new(&forms, known, oracle))
    }
}
