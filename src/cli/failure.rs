//! Exit codes, and the errors that end a command.

use std::io;

use nimstrata::{Ending, InputError, RunError};

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// Everything is proved or conjectured, or the claim holds.
    Success = 0,
    /// Done, but something is unstable, failed, refuted or undecided.
    Unsettled = 1,
    /// Bad input, or the run folder cannot be used.
    BadInput = 2,
    /// Stopped by a limit or a signal.
    Stopped = 3,
}

impl From<Ending> for Exit {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Settled => Self::Success,
            Ending::Stopped(_) => Self::Stopped,
            _ => Self::Unsettled,
        }
    }
}

/// Why a command has no result.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Run(#[from] RunError),
    /// Arguments that do not go together, and what would work.
    #[error("{0}\nhelp: {1}")]
    Usage(&'static str, &'static str),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Self::Run(error.into())
    }
}

impl Failure {
    /// Draws the error on standard error, and gives the exit code for it.
    pub fn report(self) -> Exit {
        let (text, exit) = match self {
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => return Exit::Success,
            Self::Run(RunError::Input(error)) => (nimstrata::explain(&error), Exit::BadInput),
            Self::Run(RunError::Stopped(stop)) => (format!("stopped: {stop}"), Exit::Stopped),
            other => (format!("error: {other}"), Exit::BadInput),
        };
        super::note(&text);
        exit
    }
}
