//! Contains the panics of libraries that are known to panic on awkward input: the LP solver and the Parquet reader.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

/// Runs `attempt` so that a panic in it is silent and means no answer.
pub fn guarded<T>(attempt: impl FnOnce() -> Option<T>) -> Option<T> {
    thread_local!(static GUARDED: Cell<bool> = const { Cell::new(false) });
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            // polars works on threads of its own, and passes their panics on to its caller.
            let in_polars = std::thread::current().name().is_some_and(|name| name.starts_with("polars"));
            if !GUARDED.get() && !in_polars {
                report(info);
            }
        }));
    });
    let outer = GUARDED.replace(true);
    let answer = panic::catch_unwind(AssertUnwindSafe(attempt));
    GUARDED.set(outer);
    answer.ok().flatten()
}
