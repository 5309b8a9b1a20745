//! Shows progress on standard error: a bar on a terminal, and plain lines elsewhere.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::note;
use crate::model::Event;

const SPINNER: &str = "{spinner} {elapsed_precise} {wide_msg}";
const BAR: &str = "{spinner} {elapsed_precise} [{bar:24}] {pos}/{len} {wide_msg}";

/// Draws events. Drop it before printing results, which clears the bar.
pub struct Progress {
    bar: Option<ProgressBar>,
    started: Instant,
    /// A log gets a line for each tenth of a count.
    tenths_logged: AtomicU64,
}

impl Progress {
    pub fn new() -> Self {
        let bar = std::io::stderr().is_terminal().then(|| {
            let bar = ProgressBar::new_spinner().with_style(style(SPINNER)).with_finish(ProgressFinish::AndClear);
            bar.enable_steady_tick(Duration::from_millis(120));
            bar
        });
        Self { bar, started: Instant::now(), tenths_logged: AtomicU64::new(0) }
    }

    pub fn show(&self, event: Event) {
        match (event, &self.bar) {
            (Event::Phase(phase), Some(bar)) => bar.set_message(phase),
            (Event::Count { done, total }, Some(bar)) => {
                bar.set_style(style(if done < total { BAR } else { SPINNER }));
                bar.set_length(total);
                bar.set_position(done);
            }
            (Event::Count { done, total }, None) => {
                let tenths = done.saturating_mul(10) / total.max(1);
                if self.tenths_logged.swap(tenths, Ordering::Relaxed) < tenths {
                    self.log(&format!("{done} of {total} done"));
                }
            }
            (Event::Phase(text) | Event::Note(text), _) => self.log(&text),
            (Event::Warning(text), _) => self.line(&format!("warning: {text}")),
        }
    }

    fn log(&self, text: &str) {
        self.line(&format!("[{:7.1}s] {text}", self.started.elapsed().as_secs_f64()));
    }

    fn line(&self, text: &str) {
        match &self.bar {
            Some(bar) => bar.suspend(|| note(text)),
            None => note(text),
        }
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> ")
}
