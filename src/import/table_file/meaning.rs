//! Decides which columns of a sheet are the labels and the variables, and makes points of its rows.

use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::p_if;
use nimstrata_fit::Points;
use nimstrata_notation::formula::is_variable_name;
use nimstrata_notation::text::{excerpt, near_miss, one_of};
use nimstrata_table::TableError;

use super::TableFile;
use super::column::{Column, is_label_name};
use super::sheet::{KnownRows, POLL_ROWS, Sheet};

const CONFLICTS_SHOWN: usize = 20;

impl Sheet {
    pub fn interpret(mut self, label: Option<&str>, budget: &Budget) -> Result<TableFile, TableError> {
        self.known = KnownRows::default();
        if self.lines.is_empty() {
            let help = "each row needs whole numbers and a label: P or N, true or false, 1 or 0";
            return Err(InputError::new("the table has no rows of data").with_help(help).into());
        }
        let label = self.label_column(label)?;
        self.columns[label].check_labels(self.line_noun)?;
        if !self.columns[label].has_only_letters() {
            self.notes.push(format!("the labels are in {}, where true or 1 means P", self.columns[label].mention()));
        }
        let (kept, variables) = self.variable_columns(label)?;
        self.into_points(&kept, label, variables, budget)
    }

    fn label_column(&self, asked: Option<&str>) -> Result<usize, InputError> {
        let find = |wanted: &dyn Fn(&Column) -> bool| {
            self.columns.iter().positions(|column| !column.is_row_index && wanted(column)).collect_vec()
        };
        let candidates = match asked.map(str::trim) {
            Some(asked) => vec![
                find(&|column| column.name == asked),
                find(&|column| column.name.to_lowercase() == asked.to_lowercase()),
                find(&|column| column.number.to_string() == asked),
            ],
            None => vec![
                find(&|column| is_label_name(&column.name) && (column.has_label_words() || column.is_binary())),
                find(&Column::has_label_words),
                find(&|column| is_label_name(&column.name)),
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

    /// The indices and the names of the variables. Every other column gets a note.
    fn variable_columns(&mut self, label: usize) -> Result<(Vec<usize>, Vec<String>), InputError> {
        let (mut kept, mut names) = (Vec::new(), Vec::new());
        let others = || self.columns.iter().enumerate().filter(|&(index, column)| index != label && !column.is_blank());
        let has_a_sure_one = others().any(|(_, column)| column.is_variable() && !column.may_be_row_index);
        for (index, column) in others() {
            let mut values = self.entries[index..].iter().step_by(self.columns.len());
            let objection = if !column.is_variable() {
                column.objection(self.line_noun)
            } else if column.may_be_row_index
                && has_a_sure_one
                && (column.check_integers(self.line_noun).is_err() || values.all_unique())
            {
                "it names the rows. To make it a variable, rename it, or make it a plain column".to_owned()
            } else {
                self.notes.extend(column.check_integers(self.line_noun)?);
                let name = variable_name(&column.name, &names);
                if name != column.name && !column.name.is_empty() {
                    self.notes.push(format!("{} is the variable {name}", column.mention()));
                }
                kept.push(index);
                names.push(name);
                continue;
            };
            self.notes.push(format!("{} is left out: {objection}", column.mention()));
        }
        if kept.is_empty() {
            return Err(self.with_notes("the table has no column of whole numbers beside its labels".to_owned()));
        }
        Ok((kept, names))
    }

    /// Each point once, with its first line, unless some point has both labels. The points take the place of the rows.
    fn into_points(
        mut self,
        kept: &[usize],
        label: usize,
        variables: Vec<String>,
        budget: &Budget,
    ) -> Result<TableFile, TableError> {
        let (mut labels, mut shown, mut conflicts) = (Vec::new(), String::new(), 0);
        for row in 0..self.lines.len() {
            if row % POLL_ROWS == 0 {
                budget.check()?;
            }
            let (from, to) = (row * self.columns.len(), labels.len() * kept.len());
            let is_p = self.entries[from + label] == 1;
            kept.iter().zip(to..).for_each(|(column, to)| self.entries[to] = self.entries[from + column]);
            match self.known.first_like(labels.len(), &self.entries, kept.len(), budget)? {
                None => {
                    self.lines[labels.len()] = self.lines[row];
                    labels.push(is_p);
                }
                Some(first) if labels[first] != is_p => {
                    conflicts += 1;
                    if conflicts <= CONFLICTS_SHOWN {
                        let says =
                            |is_p, row: usize| format!("{} on {} {}", p_if(is_p), self.line_noun, self.lines[row]);
                        let values = variables.iter().zip(&self.entries[to..]);
                        let point = values.map(|(name, value)| format!("{name} = {value}")).join(", ");
                        shown += &format!("\n  {point} is {} but {}", says(!is_p, first), says(is_p, row));
                    }
                }
                Some(_) => {}
            }
        }
        if conflicts > CONFLICTS_SHOWN {
            shown += &format!("\n  and {} more", conflicts - CONFLICTS_SHOWN);
        }
        if conflicts > 0 {
            let error = self.with_notes(format!("some rows conflict, giving one point both labels:{shown}"));
            return Err(error.with_help("mend or remove those rows, or add the column that tells them apart").into());
        }
        self.entries.truncate(labels.len() * kept.len());
        self.entries.shrink_to_fit();
        self.lines.truncate(labels.len());
        let points = Points::of_rows(kept.len(), self.entries, labels);
        Ok(TableFile { variables, points, lines: self.lines, line_noun: self.line_noun, notes: self.notes })
    }

    /// An error whose cause may be a column that was left out.
    fn with_notes(&self, message: String) -> InputError {
        InputError::new(message + &self.notes.iter().map(|note| format!("\nnote: {note}")).join(""))
    }
}

/// A name for the column after those called `earlier`, as close to `header` as formulas allow.
fn variable_name(header: &str, earlier: &[String]) -> String {
    let words = header.split(|sign: char| !sign.is_alphanumeric() && sign != '_').filter(|word| !word.is_empty());
    let mut name: String = words.format("_").to_string().trim_start_matches('_').chars().take(64).collect();
    if name.is_empty() {
        name = format!("x{}", earlier.len() + 1);
    } else if !name.starts_with(char::is_alphabetic) {
        name.insert(0, 'n');
    }
    while !is_variable_name(&name) || earlier.contains(&name) {
        name.push('_');
    }
    name
}
