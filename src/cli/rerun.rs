//! `rerun`: try some subfamilies again, and say what changed.

use std::path::PathBuf;

use nimstrata::Rerun;

use super::{Exit, Failure, Limits, conclude, pronounce};

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("which").required(true).args(["failed", "parity"]))]
pub struct Args {
    /// The run folder
    #[arg(value_name = "RUN")]
    root: PathBuf,
    /// Every subfamily that is failed, unstable or pending
    #[arg(long)]
    failed: bool,
    /// These subfamilies: a digit for each variable, 1 for odd, * for either
    #[arg(long, value_name = "BITS")]
    parity: Option<String>,
    /// Use exactly the positions with at most N beans [default: deeper data than before]
    #[arg(long, value_name = "N", value_parser = super::limits::size_parser())]
    max_size: Option<u64>,
    /// A linear form that you suspect, such as 'n2 - n6 + 2 n12'. May be repeated
    #[arg(long, value_name = "FORM", allow_hyphen_values = true)]
    hint: Vec<String>,
    /// A whole description to test, and to adopt if it is no worse than the present one
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    claim: Option<String>,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self) -> Result<Exit, Failure> {
        let rerun = self.parity.into_iter().fold(Rerun::new(self.root), Rerun::within);
        let rerun = self.max_size.into_iter().fold(rerun, Rerun::max_size);
        let rerun = self.hint.into_iter().fold(rerun, Rerun::hint);
        let (run, changes) = self.claim.into_iter().fold(rerun, Rerun::claim).run(&self.limits.start()?)?;
        pronounce(&changes)?;
        conclude(&run, changes.ending())
    }
}
