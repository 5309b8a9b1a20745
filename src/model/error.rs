//! Why a run could not go on.

use std::path::{Path, PathBuf};

use nimstrata_core::budget::Stop;
use nimstrata_core::error::InputError;
use nimstrata_table::TableError;

/// Why a command on a run folder, or a claim, has no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The request is wrong, or the folder is not one that it can use.
    #[error(transparent)]
    Input(#[from] InputError),
    /// A limit or a signal came before there was any result.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// The file system failed. What was saved before is intact.
    #[error("cannot {action} {}: {source}", path.display())]
    Disk {
        /// What was being done, such as `write`.
        action: &'static str,
        /// The file or folder that it was done to.
        path: PathBuf,
        /// What the system said.
        source: std::io::Error,
    },
}

impl From<TableError> for RunError {
    fn from(error: TableError) -> Self {
        match error {
            TableError::Input(error) => error.into(),
            TableError::Stopped(stop) => stop.into(),
        }
    }
}

impl RunError {
    /// For `map_err` on a file operation.
    pub(crate) fn disk(action: &'static str, path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::Disk { action, path: path.to_owned(), source }
    }
}
