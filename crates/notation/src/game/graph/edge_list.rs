//! Edge lists: the checks on each edge, and `0-1,1-2:5` on the command line.

use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::Graph;

use super::{MAX_GRAPH, setup, too_large};
use crate::game::Setup;
use crate::game::notation::natural;
use crate::text::{is_blank, is_minus, span_of};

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
            return Err(too_large());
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
        list.read(&loose_cells(row), row, text)?;
    }
    let name = list.edges.iter().map(|(from, to)| format!("{from}-{to}")).join(",");
    Ok(list.finish(&name))
}

/// The cells of an edge, whatever marks stand between them. A dash joins the two vertices; anywhere else it is a minus sign.
pub fn loose_cells(row: &str) -> Vec<&str> {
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
