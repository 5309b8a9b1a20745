//! The limits that a caller sets on a long computation, and who hears of its progress.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use nimstrata_core::budget::Stop;
use nimstrata_core::error::InputError;

use crate::import::amounts;
use crate::model::Event;

type Listener = Arc<AssertUnwindSafe<Box<dyn Fn(Event) + Send + Sync>>>;

/// How much a computation may spend.
#[derive(Clone, Default)]
pub struct Budget(pub(crate) nimstrata_core::budget::Budget, Option<Listener>);

impl Budget {
    /// No limits at all.
    pub fn unlimited() -> Self {
        Self::default()
    }

    /// Stops `time` from now, or at an earlier deadline that is already set.
    pub fn with_time(&self, time: Duration) -> Self {
        Self(self.0.with_time(time), self.1.clone())
    }

    /// Stops when the process holds more than `bytes` of memory.
    pub fn with_memory(&self, bytes: u64) -> Self {
        Self(self.0.with_memory(bytes), self.1.clone())
    }

    /// Stops when `flag`, or a flag that is already watched, becomes true.
    pub fn with_interrupt(&self, flag: Arc<AtomicBool>) -> Self {
        Self(self.0.with_interrupt(flag), self.1.clone())
    }

    /// Tells `progress` of each step and each warning of the computations that are given this budget.
    pub fn with_progress(&self, progress: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self(self.0.clone(), Some(Arc::new(AssertUnwindSafe(Box::new(progress)))))
    }

    /// Fails if a limit has been reached.
    pub fn check(&self) -> Result<(), Stop> {
        self.0.check()
    }

    /// The command's default limit on memory: 80% of what the machine, the process's cgroups and Slurm allow.
    pub fn usual_memory() -> u64 {
        super::machine::memory() / 5 * 4
    }

    /// The command's default number of threads, where Slurm has set one.
    pub fn allotted_threads() -> Option<usize> {
        super::machine::slurm_cpus(&|name| std::env::var(name).ok()).and_then(|cpus| cpus.try_into().ok())
    }

    /// Reads `90s`, `20m`, `1.5h`, `2d` or `1h30m`. A bare number counts seconds.
    pub fn parse_time(text: &str) -> Result<Duration, InputError> {
        amounts::parse_duration(text)
    }

    /// Reads `500M`, `4G` or `1.5GiB` as a number of bytes. Each unit is 1,024 times the one before.
    pub fn parse_memory(text: &str) -> Result<u64, InputError> {
        amounts::parse_memory(text)
    }

    pub(crate) fn events(&self) -> impl Fn(Event) + Sync {
        |event| self.1.as_ref().map_or((), |listener| listener.0(event))
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
