//! Graphs in files, as other programs write them. docs/graph-files.md has the formats.
//!
//! Each format is one file here. It fills a `Listing`, which numbers the vertices and refuses what is no simple graph.

mod adjacency;
mod columns;
mod dimacs;
mod edge_list;
mod gml;
mod json;
mod listing;
mod matrix_market;
mod pajek;
mod preamble;
mod row;
#[cfg(test)]
mod tests;
mod xml;

use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_notation::game::{Setup, graph};
use nimstrata_notation::text::{integer, is_blank, is_minus};

use self::listing::{Listing, no_graph};

/// How the files of some formats that are not read begin, in lower case.
const OTHER_FORMATS: [(&str, &str); 7] = [
    ("strict ", "DOT"),
    ("digraph ", "DOT"),
    ("leda.graph", "LEDA"),
    ("dl n", "UCINET DL"),
    ("nodedef>", "GDF"),
    ("*node data", "VNA"),
    ("(tlp ", "TLP"),
];

/// Reads a file with one graph, which is called `name`, or with a graph on each line.
pub fn parse(text: &str, name: &str) -> Result<Vec<Setup>, InputError> {
    let lines = content(text).collect_vec();
    let first = lines.first().ok_or_else(no_graph)?.to_lowercase();
    let is_dot = first.starts_with("graph ") && first.ends_with('{');
    if let Some((_, format)) = OTHER_FORMATS.iter().find(|(start, _)| is_dot || first.starts_with(start)) {
        return Err(InputError::new(format!("the file looks like {format}, which is not read"))
            .with_help("save the graph as an edge list, or as GraphML"));
    }
    let read = if first.starts_with('<') {
        xml::read
    } else if first.starts_with('{') && (first == "{" || first.contains('"')) {
        json::read
    } else if matrix_market::is_one(text) {
        matrix_market::read
    } else if dimacs::is_one(&lines) {
        dimacs::read
    } else if first.starts_with("*vertices") || first.starts_with("*network") {
        pajek::read
    } else if gml::is_one(&lines) {
        gml::read
    } else if adjacency::is_list(text, &lines) {
        adjacency::read_list
    } else if has_a_graph_on_each(&lines) {
        return one_on_each(&lines, text);
    } else {
        edge_list::read
    };
    let mut listing = Listing::new(text);
    read(&mut listing)?;
    Ok(vec![listing.finish(name)?])
}

/// The lines that are not blank and not comments, without the blanks around them.
fn content(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(|line| row::without_comment(line).trim_matches(is_blank)).filter(|line| row::has_content(line))
}

fn has_a_graph_on_each(lines: &[&str]) -> bool {
    let is_edge = |line: &&&str| graph::loose_cells(line).iter().take(2).filter_map(|cell| integer(cell)).count() == 2;
    match (lines.iter().find(is_edge), lines.last()) {
        (Some(line), _) => line.split([',', ';']).filter(|part| part.contains(is_minus)).count() > 1 && is_graph(line),
        (None, last) => last.is_some_and(|line| {
            is_graph(line) && !line.contains(is_blank)
                || !line.contains(|sign| is_blank(sign) || is_minus(sign) || ",;".contains(sign))
        }),
    }
}

fn spec(line: &str) -> &str {
    line.strip_prefix("graph:").unwrap_or(line)
}

fn is_graph(line: &str) -> bool {
    graph::parse(spec(line), line).is_ok()
}

fn one_on_each(lines: &[&str], text: &str) -> Result<Vec<Setup>, InputError> {
    let is_words = |line: &str| line.contains(' ') && !line.starts_with(char::is_numeric) || line.starts_with("graph");
    let titles = lines[..lines.len() - 1].iter().take_while(|line| is_words(line) && !is_graph(line)).count();
    lines[titles..].iter().map(|line| graph::parse(spec(line), text)).collect()
}
