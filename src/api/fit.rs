//! Describing one's own table of labelled points.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use nimstrata_core::formula::Form;
use nimstrata_notation::formula::ParseForm;
use nimstrata_notation::text::one_line;

use super::{Budget, Run};
use crate::import::table_file::TableFile;
use crate::model::{Ending, Event, RunError};

/// What `nimstrata fit` does, with its options.
#[derive(Clone, Debug)]
#[must_use = "nothing happens until `run` is called"]
pub struct Fit {
    table: PathBuf,
    label: Option<String>,
    hints: Vec<String>,
    out: PathBuf,
}

impl Fit {
    /// Will describe the rows that a CSV or Parquet file labels P, in `runs/fit-<file>`.
    pub fn new(table: impl Into<PathBuf>) -> Self {
        let table = table.into();
        let stem = table.file_stem().unwrap_or_default().to_string_lossy();
        let words = stem.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty());
        let out = Path::new("runs").join(std::iter::once("fit").chain(words).join("-"));
        Self { table, label: None, hints: Vec::new(), out }
    }

    /// Takes the labels from the column with this name, or this number from 1.
    pub fn label(self, column: impl Into<String>) -> Self {
        Self { label: Some(column.into()), ..self }
    }

    /// Adds a linear form to those that are tried.
    pub fn hint(mut self, form: impl Into<String>) -> Self {
        self.hints.push(form.into());
        self
    }

    /// Works in this run folder.
    pub fn out(self, folder: impl Into<PathBuf>) -> Self {
        Self { out: folder.into(), ..self }
    }

    /// Reads the table, fits it and writes the reports.
    pub fn run(&self, budget: &Budget) -> Result<(Run, Ending), RunError> {
        let events = &budget.events();
        events(Event::Phase(format!("reading {}", self.table.display())));
        let table = TableFile::read(&self.table, self.label.as_deref(), &budget.0)?;
        table.notes.iter().for_each(|note| events(Event::Note(note.clone())));
        let hints: Vec<Form> = self.hints.iter().map(|hint| Form::parse(hint, &table.variables)).try_collect()?;
        let title = one_line(&self.table.file_name().unwrap_or_default().to_string_lossy());
        let finished = crate::discover::describe_table(&table, title, &hints, &self.out, &budget.0, events)?;
        Ok((Run::reported(&self.out, finished.run, false, budget)?, finished.ending))
    }
}
