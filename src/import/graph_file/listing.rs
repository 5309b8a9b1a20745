//! A graph as a file lists it, with vertices and weights still as text, and the checks that every format shares.

use std::ops::Range;

use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_notation::game::Setup;
use nimstrata_notation::game::graph::{EdgeList, MAX_GRAPH, too_large};
use nimstrata_notation::game::notation::MAX_COUNT;
use nimstrata_notation::text::{excerpt, integer, one_of, span_of};

use crate::import::cell::{Cell, has_three_zeros};

pub struct Listing<'a> {
    pub text: &'a str,
    /// Whether the format may list every edge twice, once from each end.
    pub may_mirror: bool,
    pub notes: Vec<String>,
    /// The vertices that the file declares: what its edges call each, and its label. Edges may then use no other.
    declared: Vec<(String, Option<String>)>,
    edges: Vec<Edge>,
}

struct Edge {
    ends: [String; 2],
    weight: Option<String>,
    place: Option<Range<usize>>,
}

impl<'a> Listing<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, may_mirror: false, notes: Vec::new(), declared: Vec::new(), edges: Vec::new() }
    }

    /// Where `part`, a slice of the text, lies in it.
    pub fn place(&self, part: &str) -> Option<Range<usize>> {
        Some(span_of(part, self.text))
    }

    /// An error that points at `part`, a slice of the text.
    pub fn error(&self, part: &str, message: impl Into<String>) -> InputError {
        InputError::new(message).at(self.text, span_of(part, self.text))
    }

    /// `line 3`, for a slice of the text.
    pub fn line(&self, part: &str) -> String {
        format!("line {}", self.text[..span_of(part, self.text).start].matches('\n').count() + 1)
    }

    pub fn vertex(&mut self, id: &str, label: Option<&str>) -> Result<(), InputError> {
        self.declared.push((id.to_owned(), label.map(str::to_owned)));
        if self.declared.len() > MAX_GRAPH { Err(too_large()) } else { Ok(()) }
    }

    pub fn edge(
        &mut self,
        ends: [&str; 2],
        weight: Option<&str>,
        place: Option<Range<usize>>,
    ) -> Result<(), InputError> {
        self.edges.push(Edge { ends: ends.map(str::to_owned), weight: weight.map(str::to_owned), place });
        if self.edges.len() > 2 * MAX_GRAPH { Err(too_large()) } else { Ok(()) }
    }

    /// Notes that these columns or attributes, if there are any, mean nothing here.
    pub fn leave_out(&mut self, names: impl IntoIterator<Item = impl AsRef<str>>) {
        let names = names.into_iter().map(|name| format!("`{}`", excerpt(name.as_ref()))).unique().collect_vec();
        self.notes.extend((!names.is_empty()).then(|| format!("no use is made of {}", one_of(&names))));
    }

    /// The game on the graph, which is called `name`.
    pub fn finish(mut self, name: &str) -> Result<Setup, InputError> {
        let (ids, names) = self.vertices()?;
        let numbers: Option<Vec<u64>> = names.iter().map(|name| u64::try_from(integer(name)?).ok()).collect();
        let numbers =
            numbers.filter(|numbers| self.declared.is_empty() || numbers.iter().all(|&at| at < MAX_GRAPH as u64));
        let number_of: HashMap<_, _> =
            ids.iter().zip(numbers.clone().unwrap_or((0..ids.len() as u64).collect())).collect();
        let mut list = EdgeList::default();
        for edge in self.unmirrored()? {
            let number = |id: &String| {
                let undeclared = || self.refuse(edge, format!("`{}` is not one of the file's vertices", excerpt(id)));
                number_of.get(id).copied().ok_or_else(undeclared)
            };
            let numbers: Vec<_> = edge.ends.iter().map(number).chain(self.weight(edge).transpose()).try_collect()?;
            list.push(&numbers).map_err(|error| self.locate(edge, error))?;
        }
        let Some((first, last)) = number_of.values().map(|&number| number as usize).minmax().into_option() else {
            return Err(no_graph());
        };
        list.vertices = last + 1;
        if !self.edges.iter().map(|edge| edge.weight.is_some()).all_equal() {
            self.notes.push("the edges that have no weight get 1".to_owned());
        }
        if first > 0 {
            self.notes
                .push(format!("the file's first vertex is {first}, so the token starts there unless it is placed"));
        }
        let vertex_names = if numbers.is_none() { names } else { Vec::new() };
        if !vertex_names.is_empty() {
            let numbered = vertex_names.iter().enumerate().map(|(at, name)| format!("{} is {at}", excerpt(name)));
            self.notes.push(format!("the vertices are numbered as they come: {}", numbered.format(", ")));
        }
        Ok(Setup { start: (first > 0).then_some(first), vertex_names, notes: self.notes, ..list.finish(name) })
    }

    /// What the edges call each vertex, and its name.
    fn vertices(&self) -> Result<(Vec<String>, Vec<String>), InputError> {
        if !self.declared.is_empty() {
            let ids = self.declared.iter().map(|(id, _)| id.clone()).collect_vec();
            if let Some(id) = ids.iter().duplicates().next() {
                return Err(InputError::new(format!("the vertex `{}` is declared twice", excerpt(id))));
            }
            let labels: Option<Vec<_>> = self.declared.iter().map(|(_, label)| label.clone()).collect();
            let labels = labels.filter(|labels| labels.iter().all_unique() && !labels.contains(&String::new()));
            return Ok((ids.clone(), labels.unwrap_or(ids)));
        }
        let ends = || self.edges.iter().flat_map(|edge| edge.ends.iter().map(move |end| (edge, end)));
        let ids = ends().map(|(_, end)| end.clone()).unique().collect_vec();
        let is_numbered = 2 * ids.iter().filter(|id| integer(id).is_some()).count() > ids.len();
        for (edge, end) in ends() {
            let fault = match (integer(end), Cell::parse(end)) {
                (Some(0..), _) => continue,
                _ if end.is_empty() => {
                    return Err(self.refuse(edge, "this row has an empty cell where a vertex should be"));
                }
                (_, Cell::Missing) => "stands for a missing value",
                (Some(_), _) => "is a negative number",
                _ if is_numbered => "is no whole number, unlike most of the vertices",
                _ if end.parse::<f64>().is_ok_and(f64::is_finite) => "is no whole number",
                _ => continue,
            };
            return Err(self.refuse(edge, format!("`{}` cannot be a vertex: it {fault}", excerpt(end))));
        }
        if ids.len() > MAX_GRAPH { Err(too_large()) } else { Ok((ids.clone(), ids)) }
    }

    /// The edges, each once if the file lists all of them from both ends.
    fn unmirrored(&self) -> Result<Vec<&Edge>, InputError> {
        let mirror = |edge: &Edge| {
            let is_mirror = |other: &Edge| other.ends.iter().rev().eq(&edge.ends);
            self.edges.iter().position(is_mirror).filter(|_| self.may_mirror && edge.ends[0] != edge.ends[1])
        };
        let mirrors = self.edges.iter().map(mirror).collect_vec();
        let is_mirrored = mirrors.iter().any(Option::is_some);
        let mut once = Vec::new();
        for (index, (edge, mirror)) in self.edges.iter().zip(mirrors).enumerate() {
            match mirror {
                Some(other) if self.weight(edge)? == self.weight(&self.edges[other])? => {
                    once.extend((index < other).then_some(edge))
                }
                None if !is_mirrored || edge.ends[0] == edge.ends[1] => once.push(edge),
                _ => return Err(self.locate(edge, directed().prefixed("this edge differs from the one back, so "))),
            }
        }
        Ok(once)
    }

    fn weight(&self, edge: &Edge) -> Result<Option<u64>, InputError> {
        let Some(text) = &edge.weight else { return Ok(None) };
        let all_padded = || self.edges.iter().flat_map(|edge| &edge.weight).all(|weight| has_three_zeros(weight));
        let is_ambiguous = has_three_zeros(text) && (text.contains(',') || !all_padded());
        let number = integer(&text.replacen(',', ".", 1)).and_then(|number| u64::try_from(number).ok());
        let fault = match (Cell::parse(text), number) {
            (Cell::Integer(1..1000), _) if is_ambiguous => "is ambiguous: the mark may be for decimals or thousands",
            (Cell::Rounded, _) => "may have been rounded",
            (_, Some(weight @ ..=MAX_COUNT)) => return Ok(Some(weight)),
            _ => "is not a whole number from 0 to 10^19",
        };
        Err(self.refuse(edge, format!("the weight `{}` {fault}", excerpt(text))))
    }

    fn refuse(&self, edge: &Edge, message: impl Into<String>) -> InputError {
        self.locate(edge, InputError::new(message))
    }

    fn locate(&self, edge: &Edge, error: InputError) -> InputError {
        match edge.place.clone() {
            Some(place) => error.at(self.text, place),
            None => error.prefixed(&format!("from {} to {}: ", excerpt(&edge.ends[0]), excerpt(&edge.ends[1]))),
        }
    }
}

pub fn directed() -> InputError {
    InputError::new("the graph is directed")
        .with_help("the token moves both ways along an edge: save an undirected graph")
}

pub fn no_graph() -> InputError {
    InputError::new("the file holds no graph").with_help("give an edge on each line, such as `0 1`")
}
