//! GML: keys with values, or with lists of the same in square brackets.

use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};

use super::content;
use super::listing::{Listing, directed};
use crate::import::splitter::Splitter;

pub fn is_one(lines: &[&str]) -> bool {
    lines.iter().take(8).flat_map(|line| line.split_whitespace().take(8)).join("").to_lowercase().contains("graph[")
        && lines.last().is_some_and(|line| line.ends_with(']'))
}

pub fn read(listing: &mut Listing) -> Result<(), InputError> {
    let broken = |why: &str| InputError::new(format!("the file is not valid GML: {why}"));
    let spaced = content(listing.text).join(" ").replace('[', " [ ").replace(']', " ] ");
    let words = Splitter::new(' ').cells(&spaced).ok_or_else(|| broken("a quotation is never closed"))?;
    let (mut words, mut open, mut values, mut unused) = (words.iter(), Vec::new(), HashMap::new(), Vec::new());
    while let Some(key) = words.next() {
        if key == "]" {
            let list = open.pop().ok_or_else(|| broken("a `]` closes nothing"))?;
            if open.len() != 1 {
                continue;
            }
            let mut values = std::mem::take(&mut values);
            let mut take = |keys: &[&str]| keys.iter().find_map(|&key| values.remove(key));
            match (list, take(&["id"]), take(&["source"]), take(&["target"])) {
                ("node", Some(id), ..) => listing.vertex(id, take(&["label", "name"]))?,
                ("edge", _, Some(from), Some(to)) => {
                    // Gephi calls the weight `value`.
                    listing.edge([from, to], take(&["weight", "value"]), None)?;
                    unused.extend(values.into_keys().sorted());
                }
                ("node" | "edge", ..) => return Err(broken("a node has no id, or an edge no source or target")),
                _ => {}
            }
            continue;
        }
        match (key, words.next().ok_or_else(|| broken("the last key has no value"))?) {
            (_, "[") => open.push(key),
            ("directed", "1") => return Err(directed()),
            (_, value) if open.len() == 2 => _ = values.insert(key, value),
            _ => {}
        }
    }
    listing.leave_out(unused);
    if open.is_empty() { Ok(()) } else { Err(broken("a `[` is never closed")) }
}
