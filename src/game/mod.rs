//! Rules, positions, families and their notation. Knows nothing of tables.

mod bits;
mod family;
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
mod vector;

pub use family::{Family, Periodic};
pub use heap::HeapRules;
pub use notation::{FamilyChoice, parse_heaps, show_heaps};
pub use outcome::{Convention, Outcome};
pub use rules::{Game, Graph, Kind, Move};
pub use subfamily::{Pattern, Split};
