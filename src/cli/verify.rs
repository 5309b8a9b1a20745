//! `verify`: run the checker again on a run's certificates, against its region files as they are now.

use std::path::PathBuf;

use itertools::Itertools;

use super::{Exit, Failure, Limits, note, print, status};
use crate::model::Status;
use crate::search::restate::reach_in_words;
use crate::store::folder::Folder;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The run folder
    #[arg(value_name = "RUN")]
    root: PathBuf,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self) -> Result<Exit, Failure> {
        let state = Folder::open(&self.root)?.read(&self.limits.start()?)?;
        let mut discovery = state.discovery();
        state.damage.iter().for_each(|damage| note(&format!("error: {damage}")));
        for (finding, part) in discovery.findings.iter_mut().zip(&state.parts) {
            let file = state.file_of(&finding.scope).map(|path| path.display().to_string());
            finding.evidence.stopped = match (file, &part.rejection) {
                (None, _) => "No region file holds it.".to_owned(),
                (Some(file), None) => format!("No certificate covers {file}."),
                (Some(file), Some(reason)) => format!("The checker rejects its certificate for {file}: {reason}."),
            };
        }
        let is_verified = state.least_status() == Status::Proved && state.damage.is_empty();
        let accepted =
            state.theorem().map(|theorem| format!("the checker accepts the theorem on {}", reach_in_words(theorem)));
        let reductions = (!discovery.proof.reductions.is_empty())
            .then(|| "the reductions were checked when they were found, and are not checked again".to_owned());
        let verdict = if is_verified { "verified: certificates cover every position" } else { "not verified" };
        let lines =
            [discovery.title.clone()].into_iter().chain(accepted).chain(reductions).chain([status::counts(&discovery)]);
        print(&lines.chain(status::shortfalls(&discovery, Status::Proved)).chain([verdict.to_owned()]).join("\n"))?;
        Ok(if is_verified { Exit::Success } else { Exit::Unsettled })
    }
}
