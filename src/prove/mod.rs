//! A game and a region in, a certificate or a counterexample out. Does not know how the region was found.
//!
//! The induction step becomes a few [`query::Query`]s, each of which asks for a point that breaks it. Decision diagrams
//! (`diagram`) answer the queries of games with fixed moves, and clause learning (`clauses`) the rest. The queries are
//! written out here a second time, on purpose: a mistake must be made twice before the checker accepts it.

mod clauses;
mod consequence;
mod diagram;
mod evaluate;
mod heaps;
mod integer;
mod prover;
mod query;
mod simplex;
mod smt2;
mod solver;
#[cfg(test)]
mod tests;
mod vectors;
mod verdict;

pub use consequence::{agreement, find_point, reduction};
pub use heaps::last_heap_needed;
pub use prover::Prover;
pub use smt2::smt2_proof;
pub use solver::{Opinion, Solver, SolverError};
pub use verdict::{Flaw, Search, Undecided, Verdict};
