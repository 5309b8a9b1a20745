//! Making, resuming and reading a run folder.

use std::path::{Path, PathBuf};

use nimstrata_core::game::{Outcome, Split, p_if};
use nimstrata_notation::formula::ShowFormula;
use nimstrata_notation::game::SplitText;

use super::{Budget, Family, Game};
use crate::model::{Event, Finding, Job, RunError, Status};
use crate::report;
use crate::search::{self, Ending, Loaded};
use crate::store::Tables;

/// What `nimstrata discover` does, with its options.
#[derive(Clone, Debug)]
#[must_use = "nothing happens until `run` is called"]
pub struct Discover {
    job: Job,
}

impl Discover {
    /// Will describe and prove `family`, in the run folder `out`. A folder from the same request is resumed.
    pub fn new(game: &Game, family: &Family, out: impl Into<PathBuf>) -> Self {
        Self { job: Job { out: out.into(), ..Job::new(game.0.clone(), Some(family.0.clone())) } }
    }

    /// Uses exactly the positions with at most `size` beans, and not data that deepens by itself.
    pub fn max_size(self, size: u64) -> Self {
        Self { job: Job { max_size: Some(size), ..self.job } }
    }

    /// Builds on the theorem in the folder of an earlier run of the same game.
    pub fn building_on(self, earlier: impl Into<PathBuf>) -> Self {
        Self { job: Job { from: Some(earlier.into()), ..self.job } }
    }

    /// Only describes the data.
    pub fn without_proof(self) -> Self {
        Self { job: Job { prove: false, ..self.job } }
    }

    /// Does the work, on the current rayon thread pool. A limit in `budget` ends it early, with all progress saved.
    ///
    /// # Errors
    /// The folder is in use, holds something else or cannot be written, or `budget` ran out before it could be read.
    pub fn run(&self, budget: &Budget) -> Result<(Run, Ending), RunError> {
        self.run_with_progress(budget, |_| {})
    }

    /// Like [`Self::run`], and tells `progress` of each step.
    ///
    /// # Errors
    /// As for [`Self::run`].
    pub fn run_with_progress(
        &self,
        budget: &Budget,
        progress: impl Fn(Event) + Sync,
    ) -> Result<(Run, Ending), RunError> {
        let finished = search::discover(&self.job, &Tables::in_memory(), &budget.0, &progress)?;
        Ok((Run { root: self.job.out.clone(), loaded: finished.run }, finished.ending))
    }
}

/// What a run folder held when it was read.
#[derive(Clone, Debug)]
pub struct Run {
    root: PathBuf,
    loaded: Loaded,
}

impl Run {
    /// Reads a run folder and reruns the checker on its certificates, as `nimstrata verify` does. It writes nothing.
    ///
    /// # Errors
    /// `root` is not a run folder, or `budget` ran out.
    pub fn open(root: impl AsRef<Path>, budget: &Budget) -> Result<Self, RunError> {
        Ok(Self { root: root.as_ref().to_owned(), loaded: search::load(root.as_ref(), &budget.0, &|_| {})? })
    }

    /// The status of the least trusted subfamily.
    pub fn status(&self) -> Status {
        self.loaded.discovery.least_status()
    }

    /// The names of the entries of a position, in order.
    pub fn variables(&self) -> &[String] {
        &self.loaded.discovery.variables
    }

    /// The descriptions. Their subfamilies are disjoint, and together cover the family.
    pub fn descriptions(&self) -> impl Iterator<Item = Description<'_>> {
        let discovery = &self.loaded.discovery;
        discovery.findings.iter().map(|finding| Description {
            finding,
            split: &discovery.split,
            variables: &discovery.variables,
        })
    }

    /// What the run says about `position`, with the status of the description that says it.
    ///
    /// `None` if the position is not one of the family, or its subfamily has no description that matches the data.
    pub fn predict(&self, position: &[u64]) -> Option<(Outcome, Status)> {
        let discovery = &self.loaded.discovery;
        let vertices = discovery.subject.as_ref().and_then(|(game, _)| game.token_places());
        if position.len() != discovery.variables.len()
            || vertices.is_some_and(|vertices| position[0] >= vertices as u64)
        {
            return None;
        }
        let finding = discovery.findings.iter().find(|finding| discovery.split.contains(&finding.scope, position))?;
        let formula = finding.formula.as_ref().filter(|_| finding.status >= Status::Unstable)?;
        Some((p_if(formula.holds(position)), finding.status))
    }

    /// Writes the Markdown and HTML reports into the run folder, and gives the path of the HTML one.
    ///
    /// # Errors
    /// The folder cannot be written.
    pub fn write_reports(&self, budget: &Budget) -> Result<PathBuf, RunError> {
        let Loaded { discovery, theorem } = &self.loaded;
        report::write(&self.root, discovery, theorem.as_deref(), &Tables::in_memory(), &budget.0)
    }
}

/// What a run says about some of its subfamilies.
#[derive(Clone, Copy, Debug)]
pub struct Description<'a> {
    finding: &'a Finding,
    split: &'a Split,
    variables: &'a [String],
}

impl Description<'_> {
    /// The subfamilies, as `--parity` takes them: `01*` has an even first count, an odd second and any third.
    pub fn parity(&self) -> String {
        self.split.show_bits(&self.finding.scope)
    }

    /// How far the description can be trusted.
    pub fn status(&self) -> Status {
        self.finding.status
    }

    /// When a position is P, in the formula language. For a failed subfamily it is the best attempt, if there is one.
    pub fn formula(&self) -> Option<String> {
        self.finding.formula.as_ref().map(|formula| formula.show(self.variables))
    }
}
