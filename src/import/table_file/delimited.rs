//! Reads CSV and its relatives row by row. Whatever is not taken as data is a plain comment, or gets a note.

use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_notation::text::{excerpt, is_blank};
use nimstrata_table::TableError;

use super::layout::Layout;
use super::rows::{Row, Rows};
use super::sheet::{POLL_ROWS, Sheet};
use crate::import::cell::{Cell, is_spreadsheet_error};

/// The layout is found from the lines up to this many with a digit in them.
const SAMPLE_ROWS: usize = 200;
const MOST_SAMPLE_LINES: usize = 100_000;

/// `label` helps to recognise the header.
pub fn read(
    mut lines: impl Iterator<Item = Result<String, InputError>>,
    label: Option<&str>,
    budget: &Budget,
) -> Result<Sheet, TableError> {
    let (mut sample, mut promising) = (Vec::new(), 0);
    while promising < SAMPLE_ROWS
        && sample.len() < MOST_SAMPLE_LINES
        && let Some(line) = lines.next().transpose()?
    {
        promising += usize::from(line.contains(char::is_numeric) && !line.starts_with("# "));
        sample.push(line);
    }
    let mut layout = Layout::of(&sample, label);
    let mut sheet = Sheet::new(std::mem::take(&mut layout.columns), "line", Vec::new())?;
    let mut rows = Rows::new(sample.into_iter().map(Ok).chain(lines), layout.separator);
    let [mut titles, mut commented_out, mut footer] = [Skipped::default(), Skipped::default(), Skipped::default()];
    let (width, header) = (sheet.columns.len(), layout.header.as_ref());
    for count in 0.. {
        if count % POLL_ROWS == 0 {
            budget.check()?;
        }
        let Some(row) = rows.next_row()? else { break };
        let is_header = header.is_some_and(|(line, cells)| row.line == *line || row.cells.iter().eq(cells));
        let is_above =
            row.line < layout.first_line && (!row.is_hashed || header.is_some_and(|(line, _)| row.line < *line));
        if is_header || row.is_hashed && !has_the_shape_of_data(&row, width, layout.separator) {
            continue;
        }
        let is_value = |text| Cell::parse(text).is_whole() || Cell::parse(text).label().is_some();
        if is_above && (header.is_some() || !row.is_point() || !row.kinds().any(Cell::is_label_word)) {
            titles.add(&row);
        } else if row.is_hashed && !layout.starts_with_text {
            commented_out.add(&row);
        } else if !row.cells.iter().any(|cell| is_value(cell) || is_spreadsheet_error(cell)) {
            footer.add(&row);
        } else if let Some((line, words)) = &footer.first {
            let error =
                InputError::new(format!("line {line} is among the data, but has no number or label: `{words}`"));
            return Err(error.with_help("start a comment with #").into());
        } else if row.cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            let message = format!("line {} has {} cells, but the table has {width} columns", row.line, row.cells.len());
            return Err(InputError::new(message).with_help("put quotes around a cell that holds the separator").into());
        } else {
            let text = |index| row.cells.get(index).unwrap_or_default();
            sheet.push(row.line, |index| (Cell::parse(text(index)), text(index)), budget)?;
        }
    }
    let notes = [(titles, "a title"), (commented_out, "a comment"), (footer, "a footer")];
    sheet.notes.extend(notes.into_iter().filter_map(|(skipped, role)| skipped.note(role)));
    Ok(sheet)
}

/// Whether a line that starts with `#` could also be a row. Prose has a space there, and must look more like one.
fn has_the_shape_of_data(row: &Row, width: usize, separator: char) -> bool {
    if separator == ' ' || row.cells[0].trim_start_matches('#').starts_with(is_blank) {
        row.cells.len() == width && &row.cells[0] != "#" && row.is_point()
    } else {
        row.cells.len() >= width && (row.has_number() || row.has_label())
    }
}

/// Rows that are left out for one reason.
#[derive(Default)]
struct Skipped {
    first: Option<(u64, String)>,
    count: u64,
}

impl Skipped {
    fn add(&mut self, row: &Row) {
        self.first.get_or_insert_with(|| (row.line, excerpt(&row.cells.iter().join(" "))));
        self.count += 1;
    }

    fn note(self, role: &str) -> Option<String> {
        let (line, text) = self.first?;
        let others = if self.count > 1 { format!(", with {} more like it", self.count - 1) } else { String::new() };
        Some(format!("line {line} is left out as {role}{others}: `{text}`"))
    }
}
