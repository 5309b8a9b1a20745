//! Runs an installed SMT solver for a second opinion. Its answer never makes anything proved.

use std::fmt;
use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::str::FromStr;
use std::time::Duration;

use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::error::{Explain, InputError};

const POLL_EVERY: Duration = Duration::from_millis(5);

/// An SMT solver that is found on the `PATH`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solver {
    Z3,
    Cvc5,
}

/// What a solver says of a script from [`smt2_proof`](super::smt2_proof).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opinion {
    /// `unsat`: no position breaks the induction step.
    Holds,
    /// `sat`: some position does.
    Fails,
    Unknown,
}

/// Why a solver gave no opinion.
#[derive(Debug, thiserror::Error)]
pub enum SolverError {
    #[error("{0} is not installed, or not on the PATH")]
    Missing(Solver),
    #[error("{0} could not be run: {1}")]
    Io(Solver, io::Error),
    #[error("{0} gave no answer; it printed: {1:.300}")]
    NoAnswer(Solver, String),
    #[error(transparent)]
    Stopped(#[from] Stop),
}

impl Solver {
    /// Gives `script` to the solver, and ends it if the budget runs out.
    pub fn ask(self, script: &str, budget: &Budget) -> Result<Opinion, SolverError> {
        let mut command = Command::new(self.to_string());
        match self {
            Self::Z3 => command.args(["-smt2", "-in"]),
            Self::Cvc5 => command.args(["--lang", "smt2"]),
        };
        if let (Self::Z3, Some(bytes)) = (self, budget.memory_left()) {
            command.arg(format!("-memory:{}", (bytes >> 20).max(1)));
        }
        self.run(command, script, budget)
    }

    fn run(self, mut command: Command, script: &str, budget: &Budget) -> Result<Opinion, SolverError> {
        let failed = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => SolverError::Missing(self),
            _ => SolverError::Io(self, error),
        };
        let (mut output, writer) = io::pipe().map_err(failed)?;
        command.stdin(Stdio::piped()).stdout(writer.try_clone().map_err(failed)?).stderr(writer);
        let mut child = command.spawn().map_err(failed)?;
        // The command holds the writing end, and the output would never close.
        drop(command);
        let (input, script) = (child.stdin.take(), script.to_owned());
        // A solver that stops reading says why in its output, so a failed write adds nothing.
        std::thread::spawn(move || input.map(|mut input| input.write_all(script.as_bytes())));
        let reader = std::thread::spawn(move || {
            let mut bytes = Vec::new();
            output.read_to_end(&mut bytes).map(|_| String::from_utf8_lossy(&bytes).trim().to_owned())
        });
        wait(&mut child, budget).map_err(failed)??;
        match reader.join().unwrap_or_else(|_| Ok(String::new())).map_err(failed)?.as_str() {
            "unsat" => Ok(Opinion::Holds),
            "sat" => Ok(Opinion::Fails),
            "unknown" => Ok(Opinion::Unknown),
            other => Err(SolverError::NoAnswer(self, other.to_owned())),
        }
    }
}

fn wait(child: &mut Child, budget: &Budget) -> io::Result<Result<(), Stop>> {
    while child.try_wait()?.is_none() {
        if let Err(stop) = budget.check() {
            child.kill()?;
            return child.wait().map(|_| Err(stop));
        }
        std::thread::sleep(POLL_EVERY);
    }
    Ok(Ok(()))
}

impl fmt::Display for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Z3 => "z3",
            Self::Cvc5 => "cvc5",
        })
    }
}

impl FromStr for Solver {
    type Err = InputError;

    fn from_str(name: &str) -> Result<Self, InputError> {
        let known = [Self::Z3, Self::Cvc5].into_iter().find(|solver| solver.to_string().eq_ignore_ascii_case(name));
        known.ok_or_else(|| InputError::new(format!("`{name}` is not a known solver; use z3 or cvc5")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer_of(shell_script: &str, budget: &Budget) -> Result<Opinion, SolverError> {
        let mut command = Command::new("sh");
        command.args(["-c", shell_script]);
        Solver::Z3.run(command, "unsat\n", budget)
    }

    #[test]
    fn only_a_clean_answer_is_an_opinion() {
        let budget = Budget::unlimited();
        assert_eq!(answer_of("cat", &budget).unwrap(), Opinion::Holds);
        assert_eq!(answer_of("echo sat", &budget).unwrap(), Opinion::Fails);
        assert!(matches!(answer_of("echo '(error)' >&2; cat", &budget), Err(SolverError::NoAnswer(..))));
        let missing = Solver::Cvc5.run(Command::new("no-such-solver"), "", &budget);
        assert!(matches!(missing, Err(SolverError::Missing(Solver::Cvc5))));
    }

    #[test]
    fn a_solver_is_ended_at_the_deadline() {
        let budget = Budget::unlimited().with_time(Duration::from_millis(20));
        assert!(matches!(answer_of("exec sleep 600", &budget), Err(SolverError::Stopped(Stop::Time))));
    }
}
