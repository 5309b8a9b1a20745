//! One line of an edge list as cells, apart from its comment and its attributes.

use itertools::Itertools;
use nimstrata_notation::game::graph::loose_cells;
use nimstrata_notation::text::{is_blank, is_minus};

use crate::import::cell::{Cell, is_spreadsheet_error};
use crate::import::splitter::{SEPARATORS, Splitter};

#[derive(Clone)]
pub struct Row<'a> {
    /// The whole line, a slice of the file.
    pub text: &'a str,
    /// With no empty ones at the end.
    pub cells: Vec<String>,
    /// The keys and values of networkx's `{'weight': 3}`.
    pub attributes: Option<Vec<(&'a str, &'a str)>>,
}

impl<'a> Row<'a> {
    pub fn parse(text: &'a str, splitter: &mut Splitter) -> Self {
        let (body, attributes) = without_attributes(text);
        // R prints `[1,]` before each row of a matrix.
        let body =
            body.split_once(",] ").filter(|(name, _)| name.trim().starts_with('[')).map_or(body, |(_, rest)| rest);
        let split = splitter.cells(body);
        let mut cells = split.as_ref().map_or(vec![body], |cells| cells.iter().collect());
        while cells.pop_if(|last| last.is_empty()).is_some() {}
        let is_plain = cells.iter().all(|cell| is_number(cell)) || cells.contains(&"");
        let has_words = body.contains(|sign: char| sign.is_alphabetic() || "\"#".contains(sign));
        let is_joined = match cells[..] {
            [only] => only.contains(is_minus),
            [ends, weight] => ends.contains(is_minus) && is_number(weight),
            [_, dash, ..] => dash.chars().all(is_minus),
            [] => false,
        };
        if body.starts_with('(') && body.contains(") (") {
            // The vertices of networkx's grids are pairs.
            cells = body.split_inclusive(')').map(str::trim).filter(|cell| !cell.is_empty()).collect();
        } else if !is_plain && (!has_words || is_joined) && (2..=3).contains(&loose_cells(body).len()) {
            cells = loose_cells(body);
        }
        Self { text, cells: cells.into_iter().map(str::to_owned).collect(), attributes }
    }

    /// The cell in a column, which is empty past the end.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn attribute_weight(&self) -> Option<&'a str> {
        self.attributes.iter().flatten().find(|(key, _)| key.eq_ignore_ascii_case("weight")).map(|&(_, value)| value)
    }

    /// Whether some cell is a number, or stands for a missing one.
    pub fn has_value(&self) -> bool {
        self.cells.iter().any(|cell| is_number(cell) || !cell.is_empty() && Cell::parse(cell) == Cell::Missing)
    }

    pub fn starts_with_two_numbers(&self) -> bool {
        is_number(self.cell(0)) && is_number(self.cell(1))
    }
}

pub fn is_number(cell: &str) -> bool {
    Cell::parse(cell).is_whole()
}

/// The splitter for a file with this row in it.
pub fn splitter_for(row: &str) -> Splitter {
    let body = without_attributes(row.trim_matches(is_blank)).0;
    let splits = |&separator: &char| Splitter::new(separator).cells(body).is_some_and(|cells| cells.len() > 1);
    Splitter::new(SEPARATORS.into_iter().find(splits).unwrap_or(' '))
}

/// Whether a line without its `#` comment holds anything. `>A` and `>Z` start geng's reports, and `[,1]` R's columns.
pub fn has_content(line: &str) -> bool {
    let line = line.trim_matches(is_blank);
    let is_fence = line.starts_with("```") && line.len() < 16;
    let is_note = ["%", "//", "/*", ">A", ">Z", "[,"].iter().any(|start| line.starts_with(start));
    !is_fence && !is_note && line.contains(|sign| !",;|-=:\t \"".contains(sign))
}

/// The line up to its comment. A `#` that starts a cell after the first, or a spreadsheet's error, starts none.
pub fn without_comment(line: &str) -> &str {
    let starts_comment = |&at: &usize| {
        let word = line[at..].split(|sign| is_blank(sign) || ",;|".contains(sign)).next().unwrap_or_default();
        let is_in_a_word = line[..at].ends_with(|sign: char| sign.is_alphabetic() || "\"'".contains(sign));
        let follows_a_separator = line[..at].trim_end_matches(' ').ends_with([',', ';', '|', '\t']);
        let more_follows = line[at + word.len()..].starts_with([',', ';', '|', '\t']);
        let starts_a_cell = follows_a_separator && (more_follows || line[..at].ends_with([',', ';']) && word != "#");
        let is_error = is_spreadsheet_error(word) && (word.contains(char::is_alphabetic) || at > 0 || more_follows);
        !is_error && !is_in_a_word && !starts_a_cell
    };
    &line[..line.match_indices('#').map(|(at, _)| at).take(16).find(starts_comment).unwrap_or(line.len())]
}

/// What comes before a Python dictionary at the end of `line`, and the dictionary's entries.
fn without_attributes(line: &str) -> (&str, Option<Vec<(&str, &str)>>) {
    let parts = line.trim_end_matches([' ', '\t', '"']).strip_suffix('}').and_then(|line| line.split_once('{'));
    let Some((body, inside)) = parts.filter(|(_, inside)| inside.is_empty() || inside.starts_with(['\'', '"'])) else {
        return (line, None);
    };
    let entries = inside.split(',').filter_map(|entry| entry.split_once(':')).map(|(key, value)| {
        // numpy's scalars print as `np.int64(3)`.
        let plain = value.trim().strip_prefix("np.").and_then(|call| call.strip_suffix(')')?.split_once('('));
        [key, plain.map_or(value, |(_, number)| number)].map(|text| text.trim_matches([' ', '\'', '"'])).into()
    });
    (body.strip_suffix('"').unwrap_or(body), Some(entries.collect_vec()))
}
