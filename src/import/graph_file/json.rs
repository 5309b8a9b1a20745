//! The JSON of networkx's `node_link_data`: a list of `nodes`, and one of `edges` or `links`.

use nimstrata_core::error::{Explain, InputError};
use serde_json::Value;

use super::listing::{Listing, directed};

pub fn read(listing: &mut Listing) -> Result<(), InputError> {
    let refuse = |why: String| InputError::new(format!("the file is not a graph in node-link JSON: {why}"));
    let graph: Value = serde_json::from_str(listing.text).map_err(|error| refuse(error.to_string()))?;
    if graph["directed"] == true {
        return Err(directed());
    }
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let field =
        |item: &Value, key| item.get(key).map(text).ok_or_else(|| refuse(format!("a node or an edge has no `{key}`")));
    for node in graph["nodes"].as_array().into_iter().flatten() {
        listing.vertex(&field(node, "id")?, None)?;
    }
    let edges = graph["edges"].as_array().or(graph["links"].as_array());
    let edges = edges.ok_or_else(|| refuse("it has no list of `edges` or `links`".to_owned()))?;
    for edge in edges {
        let weight = edge.get("weight").map(text);
        listing.edge([&field(edge, "source")?, &field(edge, "target")?], weight.as_deref(), None)?;
    }
    let keys = edges.iter().filter_map(Value::as_object).flat_map(|edge| edge.keys());
    listing.leave_out(keys.filter(|key| !["source", "target", "weight"].contains(&key.as_str())));
    Ok(())
}
