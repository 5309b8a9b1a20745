//! `fit`: describe a user's own table of labelled points.

use std::path::PathBuf;

use nimstrata::Fit;

use super::{Exit, Failure, Limits, conclude, print};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A CSV or Parquet file with a column of labels; its integer columns are the variables
    #[arg(value_name = "TABLE_FILE")]
    table: PathBuf,
    /// The column with P/N, true/false or 1/0, by name or by number from 1 [default: the only one that fits]
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,
    /// A linear form that you suspect, such as '3a - 5b'
    #[arg(long, value_name = "FORM", allow_hyphen_values = true)]
    hint: Vec<String>,
    /// The run folder [default: runs/fit-<file>]
    #[arg(long, value_name = "RUN")]
    out: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self) -> Result<Exit, Failure> {
        let fit = self.label.into_iter().fold(Fit::new(self.table), Fit::label);
        let fit = self.hint.into_iter().fold(fit, Fit::hint);
        let (run, ending) = self.out.into_iter().fold(fit, Fit::out).run(&self.limits.start()?)?;
        print(&run.view(None, None)?.summary())?;
        conclude(&run, ending)
    }
}
