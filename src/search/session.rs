//! A command at work in a run folder.

use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;

use nimstrata_check::Theorem;
use nimstrata_core::budget::{Budget, Stop};

use crate::model::units::Shard;
use crate::model::{Discovery, Event, Events, Finding, RunError, Status};
use crate::store::Tables;
use crate::store::folder::{Entry, Folder, Lock, Part, Record, State};

/// A run folder that is locked for work and free of damaged files, with what the work may spend.
pub struct Session<'a> {
    pub folder: Folder,
    pub tables: Tables<'a>,
    pub budget: &'a Budget,
    pub events: Events<'a>,
    /// A limit that ended some step even though the budget may allow others, such as memory for a deeper table.
    cut_short: Cell<Option<Stop>>,
    _lock: Lock,
}

/// How a command left its subfamilies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// All are proved or conjectured.
    Settled,
    /// The work is done, but some are unstable or failed.
    Unsettled,
    /// A limit or a signal came first. The same command resumes.
    Stopped(Stop),
}

/// What a run folder holds, with every `proved` in it checked just now.
#[derive(Clone, Debug)]
pub struct Loaded {
    pub discovery: Discovery,
    /// The highest theorem of the run. It may cover less than the run's family.
    pub theorem: Option<Arc<Theorem>>,
}

/// A run folder as a command left it.
#[derive(Clone, Debug)]
pub struct Finished {
    pub run: Loaded,
    pub ending: Ending,
}

impl From<&State> for Loaded {
    fn from(state: &State) -> Self {
        Self { discovery: state.discovery(), theorem: state.theorem().cloned().map(Arc::new) }
    }
}

/// Reads a run folder, rechecks its certificates and warns of damaged files. It changes nothing.
pub fn load(root: &Path, budget: &Budget, events: Events) -> Result<Loaded, RunError> {
    let state = Folder::open(root)?.read(budget)?;
    state.warn_of_damage(events);
    Ok(Loaded::from(&state))
}

impl<'a> Session<'a> {
    pub fn begin(
        folder: Folder,
        shard: Option<Shard>,
        tables: &Tables,
        budget: &'a Budget,
        events: Events<'a>,
    ) -> Result<Self, RunError> {
        let lock = Lock::to_work(folder.root(), shard)?;
        if shard.is_none() {
            folder.sweep()?;
        }
        folder.repair(budget, events)?;
        let tables = tables.saving_in(folder.root()).reporting_to(events);
        Ok(Self { folder, tables, budget, events, cut_short: Cell::new(None), _lock: lock })
    }

    /// What the folder says now, with its region files up to date.
    pub fn state(&self) -> Result<State, RunError> {
        self.folder.publish()
    }

    pub fn note(&self, text: String) {
        (self.events)(Event::Note(text));
    }

    /// How the command ends, if the least status that it answers for is `least`.
    pub fn ending(&self, least: Status) -> Ending {
        match self.budget.check().err().or(self.cut_short.get()) {
            _ if least.is_settled() => Ending::Settled,
            Some(stop) => Ending::Stopped(stop),
            None => Ending::Unsettled,
        }
    }

    /// Lets a step end for a limit without ending the command, which still has its folder to put in order.
    pub fn tolerate(&self, step: Result<(), RunError>) -> Result<(), RunError> {
        match step {
            // Memory is a limit of the whole command, where time and work may be only the step's own share.
            Err(RunError::Stopped(Stop::Memory)) => self.cut_short.set(Some(Stop::Memory)),
            Err(RunError::Stopped(_)) => {}
            other => other?,
        }
        Ok(())
    }
}

/// The journal entry for a new finding about `part`: one about the user's edit, if the part is one.
pub fn entry_about(part: &Part, finding: &Finding, frame: &Discovery) -> Entry {
    let record = Record::new(finding, &frame.variables);
    if part.edited_in.is_some() { Entry::Edit(record) } else { Entry::Finding(record) }
}
