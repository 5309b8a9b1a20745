//! Matrix Market: an adjacency matrix, by its entries or in full, with rows and columns numbered from 1.

use itertools::Itertools;
use nimstrata_core::error::InputError;

use super::content;
use super::listing::Listing;
use crate::import::cell::Cell;

fn banner(text: &str) -> Option<&str> {
    let is_banner = |line: &&str| line.to_lowercase().trim_start_matches('%').starts_with("matrixmarket");
    text.lines().take(8).map(str::trim).find(is_banner)
}

pub fn is_one(text: &str) -> bool {
    banner(text).is_some()
}

pub fn read(listing: &mut Listing) -> Result<(), InputError> {
    let banner = banner(listing.text).unwrap_or(listing.text);
    let lower = banner.to_lowercase();
    let Some((
        _,
        "matrix",
        storage @ ("coordinate" | "array"),
        field @ ("integer" | "real" | "double" | "pattern"),
        symmetry @ ("general" | "symmetric"),
    )) = lower.split_whitespace().collect_tuple()
    else {
        return Err(listing.error(banner, "a graph is an integer, real or pattern matrix that is symmetric or general"));
    };
    let mut lines = content(listing.text);
    let size = lines.next().unwrap_or(banner);
    let numbers: Option<Vec<usize>> = size.split_whitespace().map(|word| word.parse().ok()).collect();
    let (order, stated) = match (numbers.as_deref(), storage) {
        (Some(&[rows, columns, entries]), "coordinate") if rows == columns => (rows, Some(entries)),
        (Some(&[rows, columns]), "array") if rows == columns => (rows, None),
        _ => return Err(listing.error(size, "expected the size of a square matrix")),
    };
    (1..=order).try_for_each(|vertex| listing.vertex(&vertex.to_string(), None))?;
    listing.may_mirror = symmetry == "general";
    listing.notes.extend(listing.may_mirror.then(|| "the matrix is read as a graph with no directions".to_owned()));
    // A full matrix comes column by column, and only from the diagonal down if it is symmetric.
    let first_row = |column| if symmetry == "general" { 1 } else { column };
    let mut places = (1..=order).flat_map(|column| (first_row(column)..=order).map(move |row| [row, column]));
    let (stated, mut listed) = (stated.unwrap_or(places.clone().count()), 0);
    for line in lines {
        let (ends, value) = match (&line.split_whitespace().collect_vec()[..], storage, field == "pattern") {
            (&[row, column], "coordinate", true) => ([row, column].map(str::to_owned), None),
            (&[row, column, value], "coordinate", false) => ([row, column].map(str::to_owned), Some(value)),
            (&[value], "array", _) => (places.next().unwrap_or_default().map(|at| at.to_string()), Some(value)),
            _ => return Err(listing.error(line, format!("this is no entry of a matrix that is `{storage} {field}`"))),
        };
        let is_zero = value.is_some_and(|value| Cell::parse(value) == Cell::Integer(0));
        if !is_zero || storage == "coordinate" && ends[0] != ends[1] {
            listing.edge([&ends[0], &ends[1]], value, listing.place(line))?;
        }
        listed += 1;
    }
    if listed != stated {
        return Err(listing.error(size, format!("this line calls for {stated} entries, but the file lists {listed}")));
    }
    Ok(())
}
