//! A user's own labelled points, from CSV or Parquet. docs/tables.md has the rules.
//!
//! `delimited` and `parquet` pour rows into a `Sheet`, which keeps each distinct row once. Only when all are in does
//! `meaning` decide which columns are the variables and the labels.

mod column;
mod delimited;
mod layout;
mod lines;
mod meaning;
mod parquet;
mod rows;
mod sheet;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use nimstrata_core::budget::Budget;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_fit::Points;
use nimstrata_table::TableError;

use self::lines::Lines;
use super::text;

const POLL_EVERY: Duration = Duration::from_millis(10);

/// The distinct points of a table file.
#[derive(Debug, PartialEq)]
pub struct TableFile {
    pub variables: Vec<String>,
    pub points: Points,
    /// The first line with each point. In Parquet it is the row, counted from 1.
    pub lines: Vec<u64>,
    /// `line` or `row`.
    pub line_noun: &'static str,
    /// What was assumed, renamed or left out, for the user to check.
    pub notes: Vec<String>,
}

impl TableFile {
    /// Reads a table whose labels are in the column `label`, or in the one column that can hold them.
    pub fn read(path: &Path, label: Option<&str>, budget: &Budget) -> Result<Self, TableError> {
        // A silent pipe and the decoder of Parquet cannot poll the budget, so the reading has a thread of its own.
        let (sender, receiver) = mpsc::channel();
        let job = (path.to_owned(), label.map(str::to_owned), budget.clone());
        std::thread::spawn(move || drop(sender.send(Self::read_here(&job.0, job.1.as_deref(), &job.2))));
        let result = loop {
            match receiver.recv_timeout(POLL_EVERY) {
                Ok(result) => break result,
                Err(RecvTimeoutError::Timeout) => budget.check()?,
                Err(RecvTimeoutError::Disconnected) => break Err(InputError::new("the table cannot be read").into()),
            }
        };
        result.map_err(|error| match error {
            TableError::Input(error) if error.file().is_none() => error.in_file(path.display()).into(),
            other => other,
        })
    }

    fn read_here(path: &Path, label: Option<&str>, budget: &Budget) -> Result<Self, TableError> {
        let sheet = if parquet::is_parquet(path) {
            parquet::read(path, budget)?
        } else {
            delimited::read(Lines::new(text::open(path)?, path), label, budget)?
        };
        sheet.interpret(label, budget)
    }
}
