//! A run's descriptions as plain text.

use std::path::PathBuf;

use nimstrata_core::error::{Explain, InputError};

use super::Budget;
use crate::model::Loaded;
use crate::report::{exhibits, terminal};
use crate::search::Tables;

/// Some or all of a run, to be read in a terminal. [`Run::view`](super::Run::view) makes one.
#[derive(Clone, Debug)]
pub struct View {
    pub(super) root: PathBuf,
    pub(super) run: Loaded,
    pub(super) token: Option<u64>,
}

impl View {
    /// What `discover` ends with: the descriptions that fit on a few screens, and what is proved.
    pub fn summary(&self) -> String {
        terminal::answer(&self.run)
    }

    /// What `show` prints: every description in full, in the formula language.
    pub fn descriptions(&self) -> String {
        terminal::descriptions(&self.run)
    }

    /// Draws true outcomes over the two variables `axes`, such as `n2,n12`, or over the most varied pair if that is
    /// empty. `at` sets other variables, as `n6=2` does.
    pub fn slice(&self, axes: &str, at: &[String], budget: &Budget) -> Result<String, InputError> {
        let (through, axes) = terminal::place_of_slice(&self.run.discovery, axes, at, self.token)?;
        let sample = exhibits::sample(&self.root, &self.run.discovery, usize::MAX, &Tables::in_memory(), &budget.0);
        let sample = sample.ok_or_else(|| InputError::new("this run has no table at hand to draw a slice of"))?;
        Ok(terminal::slice(&self.run.discovery, &sample, &through, axes))
    }
}
