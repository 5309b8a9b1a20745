//! The flags that limit threads, time and memory, and the signals that stop a command.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use clap::builder::RangedU64ValueParser;
use nimstrata_core::budget::Budget;
use nimstrata_table::Bound;
use signal_hook::consts::{SIGINT, SIGTERM, SIGUSR1, SIGXFSZ};

use super::{Exit, Failure};
use crate::model::units::{parse_duration, parse_memory};

/// The stack of each thread. Only the pages that are touched take memory.
pub const STACK_BYTES: usize = 64 << 20;
const MOST_JOBS: i64 = 1024;
/// Shells and `timeout` deliver one interrupt twice. A later one is a user who will not wait.
const ECHO_OF_A_SIGNAL: Duration = Duration::from_secs(1);

/// What a long command may use.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// Threads to use [default: one a core]
    #[arg(short, long, value_name = "J", value_parser = clap::value_parser!(u16).range(1..=MOST_JOBS))]
    pub jobs: Option<u16>,
    /// Keep trying for this long, and no longer: 90s, 20m, 8h [default: a modest amount of work]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub time_limit: Option<Duration>,
    /// Stop before holding more memory than this: 500M, 4G [default: 80% of the machine's or the cgroup's]
    #[arg(long, value_name = "BYTES", value_parser = parse_memory)]
    pub memory_limit: Option<u64>,
}

impl Limits {
    /// Starts the threads and the clock, and from now on turns signals into a request to stop. Call it once.
    pub fn start(&self) -> Result<Budget, Failure> {
        start_threads(self.jobs)?;
        let mut budget = Budget::unlimited().with_interrupt(watch_signals().map_err(Failure::other)?);
        if let Some(time) = self.time_limit {
            budget = budget.with_time(time);
        }
        if let Some(bytes) = self.memory_limit.or_else(default_memory_limit) {
            budget = budget.with_memory(bytes);
        }
        Ok(budget)
    }
}

/// Reads the value of `--max-size`.
pub fn size_parser() -> RangedU64ValueParser {
    clap::value_parser!(u64).range(..=Bound::LARGEST)
}

/// Starts the thread pool, with one thread a core unless `jobs` says otherwise.
pub fn start_threads(jobs: Option<u16>) -> Result<(), Failure> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(0, usize::from));
    threads.stack_size(STACK_BYTES).build_global().map_err(Failure::other)
}

/// A flag that the first signal raises.
fn watch_signals() -> std::io::Result<Arc<AtomicBool>> {
    // With a handler, a limit on file size is a failed write like a full disk, and does not kill the process.
    signal_hook::flag::register(SIGXFSZ, Arc::default())?;
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGUSR1])?;
    let flag = Arc::new(AtomicBool::new(false));
    let raised = Arc::clone(&flag);
    std::thread::Builder::new().spawn(move || {
        let mut first = None;
        for signal in signals.forever() {
            raised.store(true, Ordering::Relaxed);
            if first.get_or_insert_with(Instant::now).elapsed() > ECHO_OF_A_SIGNAL && signal == SIGINT {
                std::process::exit(Exit::Stopped as i32);
            }
        }
    })?;
    Ok(flag)
}

fn default_memory_limit() -> Option<u64> {
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let least = machine_memory().into_iter().chain(cgroup_memory(Path::new("/sys/fs/cgroup"), &groups)).min()?;
    Some(least / 5 * 4)
}

fn machine_memory() -> Option<u64> {
    let info = std::fs::read_to_string("/proc/meminfo").ok()?;
    let kib = info.lines().find_map(|line| line.strip_prefix("MemTotal:"))?.split_whitespace().next()?;
    kib.parse::<u64>().ok()?.checked_mul(1024)
}

/// The least limit on any of `groups` (the lines of `/proc/self/cgroup`) or on a group above one.
fn cgroup_memory(root: &Path, groups: &str) -> Option<u64> {
    let files = groups.lines().filter_map(|line| match line.splitn(3, ':').collect::<Vec<_>>()[..] {
        [_, "", group] => Some((root.to_owned(), group, "memory.max")),
        [_, "memory", group] => Some((root.join("memory"), group, "memory.limit_in_bytes")),
        _ => None,
    });
    let paths = files.flat_map(|(base, group, file)| {
        Path::new(group.trim_start_matches('/')).ancestors().map(move |group| base.join(group).join(file))
    });
    paths.filter_map(|path| std::fs::read_to_string(path).ok()?.trim().parse().ok()).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parent_cgroup_limits_its_children() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(root.path().join("slurm/job")).unwrap();
        std::fs::write(root.path().join("slurm/job/memory.max"), "max\n").unwrap();
        std::fs::write(root.path().join("slurm/memory.max"), "4096\n").unwrap();
        assert_eq!(cgroup_memory(root.path(), "0::/slurm/job\n"), Some(4096));
        assert_eq!(cgroup_memory(root.path(), "0::/other\n"), None);
    }
}
