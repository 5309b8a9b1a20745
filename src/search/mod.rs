//! The ways to find a theorem, and the order in which they are tried. Knows nothing of the terminal.

pub mod built_in;
pub mod climb;
pub mod corollaries;
pub mod deepen;
pub mod discover;
pub mod fitting;
pub mod proving;
pub mod rerun;
pub mod restate;
pub mod session;
mod table_run;

pub use discover::discover;
pub use session::{Ending, Finished, Loaded, load};
pub use table_run::describe_table;
