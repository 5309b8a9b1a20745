//! A second try at some subfamilies of a run.

use std::path::PathBuf;

use super::{Budget, Run, Verdict};
use crate::discover::rerun;
use crate::model::{Ending, RunError, Status};
use crate::report::terminal;
use crate::search::Tables;

/// What `nimstrata rerun` does, with its options.
#[derive(Clone, Debug)]
#[must_use = "nothing happens until `run` is called"]
pub struct Rerun(rerun::Rerun);

impl Rerun {
    /// Will fit again, on deeper data, every subfamily of the run in `root` that is failed, unstable or pending.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self(rerun::Rerun { root: root.into(), ..Default::default() })
    }

    /// Takes the subfamilies `parity` instead, whatever their status.
    pub fn within(self, parity: impl Into<String>) -> Self {
        Self(rerun::Rerun { parity: Some(parity.into()), ..self.0 })
    }

    /// Uses exactly the positions with at most `size` beans.
    pub fn max_size(self, size: u64) -> Self {
        Self(rerun::Rerun { max_size: Some(size), ..self.0 })
    }

    /// Adds a linear form to those that are tried.
    pub fn hint(mut self, form: impl Into<String>) -> Self {
        self.0.hints.push(form.into());
        self
    }

    /// Tests a whole description, and adopts it if it is no worse than the present one.
    pub fn claim(self, formula: impl Into<String>) -> Self {
        Self(rerun::Rerun { claim: Some(formula.into()), ..self.0 })
    }

    /// Does the work, writes the reports, and says what changed.
    pub fn run(&self, budget: &Budget) -> Result<(Run, Verdict), RunError> {
        let retried = rerun::rerun(&self.0, &Tables::in_memory(), &budget.0, &budget.events())?;
        let is_refuted = retried.declined.iter().any(|change| change.after.status == Status::Failed);
        let ending = match retried.finished.ending {
            Ending::Settled if is_refuted => Ending::Unsettled,
            ending => ending,
        };
        let verdict = Verdict::new(terminal::changes(&retried), ending);
        Ok((Run::reported(&self.0.root, retried.finished.run, false, budget)?, verdict))
    }
}
