//! The discovery loop, its limits and the run folder. Knows nothing of the terminal.

pub mod batch;
pub mod claim;
pub mod climb;
mod corollaries;
pub mod deepen;
mod discover;
pub mod disk;
mod error;
mod events;
pub mod exhibits;
mod finding;
mod fitting;
pub mod folder;
pub mod oracle;
mod partition;
mod proof;
mod proving;
pub mod region_file;
pub mod rerun;
mod saver;
mod session;
mod summary;
pub mod table_file;
mod table_run;
pub mod tables;
pub mod units;

pub use discover::{Job, discover};
pub use error::RunError;
pub use events::{Event, Events};
pub use finding::{Depths, Discovery, Evidence, Finding, Miss, ProofProgress, Reduction, Rung, Status};
pub use proof::Proof;
pub use session::{Ending, Finished, Loaded, load};
pub use summary::Group;
pub use table_run::describe_table;
pub use tables::Tables;
