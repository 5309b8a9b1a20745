//! `show`: print a run's descriptions in the formula language.

use std::path::PathBuf;

use itertools::Itertools;

use super::{Exit, Failure, print, read_run, status};
use crate::run::Discovery;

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
}

impl Args {
    pub fn run(self) -> Result<Exit, Failure> {
        let mut discovery = read_run(&self.root)?.discovery;
        if let Some(bits) = &self.parity {
            discovery = discovery.within(&discovery.split.parse_bits(bits)?);
        }
        if let Some(vertex) = self.start {
            discovery.rules()?.0.vertex(vertex)?;
        }
        print(&answer(&discovery, self.start))?;
        Ok(Exit::Success)
    }
}

/// The descriptions, grouped, for the token on `start` if that is given.
pub fn answer(discovery: &Discovery, start: Option<u64>) -> String {
    let placed = start.map(|vertex| discovery.with_token_at(vertex));
    let discovery = placed.as_ref().unwrap_or(discovery);
    let mut groups = discovery.groups().into_iter().map(|group| {
        let bits = group.findings.iter().map(|finding| discovery.split.show_bits(&finding.scope)).join(" ");
        let formula = group.formula.map(|formula| format!(", P when\n{}", formula.show(&discovery.variables)));
        format!("{bits}: {}{}", group.status, formula.unwrap_or_default())
    });
    format!("{}\n{}\n\n{}", discovery.title, status::counts(discovery), groups.join("\n\n"))
}
