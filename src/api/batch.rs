//! Many discoveries from one plan.

use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;
use nimstrata_core::error::InputError;

use super::{Budget, Verdict};
use crate::batch::{self, Plan, Record, Task};
use crate::model::units::Shard;
use crate::model::{Ending, Event, RunError};
use crate::search::Tables;
use crate::{report, store};

/// What `nimstrata batch` does, with its options.
#[derive(Clone, Debug)]
#[must_use = "nothing happens until `run` is called"]
pub struct Batch {
    plan: Plan,
    root: PathBuf,
    shard: Option<Shard>,
}

impl Batch {
    /// Reads a plan, whose results will go to `runs/batch-<plan>`.
    pub fn read(plan: impl AsRef<Path>) -> Result<Self, InputError> {
        let root = format!("runs/batch-{}", plan.as_ref().file_stem().unwrap_or_default().to_string_lossy());
        Ok(Self { plan: Plan::read(plan.as_ref())?, root: root.into(), shard: None })
    }

    /// Keeps the runs and the index in this folder.
    pub fn out(self, folder: impl Into<PathBuf>) -> Self {
        Self { root: folder.into(), ..self }
    }

    /// Does one share of the jobs, beside other processes in the same folder.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// The plan's limit for the whole batch. It holds when the budget sets none.
    pub fn time_limit(&self) -> Option<Duration> {
        self.plan.time_limit
    }

    /// A line for each job, with its status so far. It writes nothing.
    pub fn list(&self, budget: &Budget) -> Result<String, RunError> {
        self.plan.remarks.tell(&budget.events());
        let mut records = vec![None; self.plan.tasks.len()];
        batch::refresh(&self.plan, &self.root, &mut records, &budget.0, &|_| {})?;
        let lines = self.own(&records).map(|(index, record)| {
            let Task { name, game, family, .. } = &self.plan.tasks[index];
            let so_far = record.as_ref().map_or(String::new(), |record| format!(" ({})", record.verdict()));
            format!("{}\t{}, {} play, family {family}\t{name}{so_far}", index + 1, game.name, game.convention)
        });
        let (lines, root) = (lines.collect_vec(), self.root.display());
        budget.events()(Event::Note(format!("{} of {} jobs would go under {root}", lines.len(), records.len())));
        Ok(lines.join("\n"))
    }

    /// Does the jobs that are not done, and writes the index. It goes on past a job that fails.
    pub fn run(&self, budget: &Budget) -> Result<Verdict, RunError> {
        let (Self { plan, root, shard }, events) = (self, &budget.events());
        plan.remarks.tell(events);
        let budget = plan
            .time_limit
            .filter(|_| budget.0.time_left().is_none())
            .map(|time| budget.0.with_time(time))
            .unwrap_or(budget.0.clone());
        // Of a job's own events only the warnings are shown, which keeps the log of a long batch to a few lines a job.
        let warnings = &|event| matches!(event, Event::Warning(_)).then(|| events(event)).unwrap_or(());
        let tables = Tables::in_memory().saving_in(root);
        let discover = &|task: &Task, folder: &Path, budget: &_| {
            let finished = crate::discover::discover(&task.job(folder)?, &tables, budget, warnings)?;
            store::reports::save(folder, || report::pages(folder, &finished.run, &tables, budget))?;
            Ok(finished)
        };
        let index = &|records: &[Option<Record>]| report::index(plan, records);
        let records = batch::Queue { plan, root, shard: *shard, events, discover, index }.run(&budget)?;
        let own = self.own(&records).map(|(_, record)| record);
        let share = shard.map_or(String::new(), |shard| format!("shard {shard}, "));
        let text = format!("{share}{}\nindex: {}", report::batch_totals(own.clone()), root.join("index.md").display());
        Ok(match (plan.remarks.refused.len(), batch::ending(own, &budget)) {
            (0, ending) => Verdict::new(text, ending),
            (refused, ending) => {
                let ending = if ending == Ending::Settled { Ending::Unsettled } else { ending };
                Verdict::new(format!("game files refused: {refused}\n{text}"), ending)
            }
        })
    }

    fn own<'a, T>(&'a self, jobs: &'a [T]) -> impl Iterator<Item = (usize, &'a T)> + Clone {
        jobs.iter().enumerate().filter(|&(index, _)| self.shard.is_none_or(|shard| shard.owns(index)))
    }
}
