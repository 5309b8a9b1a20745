//! The command line, one file a subcommand. Knows no mathematics.

mod failure;
mod game_args;
mod limits;
mod progress;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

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
enum Command {}

impl Command {
    fn run(self) -> Result<Exit, Failure> {
        match self {}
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
