//! One column of a table file: how many cells of each kind it has, and the first that could be at fault.

use nimstrata_core::error::{Explain, InputError};
use nimstrata_notation::text::{excerpt, is_blank, one_line};

use crate::import::cell::{Cell, has_three_zeros, names_an_index};

/// What a header may call the column of labels.
const LABEL_NAMES: [&str; 7] = ["label", "outcome", "is_p", "isp", "class", "result", "status"];

pub fn is_label_name(header: &str) -> bool {
    LABEL_NAMES.iter().any(|name| header.trim_matches(is_blank).eq_ignore_ascii_case(name))
}

#[derive(Default)]
pub struct Column {
    /// Empty if the file gives none.
    pub name: String,
    /// Its place in the file, from 1.
    pub number: usize,
    /// Whether it is the nameless numbering of rows that pandas and R write.
    pub is_row_index: bool,
    /// Whether it only names the rows, should it turn out to have no value twice.
    pub may_be_row_index: bool,
    counts: Counts,
    first_non_integer: Option<Example>,
    first_non_label: Option<Example>,
    /// The first cell like `1.000`, which may be one or a thousand.
    first_padded: Option<Example>,
}

#[derive(Default)]
struct Counts {
    filled: u64,
    whole: u64,
    padded: u64,
    labels: u64,
    letters: u64,
    truths: u64,
    grouped: u64,
}

/// A cell for a message.
struct Example {
    line: u64,
    cell: Cell,
    text: String,
}

impl Column {
    /// `name` is `None` in a table with no header.
    pub fn new(name: Option<&str>, number: usize) -> Self {
        let is_row_index = name.is_some_and(|name| {
            number == 1 && ["", "...1"].contains(&name)
                || name.starts_with("Unnamed: 0")
                || name.starts_with("__index_")
        });
        let name = one_line(name.unwrap_or_default());
        Self { may_be_row_index: names_an_index(&name), name, number, is_row_index, ..Self::default() }
    }

    /// Takes note of a cell, and gives the number that stands for it. A label is 1 for P.
    pub fn record(&mut self, line: u64, cell: Cell, text: &str) -> i64 {
        let example = || {
            let text = match cell {
                Cell::Integer(number) if text.is_empty() => number.to_string(),
                _ => excerpt(text),
            };
            Example { line, cell, text }
        };
        self.counts.filled += u64::from(cell != Cell::Missing);
        self.counts.whole += u64::from(cell.is_whole());
        match cell {
            Cell::Letter(_) => self.counts.letters += 1,
            Cell::Truth(_) => self.counts.truths += 1,
            Cell::Grouped => self.counts.grouped += 1,
            Cell::Integer(number) if has_three_zeros(text) => {
                self.counts.padded += 1;
                if (1..1000).contains(&number.unsigned_abs()) {
                    self.first_padded.get_or_insert_with(example);
                }
            }
            _ => {}
        }
        match cell.label() {
            Some(_) => self.counts.labels += 1,
            None => _ = self.first_non_label.get_or_insert_with(example),
        }
        let Cell::Integer(number) = cell else {
            self.first_non_integer.get_or_insert_with(example);
            return (cell.label() == Some(true)).into();
        };
        if self.is_row_index { 0 } else { number }
    }

    pub fn mention(&self) -> String {
        if self.name.is_empty() {
            format!("column {}", self.number)
        } else {
            format!("column `{}`", excerpt(&self.name))
        }
    }

    pub fn is_blank(&self) -> bool {
        self.counts.filled == 0 && self.name.is_empty()
    }

    /// Whether it is meant to hold whole numbers. A few other cells are then mistakes, to be reported.
    pub fn is_variable(&self) -> bool {
        let Counts { filled, whole, grouped, .. } = self.counts;
        !self.is_row_index && (self.is_mostly(whole) || grouped > 0 && whole + grouped == filled)
    }

    pub fn has_label_words(&self) -> bool {
        !self.is_row_index && self.is_mostly(self.counts.letters + self.counts.truths)
    }

    pub fn has_only_letters(&self) -> bool {
        self.counts.letters == self.counts.filled
    }

    pub fn is_binary(&self) -> bool {
        !self.is_row_index && self.counts.filled > 0 && self.counts.labels == self.counts.filled
    }

    /// Why the column is no variable.
    pub fn objection(&self, line_noun: &str) -> String {
        match &self.first_non_integer {
            Some(example) if !self.is_row_index => {
                format!("it does not hold whole numbers ({line_noun} {} has {})", example.line, example.quoted())
            }
            _ => "it has no name, like a row index".to_owned(),
        }
    }

    /// Refuses the first cell that is no label.
    pub fn check_labels(&self, line_noun: &str) -> Result<(), InputError> {
        let why = "must be a label: P or N, true or false, 1 or 0";
        self.first_non_label.as_ref().map_or(Ok(()), |example| Err(self.refusal(example, line_noun, why)))
    }

    /// Refuses the first cell that is not surely a whole number. Gives a note on `1.000`, if all cells are like it.
    pub fn check_integers(&self, line_noun: &str) -> Result<Option<String>, InputError> {
        let padded = self.first_padded.as_ref();
        let Some(example) =
            self.first_non_integer.as_ref().or(padded.filter(|_| self.counts.padded < self.counts.whole))
        else {
            return Ok(
                padded.map(|first| format!("in {}, the mark in {} is for decimals", self.mention(), first.quoted()))
            );
        };
        let why = match example.cell {
            Cell::Grouped | Cell::Integer(_) => "is ambiguous: the mark may be for decimals or thousands",
            Cell::Rounded => "may have been rounded: it is too large for the floating-point form that it was saved in",
            _ => "must be a whole number that fits in 64 bits",
        };
        Err(self.refusal(example, line_noun, why).with_help("save whole numbers as integers, with digits only"))
    }

    fn refusal(&self, example: &Example, line_noun: &str, why: &str) -> InputError {
        InputError::new(format!(
            "{line_noun} {} has {} in {}, which {why}",
            example.line,
            example.quoted(),
            self.mention()
        ))
    }

    fn is_mostly(&self, count: u64) -> bool {
        2 * count >= self.counts.filled.max(1)
    }
}

impl Example {
    fn quoted(&self) -> String {
        if self.text.is_empty() { "nothing".to_owned() } else { format!("`{}`", self.text) }
    }
}
