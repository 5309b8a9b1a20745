//! Work that other threads can do ahead of the solver.
//!
//! Slices must be solved in order. But as soon as part of a slice is known, the moves of every larger heap can be
//! undone on that part, and that is most of the work. Other threads do so, and the solver finds their results in the
//! caches. They only ever fill caches, so the diagram does not depend on them.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::space::Space;
use super::steps::StepId;
use super::store::Set;
use super::worker::Worker;

#[derive(Default)]
pub struct Agenda {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// The steps to undo, by the level whose moves they are.
    jobs: BTreeMap<usize, VecDeque<(StepId, Set)>>,
    closed: bool,
}

impl Agenda {
    /// Calls `solve`, with the space's other threads working ahead of it.
    ///
    /// They are not from rayon's pool: waiting for those can start another task, which may wait for this table.
    pub fn beside<R>(&self, space: &Space<'_>, solve: impl FnOnce(Option<&Self>) -> R) -> R {
        self.lock().closed = false;
        std::thread::scope(|scope| {
            let _dismissal = Dismissal { agenda: self, space };
            let start = |_: &usize| std::thread::Builder::new().spawn_scoped(scope, || self.work_ahead(space)).is_ok();
            let started = (0..space.other_threads()).take_while(start).count();
            solve((started > 0).then_some(self))
        })
    }

    pub fn add(&self, jobs: impl Iterator<Item = (usize, StepId, Set)>) {
        let mut state = self.lock();
        for (level, step, set) in jobs {
            state.jobs.entry(level).or_default().push_back((step, set));
        }
        self.changed.notify_all();
    }

    /// Drops the jobs of `level`, which the solver has reached.
    pub fn cancel(&self, level: usize) {
        self.lock().jobs.remove(&level);
    }

    /// Every set that a job names.
    pub fn sets(&mut self) -> impl Iterator<Item = &mut Set> {
        let state = self.state.get_mut().unwrap_or_else(PoisonError::into_inner);
        state.jobs.values_mut().flatten().map(|(_, set)| set)
    }

    fn work_ahead(&self, space: &Space<'_>) {
        let mut worker = Worker::new(space);
        // Whatever halts this thread will halt the solver too, if it matters.
        while self.next().is_some_and(|(step, set)| worker.undo(step, set).is_ok()) {}
    }

    /// A job of the highest level, which the solver will want last.
    fn next(&self) -> Option<(StepId, Set)> {
        let idle = |state: &mut State| state.jobs.is_empty() && !state.closed;
        let mut state = self.changed.wait_while(self.lock(), idle).ok().filter(|state| !state.closed)?;
        let mut highest = state.jobs.last_entry()?;
        let job = highest.get_mut().pop_front();
        if highest.get().is_empty() {
            highest.remove();
        }
        job
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Ends the other threads when it is dropped, so also when the solver panics.
struct Dismissal<'a> {
    agenda: &'a Agenda,
    space: &'a Space<'a>,
}

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.space.close();
        self.agenda.lock().closed = true;
        self.agenda.changed.notify_all();
    }
}
