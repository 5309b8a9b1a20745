//! An obligation in, a certificate or a counterexample out. Does not know how a region was found.
//!
//! The checker states the obligations, and the prover searches in the checker's own encodings of them. `method` gives an
//! obligation to decision diagrams (`diagram`), to `cases` or to `clauses`; the last two share one clause `learner`, and
//! all rest on `arithmetic`. `heaps` and `vectors` add what each form of rules needs. Nothing here has to be trusted.

mod again;
mod arithmetic;
mod cases;
mod clauses;
mod consequence;
mod diagram;
mod heaps;
mod learner;
mod method;
mod prover;
mod query;
mod ranking;
mod sizes;
mod strategy;
#[cfg(test)]
mod tests;
mod vectors;
mod verdict;
mod weights;

pub use again::{by_clauses, without_diagram};
pub use consequence::{agreement, find_point, is_checked_empty, reduction};
pub use diagram::is_outright;
pub use prover::Prover;
pub use ranking::{Measure, ranking};
pub use sizes::columns as size_columns;
pub use strategy::strategy;
pub use verdict::{Flaw, Undecided, Verdict};
pub use weights::{Cycle, falling_weights};
