//! DIMACS: comments `c …`, a line `p edge VERTICES EDGES`, and then `e FROM TO` with perhaps a weight.

use itertools::Itertools;
use nimstrata_core::error::InputError;

use super::content;
use super::listing::Listing;

fn is_comment(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case("c"))
}

/// The kind of problem, and the numbers of vertices and edges.
fn problem(line: &str) -> Option<(&str, usize, usize)> {
    let (mark, kind, vertices, edges) = line.split_whitespace().collect_tuple()?;
    mark.eq_ignore_ascii_case("p").then_some((kind, vertices.parse().ok()?, edges.parse().ok()?))
}

pub fn is_one(lines: &[&str]) -> bool {
    lines.iter().find(|line| !is_comment(line)).is_some_and(|line| problem(line).is_some())
}

pub fn read(listing: &mut Listing) -> Result<(), InputError> {
    let mut lines = content(listing.text).filter(|line| !is_comment(line));
    let Some((first, (kind, vertices, stated))) = lines.next().and_then(|line| Some((line, problem(line)?))) else {
        return Ok(());
    };
    if ["cnf", "wcnf", "sat", "min"].contains(&kind) {
        return Err(listing.error(first, format!("a DIMACS problem of the kind `{kind}` is no plain graph")));
    }
    (1..=vertices).try_for_each(|vertex| listing.vertex(&vertex.to_string(), None))?;
    listing.may_mirror = true;
    let (mut listed, mut has_arcs, mut has_values) = (0, false, false);
    for line in lines {
        let words = line.split_whitespace().collect_vec();
        let rest = match words[0] {
            "n" | "N" => {
                has_values = true;
                continue;
            }
            "e" | "E" | "a" | "A" => &words[1..],
            _ => &words,
        };
        let (&[from, to] | &[from, to, _]) = rest else {
            return Err(listing.error(line, "expected an edge: `e FROM TO`, with perhaps a weight"));
        };
        listing.edge([from, to], rest.get(2).copied(), listing.place(line))?;
        (listed, has_arcs) = (listed + 1, has_arcs || words[0].eq_ignore_ascii_case("a"));
    }
    listing.notes.extend(has_arcs.then(|| "the arcs are read as edges with no direction".to_owned()));
    listing.notes.extend(has_values.then(|| "no use is made of the lines `n`, which describe vertices".to_owned()));
    if listed != stated {
        return Err(listing.error(first, format!("this line counts {stated} edges, but the file lists {listed}")));
    }
    Ok(())
}
