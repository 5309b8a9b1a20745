//! The command line, one file a subcommand. Knows no mathematics.

use std::process::ExitCode;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    ExitCode::from(2)
}
