//! Rules, positions, families and their notation. Knows nothing of tables.

mod bits;
mod custom;
mod family;
mod file;
mod graph;
mod heap;
mod list;
mod names;
mod notation;
mod octal;
mod outcome;
mod position;
mod rules;
mod subfamily;
mod termination;
#[cfg(test)]
mod tests;
mod vector;
mod within;

pub use custom::Rules;
pub use family::{Family, Periodic};
pub use heap::HeapRules;
pub use names::Setup;
pub use notation::{FamilyChoice, MAX_HEAP, parse_heaps, show_heaps};
pub use outcome::{Convention, Outcome};
pub use rules::{Game, Graph, Kind, Move};
pub use subfamily::{Pattern, Split};
pub use termination::falling_weights;
