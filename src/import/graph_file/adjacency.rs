//! Adjacency matrices, and adjacency lists: `0: 1 2` as nauty's `showg` prints them, or `0 1 2` as networkx does.

use itertools::Itertools;
use nimstrata_core::error::InputError;
use nimstrata_notation::text::is_blank;

use super::content;
use super::listing::Listing;
use super::row::{Row, is_number, splitter_for};
use crate::import::cell::Cell;

/// Reads `rows` if they are a matrix, and says whether they were.
///
/// A symmetric matrix with a zero diagonal is never a list of edges too: the second row would repeat the first edge.
pub fn read_matrix(rows: &[Row], listing: &mut Listing) -> Result<bool, InputError> {
    let width = rows.last().map_or(0, |row| row.cells.len());
    for (labels, order) in [(0, width), (1, width.saturating_sub(1))] {
        let (header, body) = match rows {
            _ if order < 2 => continue,
            _ if rows.len() == order && labels == 0 => (None, rows),
            [header, body @ ..] if body.len() == order && (order..=order + 1).contains(&header.cells.len()) => {
                (Some(&header.cells[header.cells.len() - order..]), body)
            }
            _ => continue,
        };
        let entry = |row: usize, column: usize| body[row].cell(labels + column);
        let is_zero = |cell: &str| Cell::parse(cell) == Cell::Integer(0);
        let pairs = || (0..order).cartesian_product(0..order);
        let is_labelled =
            labels == 1 && header.is_some_and(|names| names.iter().eq(body.iter().map(|row| row.cell(0))));
        let is_hollow = (0..order).all(|at| is_zero(entry(at, at)));
        let is_symmetric = pairs().all(|(row, column)| entry(row, column) == entry(column, row));
        let is_matrix = is_labelled && order > 3
            || is_hollow && (is_labelled || is_symmetric && order > 2)
            || is_hollow && order > 3 && header.is_none_or(|names| names[0] == "V1");
        if !is_matrix || body.iter().any(|row| row.cells.len() != width) {
            continue;
        }
        let name = |at: usize| match header {
            _ if labels == 1 => body[at].cell(0).to_owned(),
            Some(names) => names[at].clone(),
            None => at.to_string(),
        };
        (0..order).try_for_each(|at| listing.vertex(&name(at), None))?;
        listing.may_mirror = true;
        listing.notes.push("the file is read as the adjacency matrix of a graph with no directions".to_owned());
        for (row, column) in pairs().filter(|&(row, column)| !is_zero(entry(row, column))) {
            listing.edge([&name(row), &name(column)], Some(entry(row, column)), listing.place(body[row].text))?;
        }
        return Ok(true);
    }
    Ok(false)
}

/// networkx's lists look like edge lists but for the date in their first comments.
fn is_by_networkx(text: &str) -> bool {
    text.lines().take(3).any(|line| line.starts_with("# GMT "))
}

/// The vertex and the rest of `0: 1 2`.
fn headed(line: &str) -> Option<(&str, &str)> {
    let (vertex, rest) = line.split_once(':').map(|(vertex, rest)| (vertex.trim(), rest))?;
    (!vertex.is_empty()
        && vertex != "graph"
        && vertex != "g6"
        && vertex.chars().all(char::is_alphanumeric)
        && !rest.contains(':'))
    .then_some((vertex, rest))
}

pub fn is_showg_title(line: &str) -> bool {
    line.starts_with("Graph ") && line.contains(", order ")
}

pub fn is_list(text: &str, lines: &[&str]) -> bool {
    is_by_networkx(text) || lines.iter().all(|line| headed(line).is_some() || is_showg_title(line))
}

pub fn read_list(listing: &mut Listing) -> Result<(), InputError> {
    let lines = content(listing.text).collect_vec();
    listing.may_mirror = true;
    if lines.iter().any(|line| line.ends_with('}')) {
        return read_multiline(&lines, listing);
    }
    for (index, line) in lines.into_iter().enumerate() {
        if is_showg_title(line) && index > 0 {
            return Err(listing.error(line, "a second graph starts here; to give several, use graph6"));
        }
        let is_mark = |sign| is_blank(sign) || ":,;[]".contains(sign);
        let mut words = line.split(is_mark).filter(|word| !word.is_empty() && !is_showg_title(line));
        if let Some(vertex) = words.next() {
            // Only networkx is sure to give every vertex a line.
            if is_by_networkx(listing.text) {
                listing.vertex(vertex, None)?;
            }
            words.try_for_each(|other| listing.edge([vertex, other], None, listing.place(other)))?;
        }
    }
    Ok(())
}

/// A line `vertex degree`, and then a line `neighbour {attributes}` for each edge.
fn read_multiline(lines: &[&str], listing: &mut Listing) -> Result<(), InputError> {
    let (mut vertex, mut splitter) = (String::new(), splitter_for(lines[0]));
    for row in lines.iter().map(|line| Row::parse(line, &mut splitter)) {
        match (&row.cells[..], &row.attributes) {
            ([name, degree], None) if is_number(degree) => {
                listing.vertex(name, None)?;
                vertex.clone_from(name);
            }
            ([other], Some(_)) => listing.edge([&vertex, other], row.attribute_weight(), listing.place(row.text))?,
            _ => {
                return Err(
                    listing.error(row.text, "expected a vertex and its degree, or a neighbour and its attributes")
                );
            }
        }
    }
    Ok(())
}
