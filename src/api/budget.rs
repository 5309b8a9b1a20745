//! The limits that a caller sets on a long computation.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// How much a computation may spend.
#[derive(Clone, Debug, Default)]
pub struct Budget(pub(crate) nimstrata_core::budget::Budget);

impl Budget {
    /// No limits at all.
    pub fn unlimited() -> Self {
        Self::default()
    }

    /// Stops `time` from now, or at an earlier deadline that is already set.
    pub fn with_time(&self, time: Duration) -> Self {
        Self(self.0.with_time(time))
    }

    /// Stops when the process holds more than `bytes` of memory.
    pub fn with_memory(&self, bytes: u64) -> Self {
        Self(self.0.with_memory(bytes))
    }

    /// Stops when `flag`, or a flag that is already watched, becomes true.
    pub fn with_interrupt(&self, flag: Arc<AtomicBool>) -> Self {
        Self(self.0.with_interrupt(flag))
    }
}
