//! Splits a line into cells, by the rules of CSV.

use std::borrow::Cow;

use csv::StringRecord;
use csv_core::{ReadRecordResult, ReaderBuilder};
use itertools::Itertools;
use nimstrata_notation::text::is_blank;

/// The separators that a file may have, from the least likely to occur inside a cell to the most.
pub const SEPARATORS: [char; 5] = ['\t', ';', '|', ',', ' '];

/// Splits at one separator. A space stands for any run of white space.
pub struct Splitter {
    pub separator: char,
    reader: csv_core::Reader,
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Splitter {
    /// `separator` is one of [`SEPARATORS`].
    pub fn new(separator: char) -> Self {
        let reader = ReaderBuilder::new().delimiter(separator as u8).build();
        Self { separator, reader, bytes: Vec::new(), ends: Vec::new() }
    }

    /// The cells, with no quotes or blanks around them. `None` if a quotation is still open at the end of `line`.
    pub fn cells(&mut self, line: &str) -> Option<StringRecord> {
        // To CSV, a quote opens a cell only if no space comes before it.
        let line: Cow<str> = match self.separator {
            ' ' => line.split_whitespace().join(" ").into(),
            mark if line.contains(" \"") => line.split(mark).map(str::trim_start).join(&mark.to_string()).into(),
            _ => line.into(),
        };
        self.bytes.resize(line.len() + 1, 0);
        self.ends.resize(line.len() + 2, 0);
        self.reader.reset();
        let mut cells = StringRecord::with_capacity(line.len(), 8);
        if line.is_empty() {
            return Some(cells);
        }
        let (_, _, written, ended) = self.reader.read_record(line.as_bytes(), &mut self.bytes, &mut self.ends);
        let (state, ..) = self.reader.read_record(b"\n", &mut self.bytes[written..], &mut self.ends[ended..]);
        if state != ReadRecordResult::Record {
            return None;
        }
        for (&start, &end) in [0].iter().chain(&self.ends[..=ended]).tuple_windows() {
            cells.push_field(String::from_utf8_lossy(&self.bytes[start..end]).trim_matches(is_blank));
        }
        Some(cells)
    }
}

/// Whether the first of the `width` cells of `line` is quoted though others are not, as R writes the names of rows.
pub fn starts_like_a_row_name(line: &str, width: usize) -> bool {
    line.starts_with('"') && line.matches('"').count() < 2 * width
}
