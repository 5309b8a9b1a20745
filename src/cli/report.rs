//! `report`: write a run's reports again from what its folder holds now.

use std::path::PathBuf;

use nimstrata::Run;

use super::{Exit, Failure, Limits, print};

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
        let budget = self.limits.start()?;
        let run = Run::open(&self.root, &budget)?;
        let html = run.write_reports(&budget)?;
        print(&format!("{}\n{}\n{}", run.title(), html.with_extension("md").display(), html.display()))?;
        Ok(Exit::Success)
    }
}
