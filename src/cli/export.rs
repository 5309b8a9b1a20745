//! `export`: print a run's regions for another program.

use std::path::PathBuf;

use super::{Exit, Failure, note, print, read_run, status};
use crate::report::export;
use crate::search::Loaded;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The run folder
    #[arg(value_name = "RUN")]
    root: PathBuf,
    /// The language to print
    #[arg(long, ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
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
        let Loaded { discovery, theorem } = read_run(&self.root)?;
        print(&match self.format {
            Format::Smt2 => export::smt2(&discovery),
            Format::Smt2Proof => export::smt2_proof(&discovery, theorem.as_deref())?,
            Format::Latex => export::latex(&discovery),
            Format::Json => export::json(&discovery),
            Format::Python => export::python(&discovery),
        })?;
        if !discovery.least_status().is_settled() {
            note(&format!("warning: not all of this is proved or conjectured ({})", status::counts(&discovery)));
        }
        Ok(Exit::Success)
    }
}
