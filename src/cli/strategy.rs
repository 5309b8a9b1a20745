//! `strategy`: a winning move for every N position of a proved run.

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
        pronounce(&Run::strategy(&self.root, &self.limits.start()?)?)
    }
}
