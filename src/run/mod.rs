//! The discovery loop, its limits and the run folder. Knows nothing of the terminal.

mod finding;

pub use finding::{Discovery, Evidence, Finding, Miss, ProofProgress, Reduction, Rung, Status};
