//! `verify`: run the checker again on a run's certificates, against its region files as they are now.

use std::path::PathBuf;

use nimstrata::Run;

use super::{Exit, Failure, Limits, pronounce};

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
        pronounce(&Run::verify(&self.root, &self.limits.start()?)?)
    }
}
