//! A strategy finds a theorem. Each is one file here, and one line of the schedule.

mod account;
mod as_described;
mod closed_diagram;
mod few_variables;
mod fit_then_repair;
mod heap_sizes;
mod known;
mod leap;
mod learning;
mod on_orbits;
mod periodic_heaps;
#[cfg(test)]
mod tests;
mod twin_heaps;

use std::sync::Arc;

use nimstrata_check::{Rejection, Theorem};
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::Formula;
use nimstrata_core::game::{Family, Game};
use nimstrata_prove::{Prover, Undecided, Verdict};
use nimstrata_table::{Bound, Table, TableError};

use super::deepen::Request;
use super::{Assignment, Effort, IfWrong, Session, Task, effort};
use crate::model::{Discovery, Event, Finding, Proof, RunError, State, Status, Topic, Update};
pub use as_described::AsDescribed;
pub use closed_diagram::ClosedDiagram;
pub use few_variables::FewVariables;
pub use fit_then_repair::FitThenRepair;
pub use heap_sizes::HeapSizes;
pub use leap::Leap;
pub use learning::{Learning, conjecture};
pub use on_orbits::{OnOrbits, conjecture_on_orbits};
pub use periodic_heaps::PeriodicHeaps;
pub use twin_heaps::TwinHeaps;

/// A way to find a theorem. Nothing that it does is trusted: only the checker makes a [`Proof`].
pub trait Strategy: Sync {
    /// A theorem that reaches further into the goal than what is proved, or `None` if this way does not apply.
    fn attempt(&self, problem: &Problem) -> Result<Option<Found>, GaveUp>;
}

/// What a strategy is given.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub game: &'a Game,
    /// The family that needs a theorem. No move leaves it.
    pub goal: &'a Family,
    /// Whether the theorem must cover all heap sizes, and `goal` only says how far to look for their period.
    pub all_heaps: bool,
    pub proved: Option<&'a Theorem>,
    /// Use only the positions with at most this many beans.
    pub max_size: Option<u64>,
    pub effort: Effort,
    pub budget: &'a Budget,
    pub(super) assignment: Assignment<'a>,
    pub(super) session: &'a Session<'a>,
}

/// A theorem, and how many regions were tried on the way to it.
pub struct Found {
    pub proof: Proof,
    pub rounds: u32,
}

/// Why a strategy has no theorem.
#[derive(Debug, thiserror::Error)]
pub enum GaveUp {
    /// What was tried and went wrong, as a clause.
    #[error("{0}")]
    Unsolved(String),
    /// The same, from a strategy that has searched all that the later ones and plain fitting could find.
    #[error("{0}")]
    Conclusively(String),
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// The run cannot go on at all.
    #[error(transparent)]
    Failed(RunError),
}

impl GaveUp {
    /// The limit that ends the whole turn, whose budget is `budget`, and not just this strategy.
    pub(super) fn limit(&self, budget: &Budget) -> Option<Stop> {
        budget.check().err().or(matches!(self, Self::Stopped(Stop::Memory)).then_some(Stop::Memory))
    }
}

impl<'a> Problem<'a> {
    pub(super) fn new(session: &'a Session, state: &'a State, goal: &'a Family, assignment: Assignment<'a>) -> Self {
        let Request { game, max_size, effort, budget, .. } = assignment.request;
        let (all_heaps, proved) = (matches!(state.topic, Topic::AllHeaps { .. }), state.theorem());
        Self { game, goal, all_heaps, proved, max_size, effort, budget, assignment, session }
    }

    /// The budget for one step: `work`, unless the turn is timed.
    pub fn allowance(&self, work: u64) -> Budget {
        self.effort.allowance(self.budget, work)
    }

    /// A table from the run's cache.
    pub fn table(&self, family: &Family, bound: Bound) -> Result<Arc<Table>, GaveUp> {
        self.table_within(family, bound, &self.allowance(effort::RUNG_TABLE_WORK))
    }

    fn table_within(&self, family: &Family, bound: Bound, budget: &Budget) -> Result<Arc<Table>, GaveUp> {
        Ok(self.session.tables.get(self.game, family, bound, budget)?)
    }

    /// Says what is being worked on from now on.
    pub fn announce(&self, phase: impl Into<String>) {
        self.session.announce(phase);
    }

    /// Makes `finding`, which is about all of the goal, the run's description, if that is its family and it is no worse.
    pub fn describe(&self, finding: Finding) -> Result<(), RunError> {
        let is_better = self.session.state().discovery().least_status() <= finding.status;
        let finding = Finding { scope: self.assignment.request.split.whole(), ..finding };
        self.session.record((is_better && self.may_describe()).then_some(Update::Finding(finding)))
    }

    /// Makes the region of `proof` the run's description at once, since a saved certificate does not keep its wording.
    pub fn describe_by(&self, proof: Proof, rounds: u32) -> Result<Found, RunError> {
        let (scope, region) = (self.assignment.request.split.whole(), proof.theorem.formula().clone());
        self.describe(Finding { status: Status::Proved, ..Finding::pending(&scope, Some(region), String::new()) })?;
        Ok(Found { proof, rounds })
    }

    /// Whether the goal is the run's own family.
    fn is_about_the_run(&self) -> bool {
        !self.all_heaps && self.assignment.request.family == self.goal
    }

    fn may_describe(&self) -> bool {
        self.is_about_the_run() && self.assignment.if_wrong == IfWrong::Replace
    }

    /// Puts `region` to the prover and the checker. The inner error lists positions that break the induction step.
    pub fn prove(
        &self,
        prover: &Prover,
        region: &Formula,
        budget: &Budget,
    ) -> Result<Result<Proof, Vec<Vec<u64>>>, GaveUp> {
        match prover.attempt(region, budget) {
            Verdict::Proved(certificate) => Ok(Ok(Proof::check(self.game, certificate, &budget.with_work(u64::MAX))?)),
            Verdict::Refuted(positions) => Ok(Err(positions)),
            Verdict::Undecided(reason) => Err(reason.into()),
        }
    }

    /// Like [`Self::prove`], for a region that is only a short cut, so that its failure is no reason to give up.
    fn try_proving(&self, prover: &Prover, region: &Formula) -> Result<Option<Found>, GaveUp> {
        match self.confirm(prover, region, &self.allowance(effort::SHORT_CUT_WORK)) {
            Ok(Some(proof)) => Ok(Some(Found { proof, rounds: 1 })),
            _ => Ok(self.budget.check().map(|()| None)?),
        }
    }

    /// The proof of a region that is likely to be right, unless it is wrong. Where it can, it skips the prover.
    fn confirm(&self, prover: &Prover, region: &Formula, budget: &Budget) -> Result<Option<Proof>, GaveUp> {
        let check = |certificate| Proof::check(self.game, certificate, &budget.paying_for_checks());
        match prover.presume(region, budget).map(check) {
            None | Some(Err(Rejection::TooLarge)) => Ok(self.prove(prover, region, budget)?.ok()),
            Some(Err(Rejection::OpenCase)) => Ok(None),
            Some(checked) => Ok(Some(checked?)),
        }
    }

    /// The run's own descriptions, if its family is the goal. They are fitted first, if that is still to be done.
    fn descriptions(&self) -> Result<Option<Discovery>, GaveUp> {
        let turn =
            Assignment { request: Request { effort: Effort::default(), ..self.assignment.request }, ..self.assignment };
        if self.is_about_the_run() && self.session.wants(Task::Describe, turn, Effort::default()) {
            self.session.describe_family(turn)?;
        }
        Ok(self.is_about_the_run().then(|| self.session.state().discovery()))
    }

    /// How many of the goal's smallest heaps are proved.
    fn heaps_proved(&self) -> usize {
        let is_proved = |heap: &&u32| self.proved.is_some_and(|theorem| theorem.family().members().contains(heap));
        self.goal.members().iter().take_while(is_proved).count()
    }

    /// Shows how far a climb to a last heap has come, once it is under way.
    pub(super) fn count_heaps(&self) {
        let (done, total) = (self.heaps_proved() as u64, self.goal.members().len() as u64);
        if self.game.is_heap_game() && !self.all_heaps && done > 0 {
            (self.session.events)(Event::Count { done, total });
        }
    }

    /// The `count` smallest heaps of the goal. No move leaves them.
    fn smallest_heaps(&self, count: usize) -> Family {
        Family::new(self.goal.members()[..count].iter().copied())
    }

    /// In a heap game, the heaps that are proved and one more, if the goal has one.
    pub(super) fn next_heaps(&self) -> Option<Family> {
        let count = self.heaps_proved() + 1;
        (self.game.is_heap_game() && count <= self.goal.members().len()).then(|| self.smallest_heaps(count))
    }
}

impl From<RunError> for GaveUp {
    fn from(error: RunError) -> Self {
        if let RunError::Stopped(stop) = error { stop.into() } else { Self::Failed(error) }
    }
}

impl From<TableError> for GaveUp {
    fn from(error: TableError) -> Self {
        if let TableError::Stopped(stop) = error { stop.into() } else { Self::Unsolved(error.to_string()) }
    }
}

impl From<Undecided> for GaveUp {
    fn from(error: Undecided) -> Self {
        let Undecided::Stopped(stop) = error else {
            return Self::Unsolved(format!("the prover could not decide the region ({error})"));
        };
        stop.into()
    }
}

impl From<Rejection> for GaveUp {
    fn from(error: Rejection) -> Self {
        let Rejection::Stopped(stop) = error else {
            return Self::Unsolved(format!("the checker rejected the certificate ({error})"));
        };
        stop.into()
    }
}
