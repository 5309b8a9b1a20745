//! `export`: print a run's regions for another program.

use std::path::PathBuf;

use nimstrata::{Format, Run};

use super::{Exit, Failure, Limits, print};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The run folder
    #[arg(value_name = "RUN")]
    root: PathBuf,
    /// The language to print
    #[arg(long, ignore_case = true)]
    format: Language,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Language {
    /// SMT-LIB definitions, the last being is_p
    Smt2,
    /// The definitions and the induction query, which a solver answers unsat
    Smt2Proof,
    /// A document for pdflatex
    Latex,
    /// Each description as text and as a list of nodes
    Json,
    /// A function is_p, for Sage or a notebook
    Python,
}

impl Args {
    pub fn run(self) -> Result<Exit, Failure> {
        let budget = self.limits.start()?;
        let format = match self.format {
            Language::Smt2 => Format::Smt2,
            Language::Smt2Proof => Format::Smt2Proof,
            Language::Latex => Format::Latex,
            Language::Json => Format::Json,
            Language::Python => Format::Python,
        };
        print(&Run::open(&self.root, &budget)?.export(format, &budget)?).map(|()| Exit::Success)
    }
}
