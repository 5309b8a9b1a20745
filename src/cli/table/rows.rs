//! Streams a table's positions to a CSV or Parquet file, a batch at a time.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use nimstrata_core::budget::Budget;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::Split;
use nimstrata_table::Table;
use polars::prelude::{Column, CsvWriter, DataFrame, ParquetWriter, PolarsResult, SerWriter};

use crate::cli::Failure;

/// The cells in one batch, which is also a row group in Parquet.
const BATCH_CELLS: usize = 1 << 19;

#[derive(Clone, Copy)]
enum Format {
    Csv,
    Parquet,
}

/// A file that takes its name only when it is complete, and is removed if it never is.
pub struct RowFile {
    format: Format,
    path: PathBuf,
    partial: PathBuf,
    file: File,
}

impl RowFile {
    /// Opens the file at once, so that a bad path is known before the table is computed.
    pub fn create(path: &Path) -> Result<Self, InputError> {
        let format = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "csv" => Format::Csv,
            Some(extension) if extension == "parquet" => Format::Parquet,
            _ => {
                let error = InputError::new(format!("cannot tell the format of {} from its name", path.display()));
                return Err(error.with_help("end the name in .csv or .parquet"));
            }
        };
        if path.is_dir() {
            return Err(unwritable(path, io::Error::from(io::ErrorKind::IsADirectory)));
        }
        let partial = path.with_extension(format!("{}.partial", std::process::id()));
        let file = File::create(&partial).map_err(|cause| unwritable(path, cause))?;
        Ok(Self { format, path: path.to_owned(), partial, file })
    }

    /// Writes the positions that have the token on `token`, if that is given. `on_batch` gets the rows so far.
    pub fn write(
        self,
        table: &Table,
        variables: &[String],
        token: Option<u64>,
        budget: &Budget,
        on_batch: impl Fn(u64),
    ) -> Result<(), Failure> {
        let failed = |cause: &dyn std::fmt::Display| Failure::from(unwritable(&self.path, cause));
        let mut out = BufWriter::new(&self.file);
        let mut rows = 0;
        let mut stream = |write: &mut dyn FnMut(&mut DataFrame) -> PolarsResult<()>| {
            for_each_batch(table, variables, token, |batch| {
                budget.check()?;
                rows += batch.outcomes.len() as u64;
                batch.take_frame().and_then(|mut frame| write(&mut frame)).map_err(|cause| failed(&cause))?;
                on_batch(rows);
                Ok(())
            })
        };
        match self.format {
            Format::Csv => {
                let mut is_first = true;
                stream(&mut |frame| {
                    CsvWriter::new(&mut out).include_header(std::mem::take(&mut is_first)).finish(frame)
                })?;
            }
            Format::Parquet => {
                let writer = Batch::new(variables)
                    .take_frame()
                    .and_then(|empty| ParquetWriter::new(&mut out).batched(empty.schema()));
                let mut writer = writer.map_err(|cause| failed(&cause))?;
                stream(&mut |frame| writer.write_batch(frame))?;
                writer.finish().map_err(|cause| failed(&cause))?;
            }
        }
        out.flush().and_then(|()| fs::rename(&self.partial, &self.path)).map_err(|cause| failed(&cause))
    }
}

impl Drop for RowFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.partial);
    }
}

fn unwritable(path: &Path, cause: impl std::fmt::Display) -> InputError {
    InputError::new(format!("cannot write {}: {cause}", path.display()))
}

struct Batch<'a> {
    variables: &'a [String],
    columns: Vec<Vec<i32>>,
    outcomes: Vec<&'static str>,
}

impl<'a> Batch<'a> {
    fn new(variables: &'a [String]) -> Self {
        Self { variables, columns: vec![Vec::new(); variables.len()], outcomes: Vec::new() }
    }

    fn take_frame(&mut self) -> PolarsResult<DataFrame> {
        let Self { variables, columns, outcomes } = std::mem::replace(self, Self::new(self.variables));
        let columns = variables.iter().zip(columns).map(|(name, values)| Column::new(name.into(), values));
        DataFrame::new(outcomes.len(), columns.chain([Column::new("outcome".into(), &outcomes)]).collect())
    }
}

fn for_each_batch(
    table: &Table,
    variables: &[String],
    token: Option<u64>,
    mut take: impl FnMut(&mut Batch<'_>) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let (mut batch, split) = (Batch::new(variables), Split { moduli: vec![1; variables.len()] });
    let stopped = table.visit_points(&split, &split.whole(), |position, outcome| {
        if token.is_some_and(|vertex| position[0] != vertex) {
            return ControlFlow::Continue(());
        }
        if batch.outcomes.len() * (variables.len() + 1) >= BATCH_CELLS {
            take(&mut batch).map_or_else(ControlFlow::Break, ControlFlow::Continue)?;
        }
        // No entry exceeds the largest size of a table or the number of vertices, both far below 2^31.
        batch.columns.iter_mut().zip(position).for_each(|(column, &entry)| column.push(entry as i32));
        batch.outcomes.push(if outcome.is_p() { "P" } else { "N" });
        ControlFlow::Continue(())
    });
    stopped.break_value().map_or_else(|| take(&mut batch), Err)
}
