//! What a statement means: rules, formulas, exact numbers and the budget.
//!
//! A reader of a theorem must trust this crate and `nimstrata-check`. It knows no search, and no forgiving spelling.

pub mod budget;
pub mod error;
pub mod formula;
pub mod game;
pub mod sequence;
