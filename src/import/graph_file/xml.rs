//! GraphML and GEXF, which both have `node` and `edge` elements inside a `graph`.

use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};
use roxmltree::{Document, Node, ParsingOptions};

use super::listing::{Listing, directed};

/// A graph within the limits has far fewer elements, however many attributes it carries.
const MOST_NODES: u32 = 200_000;

pub fn read(listing: &mut Listing) -> Result<(), InputError> {
    let text = listing.text;
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MOST_NODES, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options)
        .map_err(|error| InputError::new(format!("the file is not valid XML: {error}")))?;
    let all = |tag: &'static str| document.descendants().filter(move |node| node.tag_name().name() == tag);
    let graph = all("graph").exactly_one().ok().filter(|_| all("hyperedge").next().is_none());
    let graph =
        graph.ok_or_else(|| InputError::new("the file does not hold exactly one plain graph in GraphML or GEXF"))?;
    let keys = all("key").collect_vec();
    let required = |node: Node, name: &str| {
        let missing = || InputError::new(format!("this element has no `{name}`")).at(text, node.range());
        node.attribute(name).map(str::to_owned).ok_or_else(missing)
    };
    for node in all("node") {
        listing.vertex(&required(node, "id")?, value(node, "label", &keys).or(value(node, "name", &keys)))?;
    }
    let by_default = graph.attribute("edgedefault").or(graph.attribute("defaultedgetype"));
    for edge in all("edge") {
        if matches!(edge.attribute("directed").or(edge.attribute("type")).or(by_default), Some("true" | "directed")) {
            return Err(directed().at(text, edge.range()));
        }
        let ends = [required(edge, "source")?, required(edge, "target")?];
        listing.edge([&ends[0], &ends[1]], value(edge, "weight", &keys), Some(edge.range()))?;
    }
    let of_edges =
        keys.iter().filter(|key| key.attribute("for") == Some("edge")).filter_map(|key| key.attribute("attr.name"));
    listing.leave_out(of_edges.filter(|name| !name.eq_ignore_ascii_case("weight")));
    Ok(())
}

/// GEXF has it as an attribute. GraphML has it in a `data` child, or as the default of the key that `data` refers to.
fn value<'a>(element: Node<'a, '_>, name: &str, keys: &[Node<'a, '_>]) -> Option<&'a str> {
    let is_its_key = |key: &&Node| {
        key.attribute("attr.name").is_some_and(|own| own.eq_ignore_ascii_case(name))
            && key.attribute("for").is_none_or(|owner| owner == "all" || owner == element.tag_name().name())
    };
    let keys = keys.iter().filter(is_its_key).collect_vec();
    let is_its_data =
        |data: &Node| keys.iter().any(|key| data.has_attribute("key") && data.attribute("key") == key.attribute("id"));
    let data = element.children().find(is_its_data).or_else(|| keys.first()?.first_element_child());
    element.attribute(name).or(data.and_then(|data| data.text())).map(str::trim)
}
