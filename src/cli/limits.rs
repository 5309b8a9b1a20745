//! The flags that limit threads, time and memory, and the signals that stop a command.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use clap::builder::RangedU64ValueParser;
use nimstrata::{Bound, Budget};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGXFSZ};

use super::{Exit, Failure, progress, watchdog};

/// The stack of each thread. Only the pages that are touched take memory.
pub const STACK_BYTES: usize = 64 << 20;
const MOST_JOBS: i64 = 1024;
/// Shells and `timeout` deliver one interrupt twice. A later one is a user who will not wait.
const ECHO_OF_A_SIGNAL: Duration = Duration::from_secs(1);

/// What a long command may use.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// Threads to use [default: one a core, or Slurm's CPUs for the task]
    #[arg(short, long, value_name = "J", value_parser = clap::value_parser!(u16).range(1..=MOST_JOBS))]
    pub jobs: Option<u16>,
    /// Keep trying for this long, and no longer: 90s, 20m, 8h [default: a modest amount of work]
    #[arg(long, value_name = "TIME", value_parser = Budget::parse_time)]
    pub time_limit: Option<Duration>,
    /// Stop before holding more memory than this: 500M, 4G [default: 80% of what the machine, cgroup and Slurm allow]
    #[arg(long, value_name = "BYTES", value_parser = Budget::parse_memory)]
    pub memory_limit: Option<u64>,
}

impl Limits {
    /// Starts the threads, the clock and the display of progress, and turns signals into a request to stop.
    pub fn start(&self) -> Result<Budget, Failure> {
        let jobs = self.jobs.map(usize::from).or_else(Budget::allotted_threads);
        let threads = rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0)).stack_size(STACK_BYTES);
        threads.build_global().map_err(|error| Failure::Thread(io::Error::other(error)))?;
        let budget = Budget::unlimited().with_progress(progress::display()).with_memory(self.memory());
        let budget = budget.with_interrupt(watch_signals().map_err(Failure::Thread)?);
        self.watched(self.time_limit.map_or(budget.clone(), |time| budget.with_time(time)))
    }

    fn memory(&self) -> u64 {
        self.memory_limit.unwrap_or_else(Budget::usual_memory)
    }

    /// `budget`, with a thread that ends the program if it overruns.
    pub fn watched(&self, budget: Budget) -> Result<Budget, Failure> {
        let (watched, memory) = (budget.clone(), self.memory());
        std::thread::Builder::new().spawn(move || watchdog::watch(&watched, memory)).map_err(Failure::Thread)?;
        Ok(budget)
    }
}

/// Reads the value of `--max-size`.
pub fn size_parser() -> RangedU64ValueParser {
    clap::value_parser!(u64).range(..=Bound::LARGEST)
}

/// A flag that the first signal raises.
fn watch_signals() -> io::Result<Arc<AtomicBool>> {
    // With a handler, a limit on file size is a failed write like a full disk, and does not kill the process.
    signal_hook::flag::register(SIGXFSZ, Arc::default())?;
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGUSR1])?;
    // `nohup` has the process ignore the closing of its terminal, and a handler would undo that.
    // SAFETY: ignoring a signal runs no code.
    if unsafe { libc::signal(SIGHUP, libc::SIG_IGN) } != libc::SIG_IGN {
        signals.add_signal(SIGHUP)?;
    }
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
