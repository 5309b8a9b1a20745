//! Ends the process if some step overruns a limit without noticing it.
//!
//! A run saves as it goes, and survives being killed at any moment, so this loses only the step in hand.

use std::time::{Duration, Instant};

use nimstrata::{Budget, Stop};

use super::{Exit, note, progress};

/// How long a command has to put its folder in order, once time is up or a signal has come.
const GRACE: Duration = Duration::from_millis(1800);
const POLL_EVERY: Duration = Duration::from_millis(5);
/// The program needs about this much to do anything at all, such as writing its report.
const LEAST_MEMORY: u64 = 64 << 20;

/// Watches `budget`, whose limit on memory is `memory`, until the process ends.
pub fn watch(budget: &Budget, memory: u64) {
    // A step may run into the limit and recover, so only going well past it is fatal.
    let ceiling = Budget::unlimited().with_memory(memory.saturating_add(memory / 8).max(LEAST_MEMORY));
    let mut noticed = None;
    let stop = loop {
        std::thread::sleep(POLL_EVERY);
        match ceiling.check().and(budget.check()) {
            Err(Stop::Memory) if ceiling.check().is_ok() => {}
            Err(Stop::Memory) => break Stop::Memory,
            Err(stop) if noticed.get_or_insert_with(Instant::now).elapsed() >= GRACE => break stop,
            _ => {}
        }
    };
    progress::clear();
    note(&format!("stopped: {stop}, in the middle of a step; what was saved before is kept"));
    // SAFETY: it never returns. Unlike `exit`, it runs nothing that could wait for the threads that are still at work.
    unsafe { libc::_exit(Exit::Stopped as i32) }
}
