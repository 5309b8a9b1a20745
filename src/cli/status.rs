//! `status`: how far a run has got. It works while the run is going.

use std::path::PathBuf;

use nimstrata::Run;

use super::{Exit, Failure, Limits, print};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The run folder
    #[arg(value_name = "RUN")]
    root: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self) -> Result<Exit, Failure> {
        let run = Run::open(&self.root, &self.limits.start()?)?;
        print(&if self.json { run.status_json() } else { run.status_text() })?;
        Ok(Exit::Success)
    }
}
