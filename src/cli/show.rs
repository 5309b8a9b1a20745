//! `show`: print a run's descriptions in the formula language.

use std::path::PathBuf;

use nimstrata_notation::game::{PositionText, SplitText};

use super::slice::SliceArgs;
use super::{Exit, Failure, print, read_run};
use crate::model::Discovery;
use crate::report;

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
    #[command(flatten)]
    slice: SliceArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit, Failure> {
        let mut discovery = read_run(&self.root)?.discovery;
        if let Some(bits) = &self.parity {
            discovery = discovery.within(&discovery.split.parse_bits(bits)?);
        }
        if let Some(vertex) = self.start {
            discovery.rules()?.0.vertex(vertex)?;
            discovery = discovery.with_token_at(vertex);
        }
        match self.slice.draw(&self.root, &discovery, self.start)? {
            Some(picture) => print(&picture)?,
            None => print(&report::descriptions(&discovery))?,
        }
        Ok(Exit::Success)
    }
}

/// What a command prints when it has found descriptions, for the token on `start` if that is given.
pub fn answer(discovery: &Discovery, start: Option<u64>) -> String {
    start.map_or_else(|| report::answer(discovery), |vertex| report::answer(&discovery.with_token_at(vertex)))
}
