//! Pajek: `*Vertices N` with a label for any of them, and then `*Edges`.

use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_notation::text::span_of;

use super::content;
use super::listing::{Listing, directed};
use crate::import::splitter::Splitter;

pub fn read(listing: &mut Listing) -> Result<(), InputError> {
    let (mut splitter, mut section) = (Splitter::new(' '), String::new());
    let (mut order, mut labels) = (0, hashbrown::HashMap::new());
    for line in content(listing.text) {
        let cells = splitter.cells(line).unwrap_or_default();
        match (section.as_str(), &cells.iter().collect_vec()[..]) {
            (_, [name, rest @ ..]) if name.starts_with('*') => {
                section = name.to_lowercase();
                if section == "*vertices" {
                    let count = rest.first().and_then(|count| count.parse::<usize>().ok());
                    order = count.ok_or_else(|| listing.error(line, "expected the number of vertices"))?;
                }
            }
            ("*vertices", &[id, ref rest @ ..]) => {
                _ = labels.insert(id.to_owned(), rest.first().unwrap_or(&id).to_string())
            }
            ("*edges", &[from, to, ref rest @ ..]) => {
                listing.edge([from, to], rest.first().copied(), listing.place(line))?
            }
            ("*edgeslist", &[from, ref others @ ..]) => {
                others.iter().try_for_each(|to| listing.edge([from, to], None, listing.place(line)))?;
            }
            ("*arcs" | "*arcslist", _) => return Err(directed().at(listing.text, span_of(line, listing.text))),
            _ => return Err(listing.error(line, "expected a line of `*Vertices`, `*Edges` or `*Edgeslist`")),
        }
    }
    (1..=order).map(|id| id.to_string()).try_for_each(|id| listing.vertex(&id, labels.get(&id).map(String::as_str)))
}
