//! `table`: the outcomes of all positions up to a size, counted or written out.

use std::path::PathBuf;

use nimstrata::Tabulate;

use super::{Exit, Failure, GameArgs, Limits, print};

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("result").args(["counts", "out"]).required(true).multiple(true))]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The heap sizes that may occur: 2.6.10 or 1..8 [default: every heap size, heap or edge]
    #[arg(long, value_name = "F", allow_hyphen_values = true)]
    family: Option<String>,
    /// Cover the positions with at most this many beans
    #[arg(long, value_name = "N", value_parser = super::limits::size_parser())]
    max_size: u64,
    /// Print the numbers of positions and of P-positions of each size, as CSV
    #[arg(long)]
    counts: bool,
    /// Write a row for each position to this .csv or .parquet file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Refuse to write more rows than this
    #[arg(long, value_name = "ROWS", default_value_t = 100_000_000, requires = "out")]
    max_rows: u64,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self) -> Result<Exit, Failure> {
        let (budget, (game, start)) = (self.limits.start()?, self.game.load()?);
        let table = Tabulate::new(&game, self.family.as_deref(), self.max_size)?.counts(self.counts);
        let table = start.into_iter().try_fold(table, Tabulate::token_at)?;
        let table = self.out.into_iter().fold(table, |table, file| table.rows(file, self.max_rows));
        table.run(&budget)?.map(|counts| print(&counts)).transpose()?;
        Ok(Exit::Success)
    }
}
