//! `show`: print a run's descriptions in the formula language.

use std::path::PathBuf;

use nimstrata::Run;

use super::{Exit, Failure, Limits, print};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The run folder
    #[arg(value_name = "RUN")]
    root: PathBuf,
    /// Only these subfamilies: a digit for each variable, 1 for odd, * for either
    #[arg(long, value_name = "BITS")]
    parity: Option<String>,
    /// In a graph game, only the positions with the token on this vertex
    #[arg(long, value_name = "VERTEX")]
    start: Option<u64>,
    /// Draw the true outcomes over two variables, such as n2,n12 [default: the most varied pair]
    #[arg(long, value_name = "X,Y", num_args = 0..=1, default_missing_value = "")]
    slice: Option<String>,
    /// Set another count of the slice, such as n6=2 [default: those of the smallest miss, or the least ones]
    #[arg(long, value_name = "NAME=VALUE", value_delimiter = ',')]
    at: Vec<String>,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self) -> Result<Exit, Failure> {
        let budget = self.limits.start()?;
        let view = Run::open(&self.root, &budget)?.view(self.parity.as_deref(), self.start)?;
        print(&match self.slice {
            None if self.at.is_empty() => view.descriptions(),
            axes => view.slice(&axes.unwrap_or_default(), &self.at, &budget)?,
        })?;
        Ok(Exit::Success)
    }
}
