//! The rows of a delimited table: its lines split into cells, with quoted cells that span lines put together.

use csv::StringRecord;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_notation::text::is_blank;

use crate::import::cell::{Cell, is_spreadsheet_error};
use crate::import::splitter::Splitter;

/// The most lines that one row may span.
const MOST_LINES: u64 = 1000;

pub struct Row {
    /// The number of its first line.
    pub line: u64,
    pub text: String,
    pub cells: StringRecord,
    /// Whether it starts with `#`, and so may be a comment.
    pub is_hashed: bool,
}

impl Row {
    pub fn kinds(&self) -> impl Iterator<Item = Cell> {
        self.cells.iter().map(Cell::parse)
    }

    pub fn has_number(&self) -> bool {
        self.kinds().any(Cell::is_whole)
    }

    pub fn has_label(&self) -> bool {
        self.kinds().any(|cell| cell.label().is_some())
    }

    /// Whether it has a label, and a number beside it.
    pub fn is_point(&self) -> bool {
        let values = self.kinds().filter(|cell| cell.is_whole() || cell.is_label_word());
        self.has_number() && self.has_label() && values.count() > 1
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// The rows that hold something.
pub struct Rows<Lines> {
    lines: Lines,
    lines_read: u64,
    splitter: Splitter,
}

impl<Lines: Iterator<Item = Result<String, InputError>>> Rows<Lines> {
    pub fn new(lines: Lines, separator: char) -> Self {
        Self { lines, lines_read: 0, splitter: Splitter::new(separator) }
    }

    pub fn next_row(&mut self) -> Result<Option<Row>, InputError> {
        while let Some(text) = self.next_line()? {
            let is_rule =
                text.chars().all(|sign| is_blank(sign) || "-=:+|\"".contains(sign) || sign == self.splitter.separator);
            if !is_rule && !text.starts_with("```") {
                return self.row(text).map(Some);
            }
        }
        Ok(None)
    }

    fn next_line(&mut self) -> Result<Option<String>, InputError> {
        self.lines_read += 1;
        self.lines.next().transpose()
    }

    fn row(&mut self, mut text: String) -> Result<Row, InputError> {
        let line = self.lines_read;
        let unclosed = || InputError::new(format!("line {line} opens a quotation that is never closed"));
        let starts_with_hash = text.trim_start_matches([' ', '\t', '"']).starts_with('#');
        let cells = loop {
            match self.splitter.cells(&text) {
                Some(cells) => break cells,
                None if starts_with_hash => break StringRecord::from(vec![""]),
                None if self.lines_read >= line + MOST_LINES => return Err(unclosed()),
                None => text = text + "\n" + &self.next_line()?.ok_or_else(unclosed)?,
            }
        };
        // Two stray quotes, such as ditto marks, would hide the rows between them in one cell.
        let is_full = |part: &str| part.matches(self.splitter.separator).count() + 1 >= cells.len();
        if self.lines_read > line && self.splitter.separator != ' ' && text.lines().all(is_full) {
            return Err(InputError::new(format!("line {line} opens a quotation that takes in the next row")));
        }
        let is_rule = text.bytes().all(|byte| byte == b'#');
        let is_hashed = starts_with_hash && (is_rule || !cells.get(0).is_some_and(is_spreadsheet_error));
        Ok(Row { line, text, cells, is_hashed })
    }
}
