//! Proves a heap game's region heap by heap. Each rung is a theorem about all heaps of the closure up to some size.
//!
//! As far as the table closes, its diagram is the region (`exact`). Beyond that, a new heap is like an old one
//! (`twin`), or its rung is learned from a bounded table and repaired by the prover's counterexamples (`rung`). A rung
//! depends only on the theorem below it, so a climb that is resumed goes on exactly as an undisturbed one.

mod all_heaps;
mod beyond;
mod conjecture;
mod exact;
mod reductions;
mod rung;
#[cfg(test)]
mod tests;
mod truth;
mod twin;

use std::sync::Arc;
use std::time::Instant;

use nimstrata_check::{Certificate, Rejection, Theorem};
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::Formula;
use nimstrata_core::game::{Family, Game};
use nimstrata_fit::learn::LearnError;
use nimstrata_notation::formula::Outlined;
use nimstrata_prove::{Prover, Undecided, Verdict};
use nimstrata_table::{Bound, Table, TableError};

use crate::model::{Event, Events, Proof, ProofProgress, RunError, Rung};
use crate::store::Tables;
pub use conjecture::conjecture;

/// The work that one rung may take when there is no time limit, apart from its tables.
const RUNG_WORK: u64 = 20_000_000;
/// The work that one table may take when there is no time limit.
const TABLE_WORK: u64 = 30_000_000;
/// The largest heap that a climb over all heap sizes goes to in search of a period.
const HIGHEST_HEAP: u32 = 256;

/// What to prove, and with what.
pub struct Climb<'a> {
    pub game: &'a Game,
    /// A family that is closed under moves, or `None` for all heap sizes.
    pub closure: Option<&'a Family>,
    /// Use only the positions with at most this many beans.
    pub max_size: Option<u64>,
    /// A theorem to build on.
    pub start: Option<Proof>,
    pub tables: &'a Tables<'a>,
    pub budget: &'a Budget,
    pub events: Events<'a>,
    /// Saves a rung as soon as it is proved.
    pub on_rung: &'a dyn Fn(&Proof, &Rung) -> Result<(), RunError>,
}

/// Where a climb ended.
#[derive(Default)]
pub struct Summit {
    pub top: Option<Proof>,
    /// Whether `top` covers all that was asked for.
    pub complete: bool,
    /// The new rungs, and the reductions that follow from `top`.
    pub progress: ProofProgress,
    /// The limit that ended the climb, if one did.
    pub stop: Option<Stop>,
}

/// Why a rung was not proved.
#[derive(Debug, thiserror::Error)]
enum Fall {
    #[error(transparent)]
    Stopped(#[from] Stop),
    #[error("{0}")]
    Table(String),
    #[error("{0}")]
    Unlearned(LearnError),
    #[error("the prover could not decide the region ({0})")]
    Undecided(Undecided),
    #[error("the checker rejected the certificate ({0})")]
    Rejected(Rejection),
    #[error("the region that matches all positions of {0} is wrong beyond them")]
    TooShallow(Bound),
    #[error("the region kept changing as the data grew")]
    KeptChanging,
}

impl From<TableError> for Fall {
    fn from(error: TableError) -> Self {
        match error {
            TableError::Stopped(stop) => Self::Stopped(stop),
            other => Self::Table(other.to_string()),
        }
    }
}

impl From<LearnError> for Fall {
    fn from(error: LearnError) -> Self {
        match error {
            LearnError::Stopped(stop) => Self::Stopped(stop),
            other => Self::Unlearned(other),
        }
    }
}

impl From<Undecided> for Fall {
    fn from(error: Undecided) -> Self {
        match error {
            Undecided::Stopped(stop) => Self::Stopped(stop),
            other => Self::Undecided(other),
        }
    }
}

impl From<Rejection> for Fall {
    fn from(error: Rejection) -> Self {
        match error {
            Rejection::Stopped(stop) => Self::Stopped(stop),
            other => Self::Rejected(other),
        }
    }
}

/// Climbs until the closure is proved or a rung fails.
///
/// # Errors
/// A rung could not be saved.
pub fn climb(climb: &Climb) -> Result<Summit, RunError> {
    let goal = climb.closure.cloned().unwrap_or_else(|| Family::new(1..=HIGHEST_HEAP));
    let mut summit = Summit { top: climb.start.clone(), ..Summit::default() };
    while !climb.is_complete(summit.top.as_ref()) {
        let started = Instant::now();
        let below = summit.top.as_ref().map(|top| &top.theorem);
        let proved = below.map_or(0, |below| {
            goal.members().iter().take_while(|heap| below.family().members().contains(heap)).count()
        });
        let Some(&next) = goal.members().get(proved) else {
            summit.progress.stopped = Some(format!("no period was found among the heaps up to {HIGHEST_HEAP}"));
            break;
        };
        match climb.next_rung(&goal, proved, below) {
            Ok((proof, rounds)) => {
                let (heap, atoms) = (proof.theorem.family().largest(), proof.theorem.formula().atom_count());
                let rung =
                    Rung { heap, periodic: proof.theorem.periodic().is_some(), atoms, rounds, time: started.elapsed() };
                (climb.on_rung)(&proof, &rung)?;
                let reach = proof
                    .theorem
                    .periodic()
                    .map_or(proof.theorem.family().heaps_in_words(), |_| "all heaps".to_owned());
                (climb.events)(Event::Note(format!("proved {reach} in {atoms} atoms")));
                summit.progress.rungs.push(rung);
                summit.top = Some(proof);
            }
            Err(fall) => {
                summit.progress.stopped = Some(format!("at heap {next}, {fall}"));
                summit.stop = if let Fall::Stopped(stop) = fall { Some(stop) } else { None };
                break;
            }
        }
    }
    summit.complete = climb.is_complete(summit.top.as_ref());
    if let Some(top) = &summit.top {
        summit.progress.heaps = top.theorem.family().members().to_vec();
        summit.progress.reductions = reductions::find(&top.theorem, &climb.allowance(RUNG_WORK));
    }
    Ok(summit)
}

impl Climb<'_> {
    fn is_complete(&self, top: Option<&Proof>) -> bool {
        top.is_some_and(|top| {
            self.closure.map_or(top.theorem.periodic().is_some(), |closure| top.theorem.covers(closure))
        })
    }

    /// A theorem that goes beyond the first `proved` heaps of `goal`, and the number of regions that were tried.
    fn next_rung(&self, goal: &Family, proved: usize, below: Option<&Theorem>) -> Result<(Proof, u32), Fall> {
        if let (None, Some(below)) = (self.closure, below)
            && let Some(proof) = self.complete_by_period(below.family(), below.formula())?
        {
            return Ok((proof, 1));
        }
        // A table that closes has no true inequalities, and neither has any part of it.
        if self.max_size.is_none()
            && below.is_none_or(|below| below.formula().opposing_forms().is_empty())
            && let Some(proof) = self.exact_rung(goal, proved)?
        {
            return Ok((proof, 1));
        }
        let family = prefix(goal, proved + 1);
        if let Some(below) = below
            && let Some(proof) = self.twin_rung(&family, below)?
        {
            return Ok((proof, 1));
        }
        self.learned_rung(&family, below)
    }

    /// The budget for one step: a fixed amount of work, unless there is a time limit.
    fn allowance(&self, work: u64) -> Budget {
        self.budget.with_work(if self.budget.time_left().is_some() { u64::MAX } else { work })
    }

    fn table(&self, family: &Family, bound: Bound) -> Result<Arc<Table>, Fall> {
        Ok(self.tables.get(self.game, family, bound, &self.allowance(TABLE_WORK))?)
    }

    /// Tries a region that is only a short cut, so that failure is no reason to stop.
    fn try_proving(&self, prover: &Prover, region: &Formula) -> Result<Option<Proof>, Fall> {
        match prover.attempt(region, &self.allowance(RUNG_WORK)) {
            Verdict::Proved(certificate) => self.checked(certificate).map(Some),
            _ => Ok(self.budget.check().map(|()| None)?),
        }
    }

    fn checked(&self, certificate: Certificate) -> Result<Proof, Fall> {
        Ok(Proof::check(self.game, certificate, &self.budget.with_work(u64::MAX))?)
    }
}

/// The `length` smallest heaps of `family`. They are closed under moves if `family` is.
fn prefix(family: &Family, length: usize) -> Family {
    Family::new(family.members()[..length].iter().copied())
}
