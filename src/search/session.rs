//! A run that is being worked on: its state in memory, where updates are saved, and what the work may spend.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use nimstrata_core::budget::{Budget, Stop};

use super::Tables;
use crate::model::{Ending, Event, Events, Finished, ProofProgress, RunError, State, Status, Update};

/// Where a run outlives its process.
pub trait Store: Send + Sync {
    /// Keeps `updates`, which are about to be applied to `state`.
    fn save(&self, state: &State, updates: &[Update]) -> Result<(), RunError>;

    /// Shows readers what is saved, and gives it back with what other shards and the user have added.
    fn publish(&self) -> Result<State, RunError>;
}

/// A run that is being worked on.
pub struct Session<'a> {
    state: Mutex<Arc<State>>,
    store: Option<Box<dyn Store>>,
    pub tables: Tables<'a>,
    pub budget: &'a Budget,
    pub events: Events<'a>,
    /// Whether want of memory ended some step. The budget may allow later ones all the same.
    lacked_memory: AtomicBool,
    /// Whether describing has had its turn, so that another with the default effort would only repeat it.
    pub(super) has_described: AtomicBool,
}

impl<'a> Session<'a> {
    /// Work on `state`. Without a store, it all stays in memory.
    pub fn new(
        state: State,
        store: Option<Box<dyn Store>>,
        tables: &Tables,
        budget: &'a Budget,
        events: Events<'a>,
    ) -> Self {
        let (state, (lacked_memory, has_described)) = (Mutex::new(Arc::new(state)), Default::default());
        Self { state, store, tables: tables.reporting_to(events), budget, events, lacked_memory, has_described }
    }

    /// The run as it is now. Later updates do not change what this returns.
    pub fn state(&self) -> Arc<State> {
        Arc::clone(&self.lock())
    }

    /// Saves `updates`, and then applies them.
    pub fn record(&self, updates: impl IntoIterator<Item = Update>) -> Result<(), RunError> {
        let (updates, mut state) = (Vec::from_iter(updates), self.lock());
        self.store.iter().try_for_each(|store| store.save(&state, &updates))?;
        updates.into_iter().for_each(|update| Arc::make_mut(&mut state).apply(update));
        Ok(())
    }

    /// Records a change to the account of the search for a proof.
    pub fn record_progress(&self, change: impl FnOnce(&mut ProofProgress)) -> Result<(), RunError> {
        let mut progress = self.state().frame.proof.clone();
        change(&mut progress);
        self.record([Update::Progress(progress)])
    }

    /// Shows readers the run as it is, and takes in what other shards and the user have done to it.
    pub fn publish(&self) -> Result<(), RunError> {
        if let Some(state) = self.store.as_ref().map(|store| store.publish()).transpose()? {
            *self.lock() = Arc::new(state);
        }
        Ok(())
    }

    /// Publishes the run for the last time. The command has succeeded if its least status is at least `wanted`.
    pub fn finish(&self, wanted: Status) -> Result<Finished, RunError> {
        self.publish()?;
        let run = self.state().loaded();
        let ending = match self.budget.check().err().or(self.lacked_memory.load(Relaxed).then_some(Stop::Memory)) {
            _ if run.discovery.least_status() >= wanted => Ending::Settled,
            Some(stop) => Ending::Stopped(stop),
            None => Ending::Unsettled,
        };
        Ok(Finished { run, ending })
    }

    /// Lets a step end for a limit without ending the command, which still has its run to put in order.
    pub fn tolerate(&self, step: Result<(), RunError>) -> Result<(), RunError> {
        let Err(RunError::Stopped(stop)) = step else { return step };
        // Memory is a limit of the whole command, where time and work may be only the step's own share.
        self.lacked_memory.fetch_or(stop == Stop::Memory, Relaxed);
        Ok(())
    }

    /// Says what is being worked on from now on.
    pub fn announce(&self, phase: impl Into<String>) {
        (self.events)(Event::Phase(phase.into()));
    }

    fn lock(&self) -> MutexGuard<'_, Arc<State>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
