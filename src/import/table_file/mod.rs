//! A user's own labelled points, from CSV or Parquet. This file decides which columns mean what.

mod column;
mod delimited;
mod parquet;
#[cfg(test)]
mod tests;

use std::io::Read;
use std::path::Path;

use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::p_if;
use nimstrata_fit::Points;
use nimstrata_notation::formula::is_variable_name;
use nimstrata_notation::text::{excerpt, near_miss, one_of};

use self::column::{Cell, Column};
use crate::import::text;

const MAX_BYTES: u64 = 2 << 30;
/// The most columns, and the most cells, of a table.
const MAX_COLUMNS: usize = 1024;
const MAX_CELLS: usize = 200_000_000;
const CONFLICTS_SHOWN: usize = 20;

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

/// The cells of a file, before any of them has a meaning.
struct Sheet {
    columns: Vec<Column>,
    lines: Vec<u64>,
    line_noun: &'static str,
    notes: Vec<String>,
}

impl TableFile {
    /// Reads a table whose labels are in the column `label`, or in the one column that can hold them.
    pub fn read(path: &Path, label: Option<&str>) -> Result<Self, InputError> {
        let mut magic = [0; 4];
        let is_parquet = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("parquet"))
            || path.is_file()
                && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
                && &magic == b"PAR1";
        let sheet =
            if is_parquet { parquet::read(path) } else { delimited::parse(&text::read_up_to(path, MAX_BYTES)?, label) };
        sheet.and_then(|sheet| sheet.interpret(label)).map_err(|error| error.in_file(path.display()))
    }
}

fn check_size(columns: usize, rows: usize) -> Result<(), InputError> {
    if columns > MAX_COLUMNS || columns.saturating_mul(rows) > MAX_CELLS {
        return Err(InputError::new(format!(
            "the table is past the limit of {MAX_COLUMNS} columns or {MAX_CELLS} cells"
        )));
    }
    Ok(())
}

impl Sheet {
    fn interpret(mut self, label: Option<&str>) -> Result<TableFile, InputError> {
        if self.lines.is_empty() {
            return Err(InputError::new("the table has no rows of data")
                .with_help("each row needs whole numbers and a label: P or N, true or false, 1 or 0"));
        }
        let label = self.label_column(label)?;
        let label = self.columns.remove(label);
        let labels = self.values(&label, Cell::label, "a label: P or N, true or false, 1 or 0")?;
        if !label.has_outcome_letters() {
            self.notes.push(format!("the labels are in {}, where true or 1 means P", label.mention()));
        }
        let (mut variables, mut values) = (Vec::new(), Vec::new());
        for column in std::mem::take(&mut self.columns) {
            if column.is_variable() {
                values.push(self.values(&column, Cell::integer, "a whole number that fits in 64 bits")?);
                variables.push(variable_name(&column.name, &variables));
                if let Some(name) = variables.last().filter(|&name| *name != column.name && !column.name.is_empty()) {
                    self.notes.push(format!("{} is the variable {name}", column.mention()));
                }
            } else if !column.is_blank() {
                let why =
                    if column.is_row_index { "has no name, like a row index" } else { "does not hold whole numbers" };
                self.notes.push(format!("{} is left out: it {why}", column.mention()));
            }
        }
        if variables.is_empty() {
            return Err(InputError::new("the table has no column of whole numbers beside its labels"));
        }
        let entries = (0..labels.len()).flat_map(|row| values.iter().map(move |column| column[row])).collect_vec();
        let (points, lines) = self.distinct(&variables, &entries, &labels)?;
        Ok(TableFile { variables, points, lines, line_noun: self.line_noun, notes: self.notes })
    }

    fn label_column(&self, asked: Option<&str>) -> Result<usize, InputError> {
        let find = |wanted: &dyn Fn(&Column) -> bool| self.columns.iter().positions(wanted).collect_vec();
        let candidates = match asked.map(str::trim) {
            Some(asked) => vec![
                find(&|column| column.name == asked),
                find(&|column| column.name.to_lowercase() == asked.to_lowercase()),
                find(&|column| column.number.to_string() == asked),
            ],
            None => vec![
                find(&|column| column.is_named_like_labels() && (column.has_label_words() || column.is_binary())),
                find(&Column::has_label_words),
                find(&|column| column.is_named_like_labels()),
                find(&Column::is_binary),
            ],
        };
        let names =
            self.columns.iter().map(|column| column.name.as_str()).filter(|name| !name.is_empty()).collect_vec();
        match (candidates.iter().find(|found| !found.is_empty()).map(Vec::as_slice), asked) {
            (Some(&[only]), _) => Ok(only),
            (Some(several), _) => {
                let several = several.iter().map(|&index| self.columns[index].mention()).collect_vec();
                Err(InputError::new(format!("it is ambiguous whether the labels are in {}", one_of(&several)))
                    .with_help("choose with --label, by the column's name or its number from 1"))
            }
            (None, Some(asked)) => {
                let help = near_miss(asked, names.iter().copied()).map_or_else(
                    || format!("use {}, or a column's number from 1", one_of(&names)),
                    |meant| format!("did you mean `{meant}`?"),
                );
                Err(InputError::new(format!("the table has no column `{}`", excerpt(asked))).with_help(help))
            }
            (None, None) => Err(InputError::new("no column holds labels: P or N, true or false, 1 or 0")
                .with_help("name the column with --label to see which value is at fault")),
        }
    }

    /// Every cell of `column` as `read` gives it, or an error about the first that is not `wanted`.
    fn values<T>(&self, column: &Column, read: fn(Cell) -> Option<T>, wanted: &str) -> Result<Vec<T>, InputError> {
        let at = |row: usize| {
            format!("{} {} has {} in {}", self.line_noun, self.lines[row], column.quote(row), column.mention())
        };
        if let Some(row) = column.ambiguous_thousands() {
            return Err(InputError::new(format!(
                "{}, which is ambiguous: the mark may be for decimals or thousands",
                at(row)
            ))
            .with_help("write whole numbers with digits only"));
        }
        let value =
            |(row, &cell)| read(cell).ok_or_else(|| InputError::new(format!("{}, which must be {wanted}", at(row))));
        column.cells.iter().enumerate().map(value).collect()
    }

    /// Each point once, with its first line, unless some point has both labels.
    fn distinct(
        &self,
        variables: &[String],
        entries: &[i64],
        labels: &[bool],
    ) -> Result<(Points, Vec<u64>), InputError> {
        let (mut points, mut lines) = (Points::new(variables.len()), Vec::new());
        let mut first_rows: HashMap<&[i64], usize> = HashMap::with_capacity(labels.len());
        let mut conflicts = Vec::new();
        for (row, point) in entries.chunks(variables.len()).enumerate() {
            let first = *first_rows.entry(point).or_insert(row);
            if first == row {
                points.push(point, labels[row]);
                lines.push(self.lines[row]);
            } else if labels[first] != labels[row] {
                conflicts.push((point, [first, row]));
            }
        }
        if conflicts.is_empty() {
            return Ok((points, lines));
        }
        let shown = conflicts.iter().take(CONFLICTS_SHOWN).map(|(point, rows)| {
            let says = rows.map(|row| format!("{} on {} {}", p_if(labels[row]), self.line_noun, self.lines[row]));
            let point = variables.iter().zip(*point).map(|(name, value)| format!("{name} = {value}")).join(", ");
            format!("\n  {point} is {}", says.join(" but "))
        });
        let more = conflicts.len().checked_sub(CONFLICTS_SHOWN + 1).map(|rest| format!("\n  and {} more", rest + 1));
        Err(InputError::new(format!("some rows conflict, giving one point both labels:{}", shown.chain(more).join("")))
            .with_help("mend or remove those rows, or add the column that tells them apart"))
    }
}

/// A name for the column after those called `earlier`, as close to `header` as formulas allow.
fn variable_name(header: &str, earlier: &[String]) -> String {
    let words = header.split(|sign: char| !sign.is_ascii_alphanumeric() && sign != '_').filter(|word| !word.is_empty());
    let mut name: String = words.format("_").to_string().trim_start_matches('_').chars().take(64).collect();
    if name.is_empty() {
        name = format!("x{}", earlier.len() + 1);
    } else if name.starts_with(|first: char| first.is_ascii_digit()) {
        name.insert(0, 'n');
    }
    while !is_variable_name(&name) || earlier.contains(&name) {
        name.push('_');
    }
    name
}
