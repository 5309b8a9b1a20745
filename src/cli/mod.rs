//! The command line, one file a subcommand. Knows no mathematics.

mod batch;
mod check;
mod completions;
mod discover;
mod ending;
mod export;
mod failure;
mod fit;
mod game_args;
mod grundy;
mod limits;
mod lines;
mod outcome;
mod progress;
mod prove;
mod report;
mod rerun;
mod second_opinion;
mod show;
mod slice;
mod status;
mod table;
mod target;
mod verify;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use nimstrata_core::budget::Budget;

use crate::search::{self, Loaded};
use failure::{Exit, Failure};
use game_args::GameArgs;
use limits::{Limits, STACK_BYTES};
use progress::Progress;

const EXIT_CODES: &str = "Exit codes:
  0  everything is proved or conjectured, or the claim holds
  1  something is unstable, failed, refuted or undecided
  2  bad input, or the run folder cannot be used
  3  stopped by a limit or a signal; the same command resumes";

/// Tabulates, describes and proves the winning regions of impartial combinatorial games.
#[derive(Debug, Parser)]
#[command(name = "nimstrata", version, after_help = EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Describe the P positions of a family, prove what can be proved, and write a report
    Discover(discover::Args),
    /// Count a run's subfamilies by status
    Status(status::Args),
    /// Print a run's descriptions, or draw a slice of one
    Show(show::Args),
    /// Try subfamilies again, with more data or time, a hint, or a description of your own
    Rerun(rerun::Args),
    /// Compare a run, a region file or a claim with data
    Check(check::Args),
    /// Decide a run, a region file or a claim for every position
    Prove(prove::Args),
    /// Run the checker again on a run's certificates
    Verify(verify::Args),
    /// Write a run's reports again, as Markdown and as one HTML page
    Report(report::Args),
    /// Describe your own table of labelled points, from CSV or Parquet
    Fit(fit::Args),
    /// Print a run's regions as SMT-LIB, LaTeX, JSON or Python
    Export(export::Args),
    /// Print a script with which your shell completes nimstrata's commands
    Completions(completions::Args),
    /// Say who wins positions: P if the player to move loses, and N otherwise
    Outcome(outcome::Args),
    /// Count the positions up to a size, or write them with their outcomes to CSV or Parquet
    Table(table::Args),
    /// Print the Grundy values of a heap game in normal play, and prove their period
    Grundy(grundy::Args),
    /// Run discover on every game and family of a plan, and write an index of the results
    Batch(batch::Args),
}

impl Command {
    fn run(self) -> Result<Exit, Failure> {
        match self {
            Self::Discover(args) => args.run(),
            Self::Status(args) => args.run(),
            Self::Show(args) => args.run(),
            Self::Rerun(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Prove(args) => args.run(),
            Self::Verify(args) => args.run(),
            Self::Report(args) => args.run(),
            Self::Fit(args) => args.run(),
            Self::Export(args) => args.run(),
            Self::Completions(args) => args.run(),
            Self::Outcome(args) => args.run(),
            Self::Batch(args) => args.run(),
            Self::Table(args) => args.run(),
            Self::Grundy(args) => args.run(),
        }
    }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    // Diagrams and proofs recurse once a variable or a case, which is too deep for the main thread's stack.
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| Cli::parse().command.run());
    let result = match worker {
        Ok(worker) => worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(error) => Err(Failure::other(error)),
    };
    ExitCode::from(result.unwrap_or_else(Failure::report) as u8)
}

/// Reads a run folder for a command that takes no limits, and warns of damaged files.
fn read_run(root: &Path) -> Result<Loaded, Failure> {
    limits::start_threads(None)?;
    let progress = Progress::new();
    Ok(search::load(root, &Budget::unlimited(), &|event| progress.show(event))?)
}

/// Writes a result to standard output, ending its last line. A reader that has gone away is not an error.
fn print(text: &str) -> Result<(), Failure> {
    match writeln!(io::stdout(), "{}", text.strip_suffix('\n').unwrap_or(text)) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Writes a diagnostic to standard error, if anyone is listening.
fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}
