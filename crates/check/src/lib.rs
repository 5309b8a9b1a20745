//! The proof format and its small checker. Knows nothing of tables, fitting, the prover or floating point.
//!
//! In reading order: `rules` shows that the family is closed and that play ends; `obligation` states the induction
//! step as conditions that no point may satisfy; `tactics`, `clauses` and `cases` check the three kinds of proof that
//! none does, and all rest on `arithmetic`; `theorem` puts these together.

pub mod arithmetic;
pub mod axes;
pub mod balances;
pub mod cases;
pub mod circuit;
pub mod clauses;
pub mod diagram;
mod format;
pub mod gates;
pub mod obligation;
pub mod propagator;
pub mod rejection;
pub mod rules;
pub mod scales;
pub mod sets;
pub mod tactics;
mod text;
mod theorem;

pub use format::{Axis, Case, Certificate, Clause, Corollary, Proof, Quotient, Range, Scale, Step, Tactic, Witness};
pub use rejection::{Pulse, Rejection};
pub use text::FormatError;
pub use theorem::{Claim, Theorem, check};
