//! The ways to give a graph: by name, as an edge list, or as graph6 or sparse6.

mod edge_list;
mod graph6;
mod named;

pub use self::edge_list::{EdgeList, loose_cells};
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::{Game, Graph, Kind};

use super::Setup;
use crate::text::{excerpt, is_blank, span_of};

/// The most vertices, and the most edges, of a graph.
pub const MAX_GRAPH: usize = 1024;

const WAYS: &str = "a graph is a name (P5, C6, K4, K2,5, SSB4, Q3), edges (0-1,1-2,2-0), graph6, or a file";

/// Reads one graph from `spec`, which is a slice of the `text` that errors point into.
pub fn parse(spec: &str, text: &str) -> Result<Setup, InputError> {
    let locate = |error: InputError| error.at(text, span_of(spec, text));
    if let Some(named) = named::parse(spec) {
        return named.map(|(name, graph)| setup(&name, graph)).map_err(locate);
    }
    if spec.starts_with(|first: char| first.is_ascii_digit()) {
        return edge_list::parse_inline(spec, text);
    }
    let code = ["g6:", "graph6:", ">>graph6<<", ">>sparse6<<", ">>digraph6<<"]
        .iter()
        .find_map(|prefix| spec.strip_prefix(prefix));
    // Names have digits, and graph6 has none.
    if code.is_none() && (spec.is_empty() || spec.contains(|sign: char| sign.is_ascii_digit() || is_blank(sign))) {
        return Err(locate(
            InputError::new(format!("there is no graph or file called `{}`", excerpt(spec))).with_help(WAYS),
        ));
    }
    let code = code.unwrap_or(spec);
    graph6::decode(code).map(|graph| setup(code, graph)).map_err(|error| locate(error.with_help(WAYS)))
}

/// The error for a graph past [`MAX_GRAPH`].
pub fn too_large() -> InputError {
    InputError::new(format!("the graph has more vertices or edges than the limit of {MAX_GRAPH}"))
}

fn setup(name: &str, graph: Graph) -> Setup {
    Game::new(format!("graph:{name}"), Kind::Graph(graph), None).into()
}
