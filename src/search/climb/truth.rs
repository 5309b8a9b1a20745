//! What is known for certain about the positions of a rung: its table, and beyond that the theorem below it.

use std::sync::Arc;

use itertools::Itertools;
use nimstrata_check::Theorem;
use nimstrata_core::formula::Formula;
use nimstrata_core::game::Kind;
use nimstrata_fit::learn::{Learner, Oracle};
use nimstrata_table::{GrundySequence, Table};

use super::{Climb, Fall};

pub struct Truth {
    pub table: Arc<Table>,
    /// The region of the positions that use only the first so many heaps.
    proved: Option<(Formula, usize)>,
    /// The Grundy values. As the learner's colours they make it describe each nim-sum apart: normal play is then a
    /// constant, and misère play needs only its exceptions.
    colours: Vec<u32>,
}

impl Truth {
    pub fn new(climb: &Climb, table: Arc<Table>, below: Option<&Theorem>) -> Result<Self, Fall> {
        let heaps = table.family().members();
        let proved = below.map(|below| {
            let known = heaps.iter().take_while(|heap| below.family().members().contains(heap)).count();
            (climb.game.lift(below.formula(), below.family(), table.family()), known)
        });
        let mut colours = vec![0; heaps.len()];
        if let Kind::Heap(rules) = &climb.game.kind {
            let mut values = GrundySequence::new(rules);
            colours = heaps.iter().map(|&heap| values.value(heap.into(), climb.budget)).try_collect()?;
        }
        Ok(Self { table, proved, colours })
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
