//! Finds the separator, the header and the start of the data from the first lines of a table.

use std::cmp::Reverse;

use csv::StringRecord;
use itertools::Itertools;

use super::column::{Column, is_label_name};
use super::rows::{Row, Rows};
use crate::import::cell::Cell;
use crate::import::splitter::{SEPARATORS, Splitter, starts_like_a_row_name};

pub struct Layout {
    pub separator: char,
    /// The line of the header, and its cells.
    pub header: Option<(u64, StringRecord)>,
    /// The lines before this one are titles, comments and the header.
    pub first_line: u64,
    pub columns: Vec<Column>,
    /// Whether the first column holds text, so that a cell there may start with `#`.
    pub starts_with_text: bool,
}

impl Layout {
    /// `label` helps to recognise the header.
    pub fn of(sample: &[String], label: Option<&str>) -> Self {
        let rows_by = |separator| {
            let mut rows = Rows::new(sample.iter().cloned().map(Ok), separator);
            (separator, std::iter::from_fn(|| rows.next_row().ok()?).collect_vec())
        };
        let split = SEPARATORS.into_iter().map(rows_by).min_by_key(|(_, rows)| Reverse(regularity(rows)));
        let (separator, rows) = split.unwrap_or_default();
        let has_plain_data = rows.iter().any(|row| !row.is_hashed && row.is_point());
        let sure = rows.iter().filter(|row| !row.is_hashed || !has_plain_data && row.is_point()).collect_vec();
        let widths = sure.iter().filter(|row| row.has_number()).map(|row| row.filled()).counts();
        let usual = widths.into_iter().max_by_key(|&(width, count)| (count, width)).map_or(0, |(width, _)| width);

        let top = Top { usual, label };
        let numbered = sure.first().is_some_and(|first| numbers_its_columns(first, &sure[1..]));
        let is_data = |row: &&Row| top.is_wide(row) && row.has_number() && !top.names_labels(&row.cells);
        let first_full = sure.iter().position(|row| is_data(row) && row.has_label() && row.filled() >= usual);
        let first_data = sure.iter().position(is_data);
        let (above, data) = sure.split_at(if numbered { 1 } else { first_full.or(first_data).unwrap_or(sure.len()) });

        let plain = if numbered { Some(above[0]) } else { top.header(above, data) };
        let start = first_data.map_or(u64::MAX, |index| sure[index].line);
        let width = first_data.map_or(0, |index| sure[index].cells.len());
        let mut comments = rows.iter().rev().filter(|row| row.is_hashed && row.line < start);
        let header = plain
            .map(|row| (row.line, row.cells.clone()))
            .or_else(|| comments.find_map(|row| top.in_comment(row, width)));

        let names = header.as_ref().map(|(_, cells)| cells);
        let is_named = top.has_row_names(names, data);
        let names = match names {
            Some(names) => is_named.then_some("").into_iter().chain(names).map(Some).collect_vec(),
            None => (0..width).map(|index| (is_named && index == 0).then_some("")).collect(),
        };
        let columns = names.into_iter().zip(1..).map(|(name, number)| Column::new(name, number)).collect_vec();
        let is_value = |row: &&&Row| row.kinds().next().is_some_and(|cell| cell.is_whole() || cell.is_label_word());
        let starts_with_text = 2 * data.iter().filter(is_value).count() < data.len()
            || columns.first().is_some_and(|first| first.is_row_index || first.may_be_row_index);
        Self { separator, first_line: plain.map_or(start, |row| row.line + 1), header, columns, starts_with_text }
    }
}

/// Higher the more rows have one number of cells, and look like data.
fn regularity(rows: &[Row]) -> usize {
    let weight = |row: &Row| match (row.is_point(), row.is_hashed) {
        (true, false) => 16,
        (false, false) => 1 + 3 * usize::from(row.has_number()),
        (is_point, true) => is_point.into(),
    };
    let by_width = rows.iter().filter(|row| row.cells.len() > 1).map(|row| (row.cells.len(), weight(row)));
    by_width.into_grouping_map().sum().into_values().max().unwrap_or(0)
}

/// Whether `first` is `0,1,2`, which pandas writes for columns with no names, and cannot be a row like the `others`.
fn numbers_its_columns(first: &Row, others: &[&Row]) -> bool {
    let numbers = first.cells.iter().skip_while(|cell| cell.is_empty()).collect_vec();
    let ends_in_a_label = |row: &&Row| row.kinds().last().is_some_and(|cell| cell.label().is_some());
    (numbers.len() > 1 && numbers.iter().zip(0..).all(|(cell, number)| cell.parse() == Ok(number)))
        && (numbers.len() < first.cells.len() || numbers.len() > 2 && others.iter().all(ends_in_a_label))
}

/// What tells the top of a table from its data.
struct Top<'a> {
    /// The commonest number of filled cells in a row.
    usual: usize,
    label: Option<&'a str>,
}

impl Top<'_> {
    fn is_wide(&self, row: &Row) -> bool {
        row.filled() >= 2 && 2 * row.filled() > self.usual
    }

    fn label_at(&self, cells: &StringRecord) -> Option<usize> {
        let is_asked = |cell: &str| self.label.is_some_and(|label| cell.eq_ignore_ascii_case(label));
        cells.iter().position(|cell| Cell::parse(cell) == Cell::Other && (is_label_name(cell) || is_asked(cell)))
    }

    fn names_labels(&self, cells: &StringRecord) -> bool {
        self.label_at(cells).is_some()
    }

    /// The likeliest header among the rows `above` the data. A row such as `NA,NA,P` is the least likely.
    fn header<'r>(&self, above: &[&'r Row], data: &[&Row]) -> Option<&'r Row> {
        let fits = |row: &Row| row.cells.len() >= self.usual || self.has_row_names(Some(&row.cells), data);
        let is_like_data = |row: &Row| {
            let below = data.first().into_iter().flat_map(|row| row.kinds());
            row.kinds().zip(below).any(|(cell, below)| cell.is_label_word() && below.is_label_word())
                || row.cells.iter().any(|cell| !cell.is_empty() && Cell::parse(cell) == Cell::Missing)
        };
        (above.iter().copied())
            .filter(|row| self.is_wide(row) && (self.names_labels(&row.cells) || !row.has_number() && fits(row)))
            .max_by_key(|row| (fits(row), self.names_labels(&row.cells), !is_like_data(row)))
    }

    /// The names in a comment such as numpy's `# a,b,label`, whose separator need not be that of the rows.
    fn in_comment(&self, row: &Row, width: usize) -> Option<(u64, StringRecord)> {
        let are_names = |cells: &StringRecord| {
            let is_name = |cell: &str| !Cell::parse(cell).is_whole() && !cell.contains([':', '=']);
            cells.len() == width && (self.names_labels(cells) || cells.iter().all(is_name))
        };
        let text = row.text.trim_start().trim_start_matches('#');
        let mut splits = SEPARATORS.into_iter().filter_map(|separator| Splitter::new(separator).cells(text));
        Some((row.line, splits.find(are_names)?))
    }

    /// Whether each row starts with its name, for which the header has no cell. R's `write.table` does that.
    fn has_row_names(&self, header: Option<&StringRecord>, data: &[&Row]) -> bool {
        let Some(first) = data.first() else { return false };
        let is_quoted = starts_like_a_row_name(&first.text, first.cells.len());
        let numbers = || data.iter().map(|row| row.cells[0].parse::<u64>().ok());
        let counts_up = (0..=1).any(|start| numbers().eq((start..).map(Some).take(data.len())));
        let Some(header) = header else { return is_quoted && counts_up };
        let is_label = |cell: &str| Cell::parse(cell).label().is_some();
        let labels_agree = self.label_at(header).map(|at| first.cells.get(at + 1).is_some_and(is_label));
        first.cells.get(header.len()).is_some_and(|last| !last.is_empty() && first.cells.len() == header.len() + 1)
            && data.iter().map(|row| &row.cells[0]).all_unique()
            && labels_agree.unwrap_or(is_quoted || counts_up && data.len() > 2)
    }
}
