//! The distinct rows of a table file, as numbers, before any column has a meaning.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::error::{Explain, InputError};
use nimstrata_table::TableError;

use super::column::Column;
use crate::import::cell::Cell;

const MAX_COLUMNS: usize = 1024;
/// The most cells in the distinct rows.
const MAX_CELLS: usize = 200_000_000;
/// The budget is polled once in so many rows.
pub const POLL_ROWS: usize = 1024;

pub struct Sheet {
    pub columns: Vec<Column>,
    /// Row after row, with an entry for each column.
    pub entries: Vec<i64>,
    /// The first line with each row.
    pub lines: Vec<u64>,
    pub line_noun: &'static str,
    pub notes: Vec<String>,
    pub known: KnownRows,
}

impl Sheet {
    pub fn new(columns: Vec<Column>, line_noun: &'static str, notes: Vec<String>) -> Result<Self, InputError> {
        if columns.len() > MAX_COLUMNS {
            return Err(InputError::new(format!("the table is past the limit of {MAX_COLUMNS} columns")));
        }
        Ok(Self { columns, entries: Vec::new(), lines: Vec::new(), line_noun, notes, known: KnownRows::default() })
    }

    /// Adds a row, unless an equal one is there. `cell` gives the cell in each column, and its text.
    pub fn push<Text: AsRef<str>>(
        &mut self,
        line: u64,
        cell: impl Fn(usize) -> (Cell, Text),
        budget: &Budget,
    ) -> Result<(), TableError> {
        let (start, width) = (self.entries.len(), self.columns.len());
        self.entries.try_reserve(width).and(self.lines.try_reserve(1)).map_err(|_| Stop::Memory)?;
        for (index, column) in self.columns.iter_mut().enumerate() {
            let (cell, text) = cell(index);
            self.entries.push(column.record(line, cell, text.as_ref()));
        }
        match self.known.first_like(self.lines.len(), &self.entries, width, budget)? {
            Some(_) => self.entries.truncate(start),
            None if start >= MAX_CELLS => {
                return Err(InputError::new(format!("the table is past the limit of {MAX_CELLS} cells")).into());
            }
            None => self.lines.push(line),
        }
        Ok(())
    }
}

/// Finds the rows of a list by their entries. It holds only their numbers.
#[derive(Default)]
pub struct KnownRows {
    numbers: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl KnownRows {
    /// The known row that equals `row`, among those of this `width` in `entries`. If none does, `row` becomes known.
    pub fn first_like(
        &mut self,
        row: usize,
        entries: &[i64],
        width: usize,
        budget: &Budget,
    ) -> Result<Option<usize>, Stop> {
        let entries_of = |row: u32| &entries[row as usize * width..][..width];
        let hash = |&row: &u32| self.hasher.hash_one(entries_of(row));
        let row = u32::try_from(row).expect("the limit on cells is below 2^32");
        let own_hash = hash(&row);
        if let Some(&first) = self.numbers.find(own_hash, |&other| entries_of(other) == entries_of(row)) {
            return Ok(Some(first as usize));
        }
        if self.numbers.len() == self.numbers.capacity() {
            budget.reserve(2 * self.numbers.allocation_size() as u64)?;
            self.numbers.try_reserve(1, hash).map_err(|_| Stop::Memory)?;
        }
        self.numbers.insert_unique(own_hash, row, hash);
        Ok(None)
    }
}
