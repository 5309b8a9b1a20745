//! The discovery loop, its limits and the run folder. Knows nothing of the terminal.

pub mod deepen;
pub mod disk;
mod error;
mod events;
pub mod exhibits;
mod finding;
mod partition;
pub mod region_file;
mod summary;
pub mod table_file;
pub mod tables;
pub mod units;

pub use error::RunError;
pub use events::{Event, Events};
pub use finding::{Depths, Discovery, Evidence, Finding, Miss, ProofProgress, Reduction, Rung, Status};
pub use summary::{Group, Tally};
pub use tables::Tables;
