//! A run in memory: findings, their evidence, and each status. Knows nothing of the disk.

mod error;
mod events;
pub mod finding;
mod job;
pub mod partition;
mod proof;
pub mod status;
pub mod summary;
pub mod units;

pub use error::RunError;
pub use events::{Event, Events};
pub use finding::{Depths, Discovery, Evidence, Finding, Miss, ProofProgress, Reduction, Rung};
pub use job::Job;
pub use proof::Proof;
pub use status::Status;
pub use summary::Group;
