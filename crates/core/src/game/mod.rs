//! Rules, positions and families.

mod family;
mod heap;
mod outcome;
mod position;
mod rules;
mod subfamily;

pub use family::{Family, Periodic};
pub use heap::HeapRules;
pub use outcome::{Convention, Outcome, p_if};
pub use rules::{Game, Graph, Kind, Move};
pub use subfamily::{Pattern, Split};
