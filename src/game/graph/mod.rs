//! The ways to give a graph: by name, as an edge list, or as graph6.

mod named;

/// The most vertices, and the most edges, of a graph.
pub const MAX_GRAPH: usize = 1024;

use super::Graph;
use crate::error::InputError;

pub fn parse(text: &str) -> Result<(String, Graph), InputError> {
    named::parse(text).unwrap_or_else(|| Err(InputError::new("unknown graph").at(text, 0..text.len())))
}
