//! Exact outcomes. Knows nothing of regions.

mod diagram;
mod facade;
mod heap;
mod points;
mod saved;
mod search;
#[cfg(test)]
mod tests;

pub use diagram::{Diagram, Level, N_LEAF, Node, NodeId, P_LEAF};
pub use facade::{Bound, Table, TableError};
pub use search::Search;
