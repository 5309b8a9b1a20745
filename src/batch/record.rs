//! What a batch remembers of each job, in a file of its own so that shards never write the same one.

use std::path::{Path, PathBuf};
use std::time::Duration;

use nimstrata_core::error::{Explain, InputError};
use nimstrata_notation::game::FamilyChoice;
use serde::{Deserialize, Serialize};

use super::task::{Settings, Task};
use crate::import::GameFile;
use crate::model::{Event, Events, RunError, Status};
use crate::search::Loaded;
use crate::store::disk;

const VERSION: u32 = 1;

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
}

/// What the index says of a discovery.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// That of the least trusted subfamily.
    pub status: Status,
    /// The number of subfamilies with each status, from proved to pending, in decimal.
    pub counts: [String; 5],
    pub atoms: u64,
    pub proved_for: Reach,
    /// Whether the proved or conjectured descriptions, or else the highest theorem, compare some variables with others.
    pub inequalities: Option<bool>,
}

/// How far a game is proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reach {
    Nothing,
    /// The heaps up to this one that play in the family can reach.
    Heap(u32),
    AllHeaps,
    /// The whole family of a vector or graph game.
    Family,
}

impl Summary {
    pub fn of(Loaded { discovery, theorem }: &Loaded) -> Self {
        let (tally, status) = (discovery.tally(), discovery.least_status());
        let proved_for = match theorem {
            None => Reach::Nothing,
            Some(theorem) if theorem.periodic().is_some() => Reach::AllHeaps,
            Some(theorem) if theorem.game().default_family().is_some() => Reach::Family,
            Some(theorem) => Reach::Heap(theorem.family().largest()),
        };
        let settled = discovery.findings.iter().filter(|finding| finding.status.is_settled());
        let proved = theorem.iter().map(|theorem| theorem.formula());
        let formulas = settled.flat_map(|finding| &finding.formula).collect::<Vec<_>>();
        let formulas = if formulas.is_empty() { proved.collect() } else { formulas };
        let inequalities = formulas.into_iter().map(|formula| !formula.opposing_forms().is_empty()).max();
        let counts = Status::ALL.map(|status| tally.of(status).to_string());
        Self { status, counts, atoms: discovery.atoms(), proved_for, inequalities }
    }

    /// Whether more time could add nothing.
    pub fn is_complete(&self, task: &Task) -> bool {
        match task.family {
            _ if !task.settings.prove => self.status.is_settled(),
            FamilyChoice::AllHeaps => self.proved_for == Reach::AllHeaps,
            FamilyChoice::Listed(_) => self.status == Status::Proved,
        }
    }
}

impl Record {
    pub fn started(task: &Task, earlier: Option<Self>) -> Self {
        let (time, summary) = earlier.map(|earlier| (earlier.time, earlier.summary)).unwrap_or_default();
        Self { version: VERSION, task: identity(task), state: State::Started, time, summary, note: String::new() }
    }

    pub fn is_settled(&self) -> bool {
        self.state != State::Error && self.summary.as_ref().is_some_and(|summary| summary.status.is_settled())
    }

    /// The status of the job in a word: that of its least trusted subfamily, if it got as far as having one.
    pub fn verdict(&self) -> String {
        match (self.state, &self.summary) {
            (State::Error, _) => "error".to_owned(),
            (State::Started, _) => "started".to_owned(),
            (_, Some(summary)) if summary.status != Status::Pending => summary.status.to_string(),
            _ => "stopped".to_owned(),
        }
    }

    /// The record of `task`, unless there is none that is intact and up to date.
    pub fn load(root: &Path, task: &Task, events: Events) -> Result<Option<Self>, RunError> {
        let path = path_of(root, task);
        let Some(bytes) = disk::read_if_present(&path)? else { return Ok(None) };
        let version =
            serde_json::from_slice::<serde_json::Value>(&bytes).ok().and_then(|json| json["version"].as_u64());
        if version.is_some_and(|version| version > VERSION.into()) {
            let error =
                InputError::new(format!("a newer nimstrata wrote this batch; this one reads version {VERSION}"));
            return Err(error.in_file(path.display()).with_help("upgrade nimstrata").into());
        }
        match serde_json::from_slice::<Self>(&bytes) {
            Ok(record) => Ok((record.task == identity(task)).then_some(record)),
            Err(error) => {
                events(Event::Warning(format!(
                    "{} is damaged ({error}); its job is not counted as done",
                    path.display()
                )));
                Ok(None)
            }
        }
    }

    pub fn save(&self, root: &Path, task: &Task) -> Result<(), RunError> {
        let path = path_of(root, task);
        let json = serde_json::to_vec_pretty(self).map_err(|error| RunError::disk("write", &path)(error.into()))?;
        disk::write_atomically(&path, &json)
    }
}

fn identity(task: &Task) -> (String, String, Settings) {
    // Where the plan is called from changes the path of `from`, and is no reason to start again.
    let from = task.settings.from.as_ref().map(|path| disk::file_name(path).into());
    (task.game.to_toml(), task.family.to_string(), Settings { from, ..task.settings.clone() })
}

fn path_of(root: &Path, task: &Task) -> PathBuf {
    root.join("results").join(format!("{}.json", task.name))
}
