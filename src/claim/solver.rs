//! Runs an installed SMT solver for a second opinion. Its answer never makes anything proved.

use std::fmt;
use std::io::{self, Seek, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus};
use std::str::FromStr;
use std::time::Duration;

use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::error::{Explain, InputError};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::model::RunError;

const POLL_EVERY: Duration = Duration::from_millis(10);

/// An SMT solver that is found on the `PATH`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solver {
    /// The program `z3`.
    Z3,
    /// The program `cvc5`.
    Cvc5,
}

impl Solver {
    /// Fails if the solver cannot be started.
    pub fn check_installed(self) -> Result<(), InputError> {
        Command::new(self.to_string()).arg("--version").output().map(drop).map_err(|error| self.failure(&error))
    }

    /// Whether `script` is unsatisfiable, unless the solver cannot tell. The solver is held to the limits of `budget`.
    pub(super) fn refutes(self, script: &str, budget: &Budget) -> Result<Option<bool>, RunError> {
        let mut command = Command::new(self.to_string());
        // Its own limit ends it even if this process is killed. Ours comes first otherwise.
        let seconds = budget.time_left().map(|left| left.as_secs() + 2);
        match self {
            Self::Z3 => command.args(["-smt2", "-in"]).args(seconds.map(|seconds| format!("-T:{seconds}"))),
            Self::Cvc5 => {
                command.args(["--lang", "smt2"]).args(seconds.map(|seconds| format!("--tlimit={seconds}000")))
            }
        };
        self.answer_of(command, script, budget)
    }

    fn answer_of(self, command: Command, script: &str, budget: &Budget) -> Result<Option<bool>, RunError> {
        let (status, output) = run(command, script, budget).map_err(|error| self.failure(&error))??;
        // A signal from the terminal reaches the solver too, and may end it before we notice.
        budget.check()?;
        match output.trim() {
            "unsat" => Ok(Some(true)),
            "sat" => Ok(Some(false)),
            "unknown" => Ok(None),
            // The kernel ends a process with SIGKILL when memory runs out.
            other if other.contains("out of memory") || other.contains("bad_alloc") => Err(Stop::Memory.into()),
            _ if status.signal() == Some(libc::SIGKILL) => Err(Stop::Memory.into()),
            other => Err(InputError::new(format!("{self} gave no answer ({status}); it printed: {other:.300}")).into()),
        }
    }

    fn failure(self, error: &io::Error) -> InputError {
        InputError::new(match error.kind() {
            io::ErrorKind::NotFound => format!("{self} is not installed, or not on the PATH"),
            _ => format!("{self} could not be run: {error}"),
        })
    }
}

/// How `command` ends on the input `script`, and all that it prints.
fn run(mut command: Command, script: &str, budget: &Budget) -> io::Result<Result<(ExitStatus, String), Stop>> {
    let (mut input, mut output) = (tempfile::tempfile()?, tempfile::tempfile()?);
    input.write_all(script.as_bytes()).and_then(|()| input.rewind())?;
    let mut child = command.stdin(input).stdout(output.try_clone()?).stderr(output.try_clone()?).spawn()?;
    loop {
        if let Some(status) = child.try_wait()? {
            return output.rewind().and_then(|()| io::read_to_string(output)).map(|text| Ok((status, text)));
        }
        if let Err(stop) = budget.check().and_then(|()| budget.reserve(memory_of(&child))) {
            return child.kill().and_then(|()| child.wait()).map(|_| Err(stop));
        }
        std::thread::sleep(POLL_EVERY);
    }
}

fn memory_of(child: &Child) -> u64 {
    let (mut system, pid) = (System::new(), Pid::from_u32(child.id()));
    let only_memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, only_memory);
    system.process(pid).map_or(0, sysinfo::Process::memory)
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

    fn answer_of(shell_script: &str, budget: &Budget) -> Result<Option<bool>, RunError> {
        let mut command = Command::new("sh");
        command.args(["-c", shell_script]);
        Solver::Z3.answer_of(command, "unsat\n", budget)
    }

    #[test]
    fn only_a_clean_answer_is_an_opinion() {
        let budget = Budget::unlimited();
        assert_eq!(answer_of("cat", &budget).unwrap(), Some(true));
        assert_eq!(answer_of("echo sat", &budget).unwrap(), Some(false));
        assert!(matches!(answer_of("echo '(error)' >&2; cat", &budget), Err(RunError::Input(_))));
        let missing = Solver::Cvc5.answer_of(Command::new("no-such-solver"), "", &budget).unwrap_err();
        assert_eq!(missing.to_string(), "cvc5 is not installed, or not on the PATH");
    }

    #[test]
    fn a_solver_is_ended_at_the_deadline() {
        let budget = Budget::unlimited().with_time(Duration::from_millis(20));
        assert!(matches!(answer_of("exec sleep 600", &budget), Err(RunError::Stopped(Stop::Time))));
    }

    #[test]
    fn a_solver_that_runs_out_of_memory_is_a_limit_and_no_bad_input() {
        for script in [r#"echo '(error "out of memory")'; exit 101"#, "kill -KILL $$"] {
            assert!(matches!(answer_of(script, &Budget::unlimited()), Err(RunError::Stopped(Stop::Memory))));
        }
    }
}
