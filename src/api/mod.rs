//! The public API. Its types wrap those of the inner crates, so that only what is listed here is promised.

mod budget;
mod claim;
mod game;
mod rules;
mod run;
mod table;

pub use budget::Budget;
pub use claim::{Claim, Counterexample, Decision};
pub use game::{Convention, Family, Game};
pub use rules::Rules;
pub use run::{Description, Discover, Run};
pub use table::{Table, TableError};
