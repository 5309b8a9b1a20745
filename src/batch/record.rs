//! What a batch remembers of each job, and how much of that its run folder bears out.

use std::path::Path;
use std::time::Duration;

use nimstrata_core::budget::Budget;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::task::{Settings, Task};
use super::{Plan, Summary};
use crate::import::GameFile;
use crate::model::{Events, RunError, Status};
use crate::store::{batch, disk};

/// How a job last ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    /// It began and has not ended: it is running, or its process was killed.
    Started,
    /// A limit or a signal cut it short.
    Stopped,
    /// An error or a panic ended it.
    Error,
    /// It did what its settings ask.
    Done,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    version: u32,
    /// The rules as a game file, the family and the settings. A record of other ones is out of date.
    task: (String, String, Settings),
    pub state: State,
    /// The time of all its sittings together.
    pub time: Duration,
    pub summary: Option<Summary>,
    /// Why it ended, if it left something unproved.
    pub note: String,
    /// Whether `summary` was made by this process. A saved one only tells whether the folder has lost something since.
    #[serde(skip)]
    pub is_checked: bool,
}

/// Brings the record of each job of `plan` up to date with the disk, which it does not change.
pub fn refresh(
    plan: &Plan,
    root: &Path,
    records: &mut [Option<Record>],
    budget: &Budget,
    events: Events,
) -> Result<(), RunError> {
    plan.tasks.par_iter().zip(records).try_for_each(|(task, known)| {
        let saved = batch::read_record(root, &task.name, events)?.filter(|saved: &Record| saved.task == identity(task));
        *known = saved.map(|saved| match known.take().filter(|known| known.is_checked && known.time == saved.time) {
            Some(known) => saved.borne_out_by(known.summary),
            None => match crate::store::load(&root.join(batch::run_folder(&task.name)), budget, events) {
                Err(RunError::Stopped(_)) => Record { summary: None, ..saved },
                run => saved
                    .borne_out_by(run.ok().filter(|run| task.is_subject_of(&run.discovery)).as_ref().map(Summary::of)),
            },
        });
        Ok(())
    })
}

impl Record {
    pub fn started(task: &Task, earlier: Option<Self>) -> Self {
        let (time, summary) = earlier.map(|earlier| (earlier.time, earlier.summary)).unwrap_or_default();
        let (version, state) = (batch::VERSION, State::Started);
        Self { version, task: identity(task), state, time, summary, note: String::new(), is_checked: true }
    }

    /// The record with the summary that its folder has now. A job that has lost a result is no longer done.
    fn borne_out_by(mut self, now: Option<Summary>) -> Self {
        let worth = |summary: &Summary| (summary.status, summary.proved_for != super::Reach::Nothing);
        let (was, is) = (self.summary.as_ref().map(worth), now.as_ref().map(worth));
        if self.state == State::Done && is < was {
            (self.state, self.note) = (State::Stopped, "its run folder no longer holds what was found".to_owned());
        } else if is > was {
            self.note.clear();
        }
        Self { summary: now, is_checked: true, ..self }
    }

    pub fn is_settled(&self) -> bool {
        self.state != State::Error && self.summary.as_ref().is_some_and(|summary| summary.status.is_settled())
    }

    /// The status of the job in a word: that of its least trusted subfamily, if it got as far as having one.
    pub fn verdict(&self) -> String {
        match (self.state, &self.summary) {
            (State::Error, _) => "error".to_owned(),
            (State::Started, _) => "started".to_owned(),
            _ if !self.is_checked => "unchecked".to_owned(),
            (_, Some(summary)) if summary.status != Status::Pending => summary.status.to_string(),
            _ => "stopped".to_owned(),
        }
    }
}

fn identity(task: &Task) -> (String, String, Settings) {
    // Where the plan is called from changes the path of `from`, and is no reason to start again.
    let from = task.settings.from.as_ref().map(|path| disk::file_name(path).into());
    (task.game.to_toml(), task.family.to_string(), Settings { from, ..task.settings.clone() })
}
