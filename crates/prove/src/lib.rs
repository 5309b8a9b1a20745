//! A game and a region in, a certificate or a counterexample out. Does not know how the region was found.
//!
//! The induction step becomes a few [`query::Query`]s, each of which asks for a point that breaks it. Games with fixed
//! moves go to decision diagrams (`diagram`), or to `cases` if the region has many forms, and the rest to `clauses`. The
//! queries are written out here a second time, on purpose: a mistake must be made twice before the checker accepts it.

mod cases;
mod clauses;
mod consequence;
mod diagram;
mod evaluate;
mod heaps;
mod integer;
mod prover;
mod query;
mod simplex;
#[cfg(test)]
mod tests;
pub mod vectors;
mod verdict;

pub use consequence::{agreement, find_point, reduction};
pub use heaps::last_heap_needed;
pub use prover::Prover;
pub use verdict::{Flaw, Search, Undecided, Verdict};
