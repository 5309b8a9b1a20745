//! The proof format and its small checker. Knows nothing of tables, fitting, the prover or floating point.
//!
//! In reading order: `rules` shows that the family is closed and that play ends; `obligation` states the induction
//! step as conditions that no point may satisfy; `tactics`, `clauses` and `cases` check the three kinds of proof that
//! none does, and all rest on `arithmetic`; `theorem` puts these together.

mod arithmetic;
mod axes;
mod balances;
mod cases;
mod circuit;
mod clauses;
mod diagram;
mod format;
mod gates;
mod obligation;
mod propagator;
mod rejection;
mod rules;
mod scales;
mod sets;
mod tactics;
mod text;
mod theorem;

pub use format::{Axis, Case, Certificate, Clause, Corollary, Proof, Quotient, Range, Scale, Step, Tactic, Witness};
pub use rejection::Rejection;
#[cfg(test)]
pub use text::FormatError;
pub use theorem::{Claim, Theorem, check};
