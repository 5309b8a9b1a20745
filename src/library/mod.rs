//! The steps of the command line as a library. These types are the public face of `run` and `report`.

mod claim;
mod run;

pub use claim::{Claim, Counterexample, Decision};
pub use run::{Description, Discover, Run};
