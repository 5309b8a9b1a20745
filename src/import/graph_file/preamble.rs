//! Tells the edges of a list from what comes above them: titles, a header, and counts of vertices and edges.

use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_notation::text::{excerpt, integer};

use super::columns::{Columns, has_a_usual_name, sure_ends};
use super::listing::Listing;
use super::row::{Row, is_number};
use crate::import::cell::Cell;

/// With one of these, a line such as `Graph 7` is a title, and not an edge with a mistyped end.
const TITLE_WORDS: [&str; 10] = ["graph", "vert", "node", "edge", "example", "fig", "run", "sep", ":", "="];
const SAY_WHICH: &str = "if it is an edge, put the header `source target` above it; if not, start it with #";

/// Takes the titles off the top of `rows`, and the header if there is one. `rows` must not be empty.
pub fn take_header<'a>(
    rows: &mut &[Row<'a>],
    is_spaced: bool,
    listing: &mut Listing,
) -> Result<Option<Row<'a>>, InputError> {
    let (titles, has_header) = find_header(rows, is_spaced, listing)?;
    if let [first, ..] = &rows[..titles] {
        let others = if titles > 1 { format!(", with {} more", titles - 1) } else { String::new() };
        listing.notes.push(format!(
            "{} is left out as a title{others}: `{}`",
            listing.line(first.text),
            excerpt(first.text)
        ));
    }
    let header = has_header.then(|| rows[titles].clone());
    *rows = &rows[titles + usize::from(has_header)..];
    Ok(header)
}

/// How many titles there are, and whether a header follows them.
fn find_header(rows: &[Row], is_spaced: bool, listing: &Listing) -> Result<(usize, bool), InputError> {
    let width = rows[rows.len() - 1].cells.len();
    // Split at spaces, a sentence can have `from` and `to` in it too.
    let is_prose = |row: &Row| is_spaced && (row.cells.len().abs_diff(width) > 1 || row.has_value());
    let mut wordy = rows.iter().take_while(|row| !row.starts_with_two_numbers());
    let sure = wordy.position(|row| !is_prose(row) && sure_ends(&row.cells).is_some());
    if let Some(titles) = sure.filter(|&at| (0..=at).all(|above| !recurs(&rows[above], &rows[above + 1..]))) {
        return Ok((titles, true));
    }
    for (titles, row) in rows[..rows.len() - 1].iter().enumerate() {
        let below = &rows[titles + 1..];
        let is_an_edge = recurs(row, below);
        let has_header = !is_an_edge && is_header(row, &below[0], width, is_spaced);
        if is_an_edge || has_header || !is_title(row, below, listing)? {
            return Ok((titles, has_header));
        }
    }
    Ok((rows.len() - 1, false))
}

/// Whether `row` names the columns of rows of this `width`, though it calls none of them `source` or `from`.
fn is_header(row: &Row, next: &Row, width: usize, is_spaced: bool) -> bool {
    let count = row.cells.len();
    // pandas numbers the columns that have no names.
    if count > 2 && row.cell(0).is_empty() && (1..count).all(|at| row.cell(at).parse() == Ok(at - 1)) {
        return count == width;
    }
    let may_be_prose = is_spaced && !row.text.starts_with('"');
    let is_usual = has_a_usual_name(&row.cells) && (!may_be_prose || Columns::under(&row.cells).is_some());
    let lacks_row_names = count + 1 == width && (is_usual || next.text.starts_with('"'));
    // The last cells of a row may be empty.
    let fits = count == width || count > width && is_usual && !may_be_prose;
    let is_above_numbers = !may_be_prose && width > 2 && next.has_value();
    count > 1 && !row.has_value() && (fits || lacks_row_names) && (is_usual || is_above_numbers)
}

/// Whether a word at the start of `row` is a vertex of another row.
fn recurs(row: &Row, below: &[Row]) -> bool {
    let mut words = row.cells.iter().take(2).filter(|cell| !cell.is_empty() && !is_number(cell));
    let edges = below.iter().filter(|other| other.cells != row.cells && is_shaped_like_an_edge(other));
    words.any(|word| edges.clone().any(|other| other.cells[..2].contains(word)))
}

fn is_shaped_like_an_edge(row: &Row) -> bool {
    row.cells.len() == 2 || row.cells.len() == 3 && is_number(row.cell(2))
}

fn is_title(row: &Row, below: &[Row], listing: &Listing) -> Result<bool, InputError> {
    let (text, last) = (row.text.to_lowercase(), &below[below.len() - 1]);
    let says_so = TITLE_WORDS.iter().any(|word| text.contains(word));
    let is_value = |cell: &str| is_number(cell) || Cell::parse(cell) == Cell::Missing;
    if row.starts_with_two_numbers() || row.attributes.is_some() {
        Ok(false)
    } else if says_so && last.starts_with_two_numbers() {
        Ok(true)
    } else if !is_shaped_like_an_edge(row) {
        let has_a_word = text.split(|sign: char| !sign.is_alphabetic()).any(|word| word.len() >= 3);
        let has_an_end = row.cells.len() == last.cells.len() && row.cells.iter().take(2).any(|cell| is_value(cell));
        Ok(says_so || !has_an_end && (has_a_word || !text.contains(char::is_numeric)))
    } else if row.cells[..2].iter().any(|cell| is_value(cell)) {
        Ok(says_so)
    } else if last.starts_with_two_numbers() && row.cells.len() == 2 || row.cells.len() < last.cells.len() && says_so {
        Ok(true)
    } else {
        let message = "this line may be a title or a header, or an edge whose ends have no other edge";
        Err(listing.error(row.text, message).with_help(SAY_WHICH))
    }
}

/// Takes off the top of `rows`, which have no header, a line or two that count the vertices and the edges.
pub fn take_counts(rows: &mut &[Row], listing: &mut Listing) -> Result<(), InputError> {
    let alone = rows.iter().take(2).take_while(|row| row.cells.len() == 1).count();
    let Some((top, edges)) = rows.split_at_checked(alone.max(1)) else { return Ok(()) };
    let counts: Option<Vec<i128>> = top.iter().flat_map(|row| &row.cells).map(|cell| integer(cell)).collect();
    let vertices = match counts.as_deref() {
        Some(&[vertices @ 1..=i128::MAX]) => vertices,
        Some(&[vertices @ 1..=i128::MAX, count]) if count == edges.len() as i128 && count > 0 => vertices,
        _ => return Ok(()),
    };
    let ends = edges.iter().flat_map(|row| row.cells.iter().take(2)).unique().collect_vec();
    let numbers = ends.iter().filter_map(|end| integer(end)).collect_vec();
    let last_vertex = vertices - i128::from(numbers.contains(&0));
    if ends.is_empty() || ends.len() as i128 > vertices || numbers.iter().any(|&number| number > last_vertex) {
        return Ok(());
    }
    let (first, line) = (&top[0], listing.line(top[0].text));
    let repeats_it = |row: &Row| first.cells.iter().all(|end| row.cells.iter().take(2).contains(end));
    let is_no_edge = alone > 0 || first.cell(0) == first.cell(1) || edges.iter().any(repeats_it);
    if !is_no_edge && edges.iter().any(|row| row.cells.len() == 2 && row.starts_with_two_numbers()) {
        let [a, b] = [first.cell(0), first.cell(1)];
        let message = format!("{line} may count {a} vertices and {b} edges, or be an edge from {a} to {b}");
        return Err(listing.error(first.text, message).with_help(SAY_WHICH));
    }
    listing.notes.push(format!("{line} is taken to give the size of the graph"));
    *rows = edges;
    Ok(())
}
