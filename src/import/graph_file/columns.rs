//! Which columns of an edge list hold the two ends and the weight, by the names in its header.

use itertools::Itertools;

use crate::import::cell::names_an_index;

const SOURCES: [&str; 4] = ["source", "from", "src", "tail"];
const TARGETS: [&str; 6] = ["target", "to", "dst", "dest", "destination", "head"];
/// Two names that differ only in one of these ways, as `node1` and `node2` do, are the ends. The first two leave no
/// doubt that the row is a header.
const PAIRS: [(&str, &str); 9] = [
    ("source", "target"),
    ("from", "to"),
    ("start", "end"),
    ("u", "v"),
    ("0", "1"),
    ("1", "2"),
    ("a", "b"),
    ("i", "j"),
    ("x", "y"),
];
/// What the weights may be called, the best name first.
const WEIGHTS: [&str; 11] =
    ["weight", "weights", "w", "wt", "beans", "amount", "value", "cost", "length", "distance", "capacity"];

#[derive(Clone, Copy)]
pub struct Columns {
    pub ends: [usize; 2],
    pub weight: Option<usize>,
}

impl Columns {
    /// The order of a list with no header.
    pub const PLAIN: Self = Self { ends: [0, 1], weight: Some(2) };

    /// The columns under a header. If it does not name the ends, they are the first two that can be.
    pub fn under(header: &[String]) -> Option<Self> {
        let names = lower(header);
        let weight = WEIGHTS.iter().find_map(|weight| names.iter().position(|name| name == weight));
        let weight = weight.or_else(|| names.iter().positions(|name| name.contains("weight")).exactly_one().ok());
        let is_free = |&at: &usize| Some(at) != weight && !is_index(&names[at]);
        let mut free = (0..names.len()).filter(is_free);
        let sure = sure_ends(header);
        let lacks_an_end =
            names.iter().any(|name| SOURCES[..2].contains(&name.as_str()) || TARGETS[..2].contains(&name.as_str()));
        if sure.is_none() && lacks_an_end {
            return None;
        }
        let ends = sure.or_else(|| paired(&names, &PAIRS)).or_else(|| Some([free.next()?, free.next()?]))?;
        // `V3` beside `V1` and `V2` says no more than that it comes third.
        let is_bare = |name: &str| name.len() == 1 || name.ends_with(char::is_numeric);
        let third = (0..names.len()).filter(is_free).filter(|at| !ends.contains(at)).exactly_one().ok();
        let third = third.filter(|&at| sure.is_none() && is_bare(&names[at]));
        Some(Self { ends, weight: weight.or(third) })
    }

    pub fn uses(self, column: usize) -> bool {
        self.ends.contains(&column) || self.weight == Some(column)
    }
}

/// The columns of the ends, if they have names that nobody gives to vertices.
pub fn sure_ends(header: &[String]) -> Option<[usize; 2]> {
    let names = lower(header);
    let find = |wanted: &[&str]| wanted.iter().find_map(|wanted| names.iter().position(|name| name == wanted));
    find(&SOURCES).zip(find(&TARGETS)).map(Into::into).or_else(|| paired(&names, &PAIRS[..2]))
}

/// Whether the row has a name that programs give to columns: `id`, `weight`, `V1`, `node_a` or the like.
pub fn has_a_usual_name(header: &[String]) -> bool {
    let names = lower(header);
    let is_usual = |name: &String| ["node", "vert", "var", "end", "start"].iter().any(|stem| name.starts_with(stem));
    let is_known = |name: &String| is_index(name) || ["source", "target", "weight", "weights"].contains(&name.as_str());
    let starts_a_usual_pair =
        |[first, _]: [usize; 2]| is_usual(&names[first]) || ["V1", "X1", "u"].contains(&&*header[first]);
    names.iter().any(is_known) || paired(&names, &PAIRS).is_some_and(starts_a_usual_pair)
}

fn is_index(name: &str) -> bool {
    name.is_empty()
        || name.starts_with("unnamed: ")
        || name.replace(['_', ' '], "") == "edgeid"
        || name == "edge"
        || names_an_index(name)
}

fn lower(header: &[String]) -> Vec<String> {
    header.iter().map(|name| name.to_lowercase()).collect()
}

fn paired(names: &[String], pairs: &[(&str, &str)]) -> Option<[usize; 2]> {
    pairs.iter().cartesian_product(names.iter().enumerate()).find_map(|(&(one, other), (first, name))| {
        let before = name.strip_prefix(one).map(|stem| format!("{other}{stem}"));
        let after = name.strip_suffix(one).map(|stem| format!("{stem}{other}"));
        let partner = |partner: String| names.iter().position(|name| *name == partner);
        Some([first, before.into_iter().chain(after).find_map(partner)?])
    })
}
