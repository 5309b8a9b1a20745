//! The run folder: the journal, region files and saved tables. Knows nothing of how they are computed.

pub mod disk;
pub mod folder;
pub mod region_file;
pub mod saver;
pub mod tables;

pub use tables::Tables;
