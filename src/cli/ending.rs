//! How a command that worked in a run folder ends: the report, what to do next, and the exit code.

use std::path::{Path, PathBuf};

use nimstrata_core::budget::Budget;

use super::{Exit, Failure, note, print};
use crate::model::{Event, Events, Status};
use crate::report;
use crate::search::{self, Ending, Finished, Loaded};
use crate::store::Tables;
use crate::store::folder::Lock;

impl From<Ending> for Exit {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Settled => Self::Success,
            Ending::Unsettled => Self::Unsettled,
            Ending::Stopped(_) => Self::Stopped,
        }
    }
}

/// Writes the run's reports. A shard reads the folder again first, so that the last report written is the latest.
pub fn write_report(
    root: &Path,
    run: &Loaded,
    is_shard: bool,
    budget: &Budget,
    events: Events,
) -> Result<PathBuf, Failure> {
    let _lock = Lock::to_report(root)?;
    let latest = is_shard.then(|| search::load(root, budget, &|_| {}).ok()).flatten();
    let Loaded { discovery, theorem } = latest.as_ref().unwrap_or(run);
    events(Event::Phase("writing the report".to_owned()));
    Ok(report::write(root, discovery, theorem.as_deref(), &Tables::in_memory(), budget)?)
}

/// Prints where the results are and what to do next.
pub fn conclude(finished: &Finished, root: &Path, report: &Path) -> Result<Exit, Failure> {
    print(&format!("\nRegions: {}\nReport:  {}", root.join("regions").display(), report.display()))?;
    let has_rules = finished.run.discovery.subject.is_some();
    let is_stuck = |status| matches!(status, Status::Failed | Status::Unstable);
    match finished.ending {
        Ending::Stopped(stop) => note(&format!("stopped: {stop}; the same command resumes")),
        Ending::Unsettled
            if has_rules && finished.run.discovery.findings.iter().any(|finding| is_stuck(finding.status)) =>
        {
            note(&format!(
                "next: read the report, or try deeper data with `{}`",
                report::command("rerun", root, &["--failed"])
            ));
        }
        _ => {}
    }
    Ok(finished.ending.into())
}
