//! Decodes graph6, Brendan McKay's format: the order, then the upper triangle of the adjacency matrix by columns, in
//! groups of six bits that each have 63 added.

use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::Graph;

use super::MAX_GRAPH;
use crate::text::excerpt;

/// The graph, with its edges in lexicographic order.
pub fn decode(code: &str) -> Result<Graph, InputError> {
    let refuse =
        |why: String| InputError::new(format!("`{}` is not a known graph, a file or graph6: {why}", excerpt(code)));
    let too_large = || InputError::new(format!("the graph has more vertices or edges than the limit of {MAX_GRAPH}"));
    if code.starts_with([':', '&']) {
        return Err(refuse("it looks like sparse6 or digraph6, which nauty's `copyg -g` converts".to_owned()));
    }
    if let Some(stray) = code.chars().find(|sign| !('?'..='~').contains(sign)) {
        return Err(refuse(format!("graph6 has no `{}`", stray.escape_debug())));
    }
    let groups = code.bytes().map(|byte| usize::from(byte - b'?')).collect_vec();
    let (vertices, matrix) = match groups[..] {
        [63, high, middle, low, ref matrix @ ..] => (high << 12 | middle << 6 | low, matrix),
        [order @ 1..63, ref matrix @ ..] => (order, matrix),
        _ => (0, &[][..]),
    };
    match vertices {
        0 => return Err(refuse("it has no vertices".to_owned())),
        1..=MAX_GRAPH => {}
        _ => return Err(too_large()),
    }
    let pairs = vertices * (vertices - 1) / 2;
    if matrix.len() != pairs.div_ceil(6) {
        let wanted = groups.len() - matrix.len() + pairs.div_ceil(6);
        return Err(refuse(format!("graph6 for {vertices} vertices has {wanted} characters")));
    }
    let mut bits = matrix.iter().flat_map(|group| (0..6).rev().map(move |bit| group >> bit & 1 == 1));
    let columns = (0..vertices).flat_map(|high| (0..high).map(move |low| (low, high)));
    let edges = columns.zip(&mut bits).filter_map(|(edge, present)| present.then_some(edge)).sorted().collect_vec();
    if bits.any(|bit| bit) {
        return Err(refuse("the bits that pad graph6 must be 0".to_owned()));
    }
    if edges.len() > MAX_GRAPH { Err(too_large()) } else { Ok(Graph { vertices, edges }) }
}
