//! Graphs with names: paths, cycles, complete and complete bipartite graphs, Merchant's SSB graphs, and cubes.

use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::Graph;

use super::MAX_GRAPH;

/// The usual spelling of a name such as `k_{2,5}`, and its graph. `None` if `text` is no such name.
pub fn parse(text: &str) -> Option<Result<(String, Graph), InputError>> {
    let name = text.to_uppercase().replace(['_', '{', '}', '(', ')', ' '], "");
    let (letters, sizes) = name.split_at(name.find(|character: char| character.is_ascii_digit())?);
    // A size past the limit stands for any larger one, which keeps the arithmetic below small.
    let size = |digits: &str| {
        let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| digits.parse().unwrap_or(usize::MAX).min(MAX_GRAPH + 1))
    };
    let sizes: Vec<usize> = sizes.split(',').map(size).collect::<Option<_>>()?;
    let (least, graph) = match (letters, &sizes[..]) {
        ("P", &[order]) => (1, Graph { vertices: order, edges: (0..order).tuple_windows().collect() }),
        ("C", &[order]) => (3, Graph { vertices: order, edges: (0..order).chain([0]).tuple_windows().collect() }),
        ("K", &[order]) => (1, joining(order, |_, _| true)),
        ("K", &[left, right]) => (1, joining(left + right, |low, high| low < left && high >= left)),
        ("SSB", &[spokes]) => (1, joining(spokes + 2, |low, _| low < 2)),
        ("Q", &[dimension]) => (1, joining(1 << dimension.min(11), |low, high| (low ^ high).is_power_of_two())),
        _ => return None,
    };
    let refuse = |message: String| Some(Err(InputError::new(message)));
    if sizes.iter().any(|&size| size < least) {
        return refuse(format!("the graph {name} is too small: its size must be at least {least}"));
    }
    if graph.vertices.max(graph.edges.len()) > MAX_GRAPH {
        return refuse(format!("the graph {name} has more vertices or edges than the limit of {MAX_GRAPH}"));
    }
    Some(Ok((format!("{letters}{}", sizes.iter().join(",")), graph)))
}

/// The graph of the pairs `low < high` that are `adjacent`, in lexicographic order, cut off just past the limit.
fn joining(vertices: usize, adjacent: impl Fn(usize, usize) -> bool) -> Graph {
    let pairs = (0..vertices).flat_map(|low| (low + 1..vertices).map(move |high| (low, high)));
    Graph { vertices, edges: pairs.filter(|&(low, high)| adjacent(low, high)).take(MAX_GRAPH + 1).collect() }
}
