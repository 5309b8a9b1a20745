//! Limits on time, memory and work, which every long computation polls.

use std::io::Read;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

/// Why a computation ended before it had an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Stop {
    /// The allowance of work is spent. Unlike the other reasons, this one repeats from run to run.
    #[error("the allowance of work was spent")]
    Work,
    /// The deadline passed.
    #[error("the time limit was reached")]
    Time,
    /// The process holds, or was about to take, more memory than allowed.
    #[error("the memory limit was reached")]
    Memory,
    /// The interrupt flag was raised.
    #[error("the run was interrupted")]
    Interrupt,
}

/// How much a computation may spend. Clones share one allowance of work.
#[derive(Clone, Debug, Default)]
pub struct Budget {
    deadline: Option<Instant>,
    memory: Option<u64>,
    interrupts: Vec<Arc<AtomicBool>>,
    work_left: Option<Arc<AtomicU64>>,
    pays_for_checks: bool,
}

impl Budget {
    /// No limits at all.
    pub fn unlimited() -> Self {
        Self::default()
    }

    /// Stops `time` from now, or at an earlier deadline that is already set.
    pub fn with_time(&self, time: Duration) -> Self {
        let deadlines = [self.deadline, Instant::now().checked_add(time)];
        Self { deadline: deadlines.into_iter().flatten().min(), ..self.clone() }
    }

    /// Stops when the process holds more than `bytes` of memory.
    pub fn with_memory(&self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self.clone() }
    }

    /// Like [`Self::with_memory`], unless a lower limit is already set.
    pub fn with_less_memory(&self, bytes: u64) -> Self {
        self.with_memory(self.memory.map_or(bytes, |limit| limit.min(bytes)))
    }

    /// Stops when `flag`, or a flag that is already watched, becomes true.
    pub fn with_interrupt(&self, flag: Arc<AtomicBool>) -> Self {
        Self { interrupts: self.interrupts.iter().cloned().chain([flag]).collect(), ..self.clone() }
    }

    /// Replaces the allowance of work with a fresh one. A unit is about one hash-table lookup, or 0.1 µs.
    pub fn with_work(&self, units: u64) -> Self {
        Self { work_left: Some(Arc::new(AtomicU64::new(units))), ..self.clone() }
    }

    /// A fresh allowance of work, unless there is a deadline to keep trying until.
    pub fn with_work_unless_timed(&self, units: u64) -> Self {
        if self.deadline.is_some() { self.clone() } else { self.with_work(units) }
    }

    /// The same allowance, which the checker spends too. That is for a proof that no search has bounded.
    pub fn paying_for_checks(&self) -> Self {
        Self { pays_for_checks: true, ..self.clone() }
    }

    pub fn pays_for_checks(&self) -> bool {
        self.pays_for_checks
    }

    /// For the last small steps of a command: the same limit on memory, and a moment more if time is up.
    pub fn for_winding_up(&self) -> Self {
        const GRACE: Duration = Duration::from_millis(200);
        let fresh = Self { memory: self.memory, ..Self::default() };
        let left = if self.check() == Err(Stop::Interrupt) { Some(GRACE) } else { self.time_left() };
        left.map_or(fresh.clone(), |left| fresh.with_time(left.max(GRACE)))
    }

    /// The time until the deadline, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// The work that may still be done, if it is limited.
    pub fn work_left(&self) -> Option<u64> {
        self.work_left.as_ref().map(|left| left.load(Relaxed))
    }

    /// The bytes that may still be taken, if memory is limited.
    pub fn memory_left(&self) -> Option<u64> {
        self.memory.map(|limit| limit.saturating_sub(resident_bytes()))
    }

    /// Polls every limit but work. It reads the clock, so call it once in a few thousand cheap steps.
    pub fn check(&self) -> Result<(), Stop> {
        if self.interrupts.iter().any(|flag| flag.load(Relaxed)) {
            return Err(Stop::Interrupt);
        }
        if self.time_left().is_some_and(|left| left.is_zero()) {
            return Err(Stop::Time);
        }
        self.reserve(0)
    }

    /// Records `units` of work and polls every limit.
    pub fn spend(&self, units: u64) -> Result<(), Stop> {
        self.check()?;
        let Some(left) = &self.work_left else { return Ok(()) };
        match left.fetch_update(Relaxed, Relaxed, |left| Some(left.saturating_sub(units))) {
            Ok(before) if before > units => Ok(()),
            _ => Err(Stop::Work),
        }
    }

    /// Asks, before a large allocation, whether `bytes` more would fit.
    pub fn reserve(&self, bytes: u64) -> Result<(), Stop> {
        match self.memory_left() {
            Some(left) if left <= bytes => Err(Stop::Memory),
            _ => Ok(()),
        }
    }
}

/// The memory that this process holds, read at most once in 2 ms. It is 0 on a system without `/proc`.
fn resident_bytes() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    static LAST_TICK: AtomicU64 = AtomicU64::new(u64::MAX);
    static BYTES: AtomicU64 = AtomicU64::new(0);
    let tick = (START.elapsed().as_millis() / 2) as u64;
    if LAST_TICK.swap(tick, Relaxed) != tick {
        BYTES.store(read_resident_kib().unwrap_or(0) * 1024, Relaxed);
    }
    BYTES.load(Relaxed)
}

fn read_resident_kib() -> Option<u64> {
    // The file states no length, and would be read in many small pieces.
    let mut status = String::with_capacity(1 << 12);
    std::fs::File::open("/proc/self/status").ok()?.read_to_string(&mut status).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    line.split_whitespace().next()?.parse().ok()
}
