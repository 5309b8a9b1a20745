//! Rules, positions, families and their notation. Knows nothing of tables.

mod family;
mod heap;
mod outcome;
mod rules;
mod subfamily;

pub use family::{Family, Periodic};
pub use heap::HeapRules;
pub use outcome::{Convention, Outcome};
pub use rules::{Game, Graph, Kind, Move};
pub use subfamily::{Pattern, Split};
