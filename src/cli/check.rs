//! `check`: compare a run, a region file or a claim with data, and give the smallest counterexample.

use nimstrata::Run;

use super::target::{Target, TargetArgs};
use super::{Exit, Failure, Limits, pronounce};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: TargetArgs,
    /// Use exactly the positions with at most N beans [default: a modest amount of data]
    #[arg(long, value_name = "N", value_parser = super::limits::size_parser())]
    max_size: Option<u64>,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self) -> Result<Exit, Failure> {
        let budget = self.limits.start()?;
        pronounce(&match self.target.target()? {
            Target::Run { root, parity } => Run::check(root, parity, self.max_size, &budget)?,
            Target::Claim(claim) => claim.compare(self.max_size, &budget)?,
        })
    }
}
