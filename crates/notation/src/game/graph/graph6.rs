//! Decodes graph6 and sparse6, Brendan McKay's formats: the order and then the edges, in groups of six bits that each
//! have 63 added.

use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::Graph;

use super::{EdgeList, MAX_GRAPH, too_large};
use crate::text::excerpt;

/// The graph, with its edges in lexicographic order.
pub fn decode(code: &str) -> Result<Graph, InputError> {
    let refuse =
        |why: &str| InputError::new(format!("`{}` is not a known graph, a file or graph6: {why}", excerpt(code)));
    let sparse = code.strip_prefix(':');
    match sparse.unwrap_or(code).chars().find(|sign| !('?'..='~').contains(sign)) {
        Some('&') => return Err(refuse("it looks like digraph6, but edges have no direction here")),
        Some(';') => return Err(refuse("it looks like incremental sparse6, which nauty's `copyg -g` converts")),
        Some(stray) => return Err(refuse(&format!("graph6 has no `{}`", stray.escape_debug()))),
        None if code.len() > MAX_GRAPH * MAX_GRAPH => return Err(too_large()),
        None => {}
    }
    let groups = sparse.unwrap_or(code).bytes().map(|byte| usize::from(byte - b'?')).collect_vec();
    let (vertices, rest) = match groups[..] {
        [63, high, middle, low, ref rest @ ..] => (high << 12 | middle << 6 | low, rest),
        [order @ 1..63, ref rest @ ..] => (order, rest),
        _ => (0, &[][..]),
    };
    match vertices {
        0 => return Err(refuse("it has no vertices")),
        1..=MAX_GRAPH => {}
        _ => return Err(too_large()),
    }
    let mut bits = rest.iter().flat_map(|group| (0..6).rev().map(move |bit| group >> bit & 1));
    let mut edges = if sparse.is_some() {
        listed_edges(vertices, &bits.collect_vec())
    } else {
        // The upper triangle of the adjacency matrix, by columns.
        let wanted = groups.len() - rest.len() + (vertices * (vertices - 1) / 2).div_ceil(6);
        if groups.len() != wanted {
            return Err(refuse(&format!("graph6 for {vertices} vertices has {wanted} characters")));
        }
        let columns = (0..vertices).flat_map(|high| (0..high).map(move |low| (low, high)));
        let edges = columns.zip(&mut bits).filter_map(|(edge, bit)| (bit == 1).then_some(edge)).collect();
        if bits.contains(&1) {
            return Err(refuse("the bits that pad graph6 must be 0"));
        }
        edges
    };
    edges.sort_unstable();
    let mut checked = EdgeList::default();
    edges.iter().try_for_each(|&(low, high)| checked.push(&[low as u64, high as u64]))?;
    Ok(Graph { vertices, edges })
}

/// sparse6 keeps a current vertex. Each item is a bit that moves it on by one, and a vertex: a higher one becomes
/// current, and any other is joined to it.
fn listed_edges(vertices: usize, bits: &[usize]) -> Vec<(usize, usize)> {
    let width = vertices.next_power_of_two().ilog2() as usize;
    let (mut current, mut edges) = (0, Vec::new());
    for item in bits.chunks_exact(1 + width) {
        current += item[0];
        let vertex = item[1..].iter().fold(0, |number, bit| number << 1 | bit);
        if vertex <= current && current < vertices {
            edges.push((vertex, current));
        }
        current = current.max(vertex);
    }
    edges
}
