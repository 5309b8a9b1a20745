//! Deepening: fit, test on deeper data, and refit with the misses, until each description has predicted a shell.
//!
//! What happens to a subfamily at one depth depends only on its own finding and on that depth's table. So the
//! regions do not depend on the number of threads, on which other subfamilies were asked for, or on a restart.

mod assess;
mod data;
mod describe;
mod fitter;
mod ladder;
mod period;
mod repair;
mod stage;
#[cfg(test)]
mod tests;
mod track;
mod user_table;
mod verdict;
mod walk;

pub use assess::assess;
pub use describe::describe;
pub use period::default_split;
pub use repair::{Unproved, prove_by_repair};
pub use user_table::fit_table;

use nimstrata_core::formula::Form;
use nimstrata_core::game::{Family, Game, Pattern, Split};

use crate::model::Finding;

/// A family with more subfamilies than this is never listed.
pub const MOST_LISTED: u64 = 4_096;

/// Deepening fails only when a table does: a limit ended it, or the table is past a stated limit.
pub type DeepenError = nimstrata_table::TableError;

/// What to describe.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub game: &'a Game,
    pub family: &'a Family,
    pub split: &'a Split,
    /// The subfamilies to describe.
    pub scopes: &'a [Pattern],
    /// Use exactly the positions of at most this many beans.
    pub max_size: Option<u64>,
    /// Forms that the user suspects.
    pub hints: &'a [Form],
    /// Unproved findings of the same run. Work goes on from those in `scopes`, and all are rechecked on deeper data.
    pub earlier: &'a [Finding],
    /// 0 to start or resume. More refits `scopes`, goes deeper than `earlier` did, and allows more work.
    pub effort: u32,
}

/// The scopes that a whole run starts from: single subfamilies in a heap game that has few, and else the family.
pub fn scopes(game: &Game, split: &Split) -> Vec<Pattern> {
    let whole = split.whole();
    let is_listed = game.is_heap_game() && count(split, &whole) <= MOST_LISTED;
    if is_listed { split.subfamilies(&whole).collect() } else { vec![whole] }
}

/// The number of subfamilies in `pattern`. It saturates.
fn count(split: &Split, pattern: &Pattern) -> u64 {
    u64::try_from(split.count(pattern)).unwrap_or(u64::MAX)
}

/// How many scopes as large as `scope` make up the family. It saturates.
fn scopes_like(split: &Split, scope: &Pattern) -> u64 {
    u64::try_from(split.count(&split.whole()) / split.count(scope)).unwrap_or(u64::MAX)
}
