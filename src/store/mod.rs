//! The run folder: the journal, region files and saved tables. Knows nothing of how they are computed.

pub mod batch;
pub mod disk;
pub mod folder;
pub mod region_file;
pub mod reports;
pub mod saver;
pub mod tables;

pub use tables::Tables;
