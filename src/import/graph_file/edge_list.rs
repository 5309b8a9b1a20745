//! Edge lists: two vertices and perhaps a weight on each line, or in the columns that a header names.

use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_notation::game::graph::{MAX_GRAPH, too_large};
use nimstrata_notation::text::{excerpt, span_of};

use super::columns::{Columns, sure_ends};
use super::listing::{Listing, directed};
use super::row::{Row, has_content, splitter_for, without_comment};
use super::{adjacency, preamble};
use crate::import::splitter::{Splitter, starts_like_a_row_name};

/// No list of a graph within the limits needs more.
const MOST_LINES: usize = 3 * MAX_GRAPH;

pub fn read(listing: &mut Listing) -> Result<(), InputError> {
    let text = listing.text;
    let lines = text.lines().map(without_comment).filter(|line| has_content(line));
    let lines = lines.skip_while(|line| adjacency::is_showg_title(line)).collect_vec();
    let mut splitter = splitter_for(lines.last().unwrap_or(&""));
    let is_too_wide = |line: &&str| line.len() > 64 * MAX_GRAPH;
    if lines.len() > MOST_LINES || lines.iter().any(is_too_wide) {
        return Err(too_large());
    }
    let mut rows = lines.iter().map(|line| Row::parse(line, &mut splitter)).collect_vec();
    drop_empty_columns(&mut rows);
    if adjacency::read_matrix(&rows, listing)? {
        return Ok(());
    }
    let mut edges = &rows[..];
    let header = preamble::take_header(&mut edges, splitter.separator == ' ', listing)?;
    let header = header.or_else(|| header_in_comment(edges.first()?, text));
    if header.is_none() {
        preamble::take_counts(&mut edges, listing)?;
    }
    let names = names(header.as_ref(), edges);
    let columns = if names.is_empty() { Columns::PLAIN } else { columns_under(&names, listing)? };

    let mut edges = edges.to_vec();
    edges.retain(|row| header.as_ref().is_none_or(|header| header.cells != row.cells));
    let top = header.map_or(0, |header| span_of(header.text, text).end);
    add_hashed_rows(&mut edges, &text[top..], columns, &mut splitter, listing);
    edges.iter().try_for_each(|row| add(row, &names, columns, listing))?;
    let keys = edges.iter().flat_map(|row| row.attributes.iter().flatten()).map(|&(key, _)| key);
    listing.leave_out(keys.filter(|key| !key.eq_ignore_ascii_case("weight")));
    Ok(())
}

fn comments(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| line.starts_with('#') && without_comment(line).is_empty())
}

/// numpy's `# source target weight`, as the last comment above the `first` edge.
fn header_in_comment<'a>(first: &Row, text: &'a str) -> Option<Row<'a>> {
    let line = comments(&text[..span_of(first.text, text).start]).last()?.trim_start_matches(['#', ' ']);
    let row = Row::parse(line, &mut splitter_for(line));
    (row.cells.len() == first.cells.len() && sure_ends(&row.cells).is_some()).then_some(row)
}

/// A line like `#9,0,1` in `body` is a row if its first cell is a label or a vertex. If not, it gets a note.
fn add_hashed_rows<'a>(
    edges: &mut Vec<Row<'a>>,
    body: &'a str,
    columns: Columns,
    splitter: &mut Splitter,
    listing: &mut Listing,
) {
    let width = edges.last().map_or(0, |row| row.cells.len());
    let lines = comments(body).filter(|line| !line[1..].starts_with([' ', '#'])).take(MOST_LINES);
    for row in lines.map(|line| Row::parse(line, splitter)) {
        let is_labelled = !columns.uses(0) && columns.ends.iter().all(|&end| end < row.cells.len());
        if is_labelled || row.cells.len() > 1 && edges.iter().any(|edge| edge.cell(columns.ends[1]) == row.cell(0)) {
            edges.push(row);
        } else if row.cells.len() == width {
            listing.notes.push(format!("{} is left out as a comment: `{}`", listing.line(row.text), excerpt(row.text)));
        }
    }
    edges.sort_by_key(|row| span_of(row.text, listing.text).start);
}

/// A margin in a spreadsheet, or tabs that only align.
fn drop_empty_columns(rows: &mut [Row]) {
    for column in (0..rows.last().map_or(0, |row| row.cells.len())).rev() {
        if rows.iter().all(|row| row.cell(column).is_empty()) {
            rows.iter_mut().filter(|row| column < row.cells.len()).for_each(|row| drop(row.cells.remove(column)));
        }
    }
}

/// The name of each column, with an empty one for the numbers that R and pandas print before the rows.
fn names(header: Option<&Row>, edges: &[Row]) -> Vec<String> {
    let Some(first) = edges.first() else { return Vec::new() };
    let counts_up =
        (0..=1).any(|start: usize| edges.iter().zip(start..).all(|(row, at)| row.cell(0).parse() == Ok(at)));
    let is_quoted = starts_like_a_row_name(first.text, first.cells.len());
    match header {
        Some(header) => {
            let is_printed = first.text.starts_with('"') || header.text.starts_with(' ') || header.cells.len() > 2;
            let is_numbered = first.cells.len() == header.cells.len() + 1 && (is_quoted || counts_up && is_printed);
            let ends_unnamed = first.cells.len() > header.cells.len() && header.text.trim_end().ends_with([',', ';']);
            let (before, after) = ((is_numbered && !ends_unnamed).then(String::new), ends_unnamed.then(String::new));
            before.into_iter().chain(header.cells.clone()).chain(after).collect()
        }
        None if is_quoted && counts_up && first.cells.len() > 2 => {
            ["", "from", "to", "weight"].map(str::to_owned).into()
        }
        None => Vec::new(),
    }
}

fn columns_under(names: &[String], listing: &mut Listing) -> Result<Columns, InputError> {
    let rename = "call the columns source, target and weight";
    let columns = Columns::under(names)
        .ok_or_else(|| InputError::new("the header has no columns for two vertices").with_help(rename))?;
    for (at, name) in names.iter().enumerate().filter(|&(at, _)| columns.uses(at)) {
        if names.iter().filter(|other| other.eq_ignore_ascii_case(name)).count() > 1 {
            return Err(InputError::new(format!("two columns are called `{}`", excerpt(name))).with_help(rename));
        }
        if columns.weight == Some(at) && !name.eq_ignore_ascii_case("weight") {
            listing.notes.push(format!("the column `{}` is taken as the weight", excerpt(name)));
        }
    }
    if sure_ends(names).is_none() {
        let [from, to] = columns.ends.map(|at| excerpt(&names[at]));
        listing.notes.push(format!("the columns `{from}` and `{to}` are taken as the ends of each edge"));
    }
    let unused = names.iter().enumerate().filter(|&(at, _)| !columns.uses(at));
    listing
        .leave_out(unused.map(|(at, name)| if name.is_empty() { format!("column {}", at + 1) } else { name.clone() }));
    Ok(columns)
}

fn add(row: &Row, names: &[String], columns: Columns, listing: &mut Listing) -> Result<(), InputError> {
    let says_directed =
        |(name, cell): (&String, &String)| name.eq_ignore_ascii_case("type") && cell.eq_ignore_ascii_case("directed");
    if names.iter().zip(&row.cells).any(says_directed)
        || row.cells.len() <= 3 && names.is_empty() && row.text.contains("->")
    {
        return Err(directed().at(listing.text, span_of(row.text, listing.text)));
    }
    if row.cells.len() == 1 && row.text.matches('"').count() % 2 == 1 {
        return Err(listing.error(row.text, "this line opens a quotation that it does not close"));
    }
    let (count, plain_most) = (row.cells.len(), if row.attributes.is_some() { 2 } else { 3 });
    if names.is_empty() && !(2..=plain_most).contains(&count) {
        let help =
            "name the columns in a header, and put quotes around a name with a space. A matrix must be symmetric";
        let message = format!("an edge is two vertices and perhaps a weight, but this row has {count} cells");
        return Err(listing.error(row.text, message).with_help(help));
    }
    if !names.is_empty() && count > names.len() {
        let help =
            "name every column: the one that lacks a name may be a weight at the end, or a row's number at the start";
        return Err(listing.error(row.text, "this row has more columns than the header").with_help(help));
    }
    let weight = columns.weight.map(|at| row.cell(at)).filter(|cell| !cell.is_empty()).or(row.attribute_weight());
    listing.edge(columns.ends.map(|at| row.cell(at)), weight, listing.place(row.text))
}
