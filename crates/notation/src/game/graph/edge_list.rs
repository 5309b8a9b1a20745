//! Edge lists: two vertices and perhaps a weight on each line of a file, or `0-1,1-2:5` on the command line.

use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::Graph;

use super::{MAX_GRAPH, setup};
use crate::game::Setup;
use crate::game::notation::natural;
use crate::text::{integer, is_blank, is_minus, span_of};

/// What a header may call the two ends of an edge, and its weight.
const COLUMNS: [&[&str]; 3] = [&["from", "source", "u"], &["to", "target", "v"], &["weight", "w"]];

/// A simple graph that is being listed edge by edge.
#[derive(Default)]
pub struct EdgeList {
    pub vertices: usize,
    edges: Vec<(usize, usize)>,
    weights: Vec<Option<u64>>,
}

impl EdgeList {
    /// Adds the edge that two vertices and perhaps a weight describe.
    pub fn push(&mut self, numbers: &[u64]) -> Result<(), InputError> {
        let (&[from, to] | &[from, to, _]) = numbers else {
            let message =
                format!("an edge is two vertices and perhaps a weight, but this has {} numbers", numbers.len());
            return Err(InputError::new(message));
        };
        if from.max(to) >= MAX_GRAPH as u64 || self.edges.len() >= MAX_GRAPH {
            return Err(InputError::new(format!("the graph has more vertices or edges than the limit of {MAX_GRAPH}")));
        }
        let (from, to) = (from as usize, to as usize);
        if from == to {
            return Err(
                InputError::new(format!("the edge {from}-{to} is a loop")).with_help("join two different vertices")
            );
        }
        if self.edges.contains(&(from, to)) || self.edges.contains(&(to, from)) {
            return Err(InputError::new(format!("the edge {from}-{to} is listed twice"))
                .with_help("edges have no direction: list each once"));
        }
        self.vertices = self.vertices.max(from.max(to) + 1);
        self.edges.push((from, to));
        self.weights.push(numbers.get(2).copied());
        Ok(())
    }

    /// The game on the graph. If any edge has a weight, those that have none get 1.
    pub fn finish(self, name: &str) -> Setup {
        let weighted = self.weights.iter().any(Option::is_some);
        let weights = weighted.then(|| self.weights.iter().map(|weight| weight.unwrap_or(1)).collect());
        Setup { weights, ..setup(name, Graph { vertices: self.vertices, edges: self.edges }) }
    }

    /// Adds the edge in `cells`, which come from `row`, a slice of `text`.
    fn read(&mut self, cells: &[&str], row: &str, text: &str) -> Result<(), InputError> {
        let example = "an edge is two vertices, numbered from 0, and perhaps a weight: `0 1 5` or `0-1:5`";
        let numbers = cells.iter().map(|cell| natural(cell, text).map_err(|error| error.with_help(example)));
        self.push(&numbers.collect::<Result<Vec<_>, _>>()?).map_err(|error| error.at(text, span_of(row, text)))
    }
}

/// Reads `0-1,1-2:5`, a slice of `text`.
pub fn parse_inline(spec: &str, text: &str) -> Result<Setup, InputError> {
    let mut list = EdgeList::default();
    let separator = |sign| sign == ',' || sign == ';' || is_blank(sign) && !spec.contains([',', ';']);
    let rows =
        if spec.contains(is_minus) { spec.split(separator).collect_vec() } else { spec.split([',', ';']).collect() };
    for row in rows.into_iter().filter(|row| !row.trim().is_empty()) {
        list.read(&cells(row), row, text)?;
    }
    let name = list.edges.iter().map(|(from, to)| format!("{from}-{to}")).join(",");
    Ok(list.finish(&name))
}

/// Reads an edge from each of `lines`, which are slices of `text`, after any titles and a header.
pub fn parse_lines(lines: &[&str], text: &str) -> Result<EdgeList, InputError> {
    let (titles, rows) = lines.split_at(lines.iter().take_while(|line| is_title(line)).count());
    let header = titles.last().map(|line| cells(line)).unwrap_or_default();
    let column = |names: &[&str]| header.iter().position(|cell| names.contains(&cell.to_lowercase().as_str()));
    let columns = COLUMNS.map(column);
    let mut list = EdgeList::default();
    for row in rows {
        let mut cells = cells(row);
        if let [Some(_), Some(_), _] = columns {
            if cells.len() > header.len() {
                return Err(InputError::new("this row has more columns than the header").at(text, span_of(row, text)));
            }
            if columns[2].is_some() {
                cells = columns.iter().map_while(|&column| cells.get(column?).copied()).collect();
            }
        }
        list.read(&cells, row, text)?;
    }
    Ok(list)
}

/// Whether the line starts with two numbers.
pub fn is_edge(line: &str) -> bool {
    cells(line).iter().take(2).filter_map(|cell| integer(cell)).count() == 2
}

/// Whether the line is words, rather than a mistyped edge.
fn is_title(line: &str) -> bool {
    let has_a_word = line.split(|sign: char| !sign.is_alphabetic()).any(|word| word.len() >= 3);
    !is_edge(line) && (has_a_word || !line.contains(char::is_numeric))
}

/// The cells of a row. A dash joins the two vertices; anywhere else it is a minus sign.
fn cells(row: &str) -> Vec<&str> {
    let split = |part| {
        str::split(part, |sign| is_blank(sign) || ",;:|=()[]{}\"".contains(sign)).filter(|cell| !cell.is_empty())
    };
    let joined = row.split_once(is_minus).filter(|(before, after)| {
        split(before).count() == 1 && (before.ends_with(char::is_numeric) || !after.starts_with(char::is_numeric))
    });
    match joined {
        Some((from, rest)) => split(from).chain(split(rest.trim_start_matches(is_minus))).collect(),
        None => split(row).collect(),
    }
}
