//! The ways to give a graph: by name, as an edge list, or as graph6.

mod edge_list;
mod graph6;
mod named;

pub use self::edge_list::EdgeList;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::{Game, Graph, Kind};

use super::Setup;
use crate::text::{excerpt, is_blank, is_minus, span_of};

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
    let code = ["g6:", "graph6:", ">>graph6<<"].iter().find_map(|prefix| spec.strip_prefix(prefix));
    // Names have digits, and graph6 has none.
    if code.is_none() && (spec.is_empty() || spec.contains(|sign: char| sign.is_ascii_digit() || is_blank(sign))) {
        return Err(locate(
            InputError::new(format!("there is no graph or file called `{}`", excerpt(spec))).with_help(WAYS),
        ));
    }
    let code = code.unwrap_or(spec);
    graph6::decode(code).map(|graph| setup(code, graph)).map_err(|error| locate(error.with_help(WAYS)))
}

/// Reads a file with one edge list, which is called `name`, or with a graph on each line.
pub fn parse_file(text: &str, name: &str) -> Result<Vec<Setup>, InputError> {
    // geng's reports of its progress start with `>A` and `>Z`.
    let is_note = |line: &str| line.starts_with(['%', '/']) || line.starts_with(">A") || line.starts_with(">Z");
    let lines = text.lines().filter_map(|line| line.split('#').next()).map(|line| line.trim_matches(is_blank));
    let lines: Vec<&str> =
        lines.filter(|line| !is_note(line) && line.contains(|sign| !",;\t ".contains(sign))).collect();
    let has_several_edges = |line: &str| line.split([',', ';']).filter(|part| part.contains(is_minus)).count() > 1;
    if lines.iter().find(|line| edge_list::is_edge(line)).is_some_and(|line| !has_several_edges(line)) {
        return Ok(vec![edge_list::parse_lines(&lines, text)?.finish(name)]);
    }
    let is_title = |line: &&str| line.contains(' ') && !line.starts_with(char::is_numeric) || line.starts_with("graph");
    let lines = lines.into_iter().map(|line| line.strip_prefix("graph:").unwrap_or(line)).skip_while(is_title);
    let setups: Vec<_> = lines.map(|line| parse(line, text)).collect::<Result<_, _>>()?;
    if setups.is_empty() {
        return Err(InputError::new("the file holds no graph")
            .with_help("give an edge on each line, as `0 1` or, with a weight, `0 1 5`; vertices are numbers from 0"));
    }
    Ok(setups)
}

fn setup(name: &str, graph: Graph) -> Setup {
    Game::new(format!("graph:{name}"), Kind::Graph(graph), None).into()
}
