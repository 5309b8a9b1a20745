//! `batch`: many discoveries from one plan, with an index of the results.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use nimstrata_core::budget::Budget;

use super::{Exit, Failure, Limits, Progress, print};
use crate::batch::{self, Batch, Plan, Record, State, Task};
use crate::model::units::Shard;
use crate::store::Tables;
use crate::{report, search};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A TOML file of games and families; see docs/batch.md
    #[arg(value_name = "PLAN.toml")]
    plan: PathBuf,
    /// The folder for the runs and the index; the same command resumes it [default: runs/batch-<plan>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// List the jobs, and do and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Do every Nth job, starting with the Kth. All N write into one folder
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(mut self) -> Result<Exit, Failure> {
        let plan = Plan::read(&self.plan)?;
        let usual = format!("runs/batch-{}", self.plan.file_stem().unwrap_or_default().to_string_lossy());
        let root = &self.out.take().unwrap_or(usual.into());
        let is_own = |index: usize| self.shard.is_none_or(|shard| shard.owns(index));
        if self.dry_run {
            let records = batch::records(&plan, root, &|_| {})?;
            let own = plan.tasks.iter().zip(&records).enumerate().filter(|&(index, _)| is_own(index));
            let lines = own.map(|(index, (task, record))| describe(index, task, record.as_ref())).collect_vec();
            super::note(&format!("{} of {} jobs would go under {}", lines.len(), records.len(), root.display()));
            return print(&lines.join("\n")).map(|()| Exit::Success);
        }

        self.limits.time_limit = self.limits.time_limit.or(plan.time_limit);
        let (budget, progress) = (self.limits.start()?, Progress::new());
        let events = &|event| progress.show(event);
        // Of a job's own events only the warnings are shown, which keeps the log of a long batch to a few lines a job.
        let warnings = &|event| {
            if matches!(event, crate::model::Event::Warning(_)) {
                progress.show(event);
            }
        };
        let tables = Tables::in_memory().saving_in(root);
        let discover = &|task: &Task, folder: &Path, budget: &Budget| {
            let finished = search::discover(&task.job(folder)?, &tables, budget, warnings)?;
            report::write(folder, &finished.run.discovery, finished.run.theorem.as_deref(), &tables, budget)?;
            Ok(finished)
        };
        let write_index = &|records: &[Option<Record>]| report::write_index(root, &plan, records);
        let records = Batch { plan: &plan, root, shard: self.shard, events, discover, write_index }.run(&budget)?;
        drop(progress);

        let own = records.iter().enumerate().filter(|&(index, _)| is_own(index)).map(|(_, record)| record);
        let share = self.shard.map_or(String::new(), |shard| format!("shard {shard}, "));
        print(&format!("{share}{}\nindex: {}", report::batch_totals(own.clone()), root.join("index.md").display()))?;
        let exit = |record: &Option<Record>| match record {
            Some(record) if record.is_settled() => Exit::Success,
            Some(record) if matches!(record.state, State::Done | State::Error) => Exit::Unsettled,
            _ => Exit::Stopped,
        };
        Ok(own.map(exit).max().unwrap_or(Exit::Success))
    }
}

fn describe(index: usize, task: &Task, record: Option<&Record>) -> String {
    let Task { name, game, family, .. } = task;
    let so_far = record.map_or(String::new(), |record| format!(" ({})", record.verdict()));
    format!("{}\t{}, {} play, family {family}\t{name}{so_far}", index + 1, game.name(), game.convention())
}
