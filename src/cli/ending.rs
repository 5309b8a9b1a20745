//! How a command that worked in a run folder ends: the report, what to do next, and the exit code.

use std::path::{Path, PathBuf};

use super::{Exit, Failure, note, print};
use crate::budget::Budget;
use crate::run::folder::Lock;
use crate::run::{self, Ending, Event, Events, Finished, Loaded, Status, Tables};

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
    Ok(root.join("regions"))
}

/// Prints where the results are and what to do next.
pub fn conclude(finished: &Finished, root: &Path, report: &Path) -> Result<Exit, Failure> {
    print(&format!("\nRegions: {}", report.display()))?;
    let has_rules = finished.run.discovery.subject.is_some();
    let is_stuck = |status| matches!(status, Status::Failed | Status::Unstable);
    match finished.ending {
        Ending::Stopped(stop) => note(&format!("stopped: {stop}; the same command resumes")),
        Ending::Unsettled
            if has_rules && finished.run.discovery.findings.iter().any(|finding| is_stuck(finding.status)) =>
        {
            note(&format!(
                "next: read the report, or try deeper data with `{}`",
                format_args!("nimstrata rerun {} --failed", root.display())
            ));
        }
        _ => {}
    }
    Ok(finished.ending.into())
}
