//! `discover`: describe a family, prove what can be proved, and write it up.

use std::path::PathBuf;

use nimstrata_core::error::{Explain, InputError};
use nimstrata_notation::game::FamilyChoice;

use super::game_args::FamilyArgs;
use super::{Exit, Failure, GameArgs, Limits, Progress, ending, print, show};
use crate::model::Job;
use crate::model::units::Shard;
use crate::search;
use crate::store::Tables;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    family: FamilyArgs,
    /// The run folder; the same command resumes it [default: runs/<game>-<family>]
    #[arg(long, value_name = "RUN")]
    out: Option<PathBuf>,
    /// Use exactly the positions with at most N beans [default: the data deepens by itself]
    #[arg(long, value_name = "N", value_parser = super::limits::size_parser())]
    max_size: Option<u64>,
    /// Build on the theorem of an earlier run of the same game
    #[arg(long, value_name = "RUN")]
    from: Option<PathBuf>,
    /// Only describe the data; attempt no proof
    #[arg(long)]
    no_prove: bool,
    /// Do the Kth of N shares of the subfamilies, K from 1. All N write into one folder
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self) -> Result<Exit, Failure> {
        let game = self.game.game()?;
        let start = self.game.vertex(&game)?;
        let (family, split) = match self.family.choice(&game)? {
            FamilyChoice::Listed(family) => (Some(family.clone()), self.family.split(&game, &family)?),
            FamilyChoice::AllHeaps if self.family.modulus.is_empty() => (None, None),
            FamilyChoice::AllHeaps => return Err(InputError::new("--modulus needs a family with a last heap").into()),
        };
        let usual = Job::new(game, family);
        let (out, prove) = (self.out.unwrap_or_else(|| usual.out.clone()), !self.no_prove);
        let job = Job { out, prove, split, max_size: self.max_size, from: self.from, shard: self.shard, ..usual };
        let (budget, progress) = (self.limits.start()?, Progress::new());
        let events = &|event| progress.show(event);
        let finished = search::discover(&job, &Tables::in_memory(), &budget, events)?;
        let report = ending::write_report(&job.out, &finished.run, job.shard.is_some(), &budget, events)?;
        drop(progress);
        print(&show::answer(&finished.run.discovery, start))?;
        ending::conclude(&finished, &job.out, &report)
    }
}
