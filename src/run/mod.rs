//! The discovery loop, its limits and the run folder. Knows nothing of the terminal.

mod events;
mod finding;
pub mod units;

pub use events::{Event, Events};
pub use finding::{Depths, Discovery, Evidence, Finding, Miss, ProofProgress, Reduction, Rung, Status};
