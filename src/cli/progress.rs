//! Shows progress on standard error: a bar on a terminal, and plain lines elsewhere.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use nimstrata::Event;

const SPINNER: &str = "{spinner} {elapsed_precise} {wide_msg}";
const BAR: &str = "{spinner} {elapsed_precise} [{bar:24}] {pos}/{len} {wide_msg}";

/// The bar, from the first event that needs one until a result is written.
fn bar() -> MutexGuard<'static, Option<ProgressBar>> {
    static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);
    SHOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Draws events. A log gets a line for each tenth of a count.
pub fn display() -> impl Fn(Event) + Send + Sync {
    let (started, tenths_logged, is_terminal) = (Instant::now(), AtomicU64::new(0), io::stderr().is_terminal());
    let log = move |text: &str| note(&format!("[{:7.1}s] {text}", started.elapsed().as_secs_f64()));
    move |event| match event {
        Event::Phase(phase) if is_terminal => bar().get_or_insert_with(spinner).set_message(phase),
        Event::Count { done, total } if is_terminal => {
            let bar = bar().get_or_insert_with(spinner).clone();
            bar.set_style(style(if done < total { BAR } else { SPINNER }));
            bar.set_length(total);
            bar.set_position(done);
        }
        Event::Count { done, total } => {
            let tenths = done.saturating_mul(10) / total.max(1);
            if tenths_logged.swap(tenths, Ordering::Relaxed) < tenths {
                log(&format!("{done} of {total} done"));
            }
        }
        Event::Warning(text) => note(&format!("warning: {text}")),
        other => {
            if let Event::Phase(text) | Event::Note(text) = other {
                log(&text);
            }
        }
    }
}

/// Writes a diagnostic to standard error, if anyone is listening.
pub fn note(text: &str) {
    let write = || drop(writeln!(io::stderr(), "{text}"));
    bar().as_ref().map_or_else(write, |bar| bar.suspend(write));
}

/// Writes a result to standard output, in the place of the bar.
pub fn write_line(text: &str) -> io::Result<()> {
    clear();
    writeln!(io::stdout(), "{}", text.strip_suffix('\n').unwrap_or(text))
}

pub fn clear() {
    bar().take();
}

fn spinner() -> ProgressBar {
    let bar = ProgressBar::new_spinner().with_style(style(SPINNER)).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(120));
    bar
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> ")
}
