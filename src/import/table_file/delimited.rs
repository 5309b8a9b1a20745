//! Reads CSV and its relatives: finds the separator and the header, and skips titles, comments and blank rows.

use csv::{ReaderBuilder, StringRecord};
use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_notation::text::excerpt;

use super::column::{Cell, Column, is_label_name};
use super::{Sheet, check_size};

/// A space stands for any run of spaces.
const SEPARATORS: [u8; 5] = *b" |\t;,";
/// The separator and the header are found from this many rows.
const SAMPLE_ROWS: usize = 200;

/// The cells of `text`, whose lines end in `\n`. `label` helps to recognise the header.
pub fn parse(text: &str, label: Option<&str>) -> Result<Sheet, InputError> {
    let samples = SEPARATORS.map(|separator| (separator, Rows::new(text, separator).sample()));
    let (separator, sample) = samples.into_iter().max_by_key(|(_, sample)| plausibility(sample)).unwrap_or_default();
    let (header, start) = find_header(&sample, label);
    let width = header.or(sample.get(start)).map_or(0, StringRecord::len);
    let columns = (0..width).map(|index| Column::new(header.map(|header| &header[index]), index + 1)).collect();
    let mut sheet = Sheet { columns, lines: Vec::new(), line_noun: "line", notes: Vec::new() };
    let mut rows = Rows::new(text, separator);
    for _ in 0..start {
        rows.advance()?;
    }
    // Rows of words alone are a footer if no data follows them, and a mistake otherwise.
    let mut words: Option<(u64, String)> = None;
    while let Some(line) = rows.advance()? {
        let row = &rows.record;
        if header.is_some_and(|header| header.iter().eq(row)) {
            continue;
        }
        if !row.iter().any(|cell| Cell::parse(cell).is_whole() || Cell::parse(cell).label().is_some()) {
            words.get_or_insert_with(|| (line, excerpt(&row.iter().join(" "))));
            continue;
        }
        if let Some((line, words)) = words {
            return Err(InputError::new(format!(
                "line {line} is among the data, but has no number or label: `{words}`"
            ))
            .with_help("start a comment with #"));
        }
        if row.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
            return Err(InputError::new(format!(
                "line {line} has {} cells, but the table has {width} columns",
                row.len()
            )));
        }
        check_size(width, sheet.lines.len() + 1)?;
        sheet.columns.iter_mut().enumerate().for_each(|(index, column)| column.push(row.get(index).unwrap_or("")));
        sheet.lines.push(line);
    }
    sheet.notes.extend(words.map(|(line, words)| format!("the text from line {line} on is left out: `{words}`")));
    Ok(sheet)
}

/// Higher when the cells look like data.
fn plausibility(sample: &[StringRecord]) -> i64 {
    let score = |cell: &str| match Cell::parse(cell) {
        Cell::Empty => 0,
        Cell::Other | Cell::Grouped => -1,
        _ => 4,
    };
    let of_row = |row: &StringRecord| row.iter().map(score).sum::<i64>();
    sample.iter().filter(|row| row.len() > 1).map(of_row).sum()
}

/// The header, if there is one, and how many rows come before the data.
fn find_header<'a>(sample: &'a [StringRecord], label: Option<&str>) -> (Option<&'a StringRecord>, usize) {
    let filled = |row: &StringRecord| row.iter().filter(|&cell| Cell::parse(cell) != Cell::Empty).count();
    let has_number = |row: &StringRecord| row.iter().any(|cell| Cell::parse(cell).is_whole());
    let widths = sample.iter().filter(|row| has_number(row)).map(filled).counts();
    let usual = widths.into_iter().max_by_key(|&(width, count)| (count, width)).map_or(0, |(width, _)| width);
    let is_wide = |row: &StringRecord| filled(row) >= 2 && 2 * filled(row) > usual;
    let names_labels = |cell: &str| {
        Cell::parse(cell) == Cell::Other
            && (is_label_name(cell) || label.is_some_and(|label| cell.trim().eq_ignore_ascii_case(label)))
    };
    let has_label = |row: &StringRecord| row.iter().any(|cell| Cell::parse(cell).label().is_some());
    let is_data = |row: &StringRecord| is_wide(row) && has_number(row) && !row.iter().any(names_labels);
    let first_data = sample.iter().position(|row| is_data(row) && has_label(row) && filled(row) >= usual);
    let above = &sample[..first_data.or_else(|| sample.iter().position(is_data)).unwrap_or(sample.len())];
    let header = (above.iter().rposition(|row| is_wide(row) && row.iter().any(names_labels)))
        .or_else(|| above.iter().rposition(|row| is_wide(row) && !has_number(row) && row.len() >= usual));
    match header {
        Some(index) => (Some(&sample[index]), index + 1),
        None => (None, sample.iter().position(is_data).unwrap_or(sample.len())),
    }
}

/// The rows that hold something, one at a time in `record`.
struct Rows<'a> {
    text: &'a str,
    separator: u8,
    reader: csv::Reader<&'a [u8]>,
    record: StringRecord,
}

impl<'a> Rows<'a> {
    fn new(text: &'a str, separator: u8) -> Self {
        let reader =
            ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
        Self { text, separator, reader, record: StringRecord::new() }
    }

    /// The first rows. A fault in one is reported later, if this separator is chosen.
    fn sample(mut self) -> Vec<StringRecord> {
        std::iter::from_fn(|| (self.advance() != Ok(None)).then(|| self.record.clone())).take(SAMPLE_ROWS).collect()
    }

    /// Reads the next row and gives the number of its line.
    fn advance(&mut self) -> Result<Option<u64>, InputError> {
        loop {
            let before = self.reader.position().clone();
            if !self.reader.read_record(&mut self.record).map_err(|error| InputError::new(error.to_string()))? {
                return Ok(None);
            }
            let consumed = &self.text.as_bytes()[before.byte() as usize..self.reader.position().byte() as usize];
            let line = before.line() + consumed.iter().take_while(|&&byte| byte == b'\n').count() as u64;
            if self.record.as_slice().contains('\n') && consumed.iter().filter(|&&byte| byte == b'"').count() % 2 == 1 {
                return Err(InputError::new(format!("line {line} opens a quotation that is never closed")));
            }
            let content = self.record.as_slice().trim_start();
            let is_rule = content.chars().all(|sign| sign.is_whitespace() || "-=:+".contains(sign));
            let is_comment = content.starts_with('#') && self.record[0].trim() != "#"
                || content.starts_with('#') && self.separator == b' ';
            if is_rule || is_comment {
                continue;
            }
            if self.separator == b' ' {
                self.record =
                    self.record.iter().flat_map(|cell| cell.split('\t')).filter(|cell| !cell.is_empty()).collect();
            }
            return Ok(Some(line));
        }
    }
}
