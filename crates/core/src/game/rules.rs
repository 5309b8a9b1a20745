//! A game, and its moves as changes to a vector of natural numbers.
//!
//! A position of a family is a vector with an entry for each member, in order. In a graph game the token's vertex
//! comes before them.

use std::collections::BTreeSet;

use super::{Convention, Family, HeapRules};

/// An impartial game and the convention that it is played under.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub name: String,
    pub convention: Convention,
    pub kind: Kind,
}

/// The shape of a game's positions, with its rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Any number of heaps; a position counts the heaps of each size.
    Heap(HeapRules),
    /// A fixed number of heaps; a position lists their sizes. No move is a [`Move::Edge`].
    Vector { heaps: usize, moves: Vec<Move> },
    /// Nim on a graph; a position is the token's vertex and the weight of each edge.
    Graph(Graph),
}

/// An undirected graph whose vertices are numbered from 0. Edge `i` has the weight `w(i+1)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    pub vertices: usize,
    pub edges: Vec<(usize, usize)>,
}

/// A way to move. It is legal when it leaves no entry negative.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Move {
    /// Subtract this vector. A negative entry adds.
    Subtract(Vec<i64>),
    /// Subtract any positive multiple of this vector.
    Multiple(Vec<i64>),
    /// Subtract any amounts from the entries with these indices, and at least 1 in all.
    AnyFrom(Vec<usize>),
    /// With the token (entry 0) at `from`, move it to `to` and lower the entry with index `weight` by any amount.
    Edge {
        /// The vertex that the token leaves.
        from: usize,
        /// The vertex that the token reaches.
        to: usize,
        /// The index in the position of the edge's weight.
        weight: usize,
    },
}

impl Game {
    /// Heap games are misère and others normal, unless `convention` says otherwise.
    pub fn new(name: String, kind: Kind, convention: Option<Convention>) -> Self {
        let usual = if matches!(kind, Kind::Heap(_)) { Convention::Misere } else { Convention::Normal };
        Self { name, kind, convention: convention.unwrap_or(usual) }
    }

    /// Whether the two have the same rules and convention, whatever they are called.
    pub fn plays_like(&self, other: &Self) -> bool {
        self.kind == other.kind && self.convention == other.convention
    }

    /// The name that reports call the game by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the game is played as normal or as misère.
    pub fn convention(&self) -> Convention {
        self.convention
    }

    /// The family of all the game's variables. A heap game has none.
    pub fn default_family(&self) -> Option<Family> {
        match &self.kind {
            Kind::Heap(_) => None,
            Kind::Vector { heaps, .. } => Some(Family::new(1..=*heaps as u32)),
            Kind::Graph(graph) => Some(Family::new(1..=graph.edges.len() as u32)),
        }
    }

    /// Whether a position counts the heaps of each size.
    pub fn is_heap_game(&self) -> bool {
        matches!(self.kind, Kind::Heap(_))
    }

    /// The number of vertices that the token can be on, in a graph game.
    pub fn token_places(&self) -> Option<usize> {
        match &self.kind {
            Kind::Graph(graph) => Some(graph.vertices),
            _ => None,
        }
    }

    /// The names of the entries of a position of `family`.
    pub fn variables(&self, family: &Family) -> Vec<String> {
        let letter = match self.kind {
            Kind::Heap(_) => 'n',
            Kind::Vector { .. } => 'x',
            Kind::Graph(_) => 'w',
        };
        let token = self.token_places().map(|_| "at".to_owned());
        token.into_iter().chain(family.members().iter().map(|member| format!("{letter}{member}"))).collect()
    }

    /// The smallest family that holds `family` and that no move leaves.
    pub fn closure(&self, family: &Family) -> Family {
        let mut members: BTreeSet<u32> = family.members().iter().copied().collect();
        let mut fresh = family.members().to_vec();
        while let Some(member) = fresh.pop() {
            fresh.extend(self.created_from(member).into_iter().filter(|&created| members.insert(created)));
        }
        Family::new(members)
    }

    /// Whether no move leaves `family`.
    pub fn is_closed(&self, family: &Family) -> bool {
        self.closure(family) == *family
    }

    /// The members that may grow when a move lowers `member`.
    fn created_from(&self, member: u32) -> Vec<u32> {
        match &self.kind {
            Kind::Heap(rules) => rules.options(member).concat(),
            Kind::Vector { moves, .. } => (moves.iter().filter_map(Move::vector))
                .filter(|vector| vector[member as usize - 1] > 0)
                .flat_map(|vector| (1..).zip(vector).filter(|&(_, &entry)| entry < 0).map(|(heap, _)| heap))
                .collect(),
            Kind::Graph(_) => Vec::new(),
        }
    }

    /// The moves on positions of `closed`, which must be its own closure.
    pub fn moves(&self, closed: &Family) -> Vec<Move> {
        let members = closed.members();
        match &self.kind {
            Kind::Heap(rules) => (members.iter())
                .flat_map(|&heap| rules.options(heap).into_iter().map(move |left| heap_move(members, heap, &left)))
                .collect(),
            Kind::Vector { moves, .. } => moves.iter().filter_map(|each| each.within(closed)).collect(),
            Kind::Graph(graph) => (members.iter().map(|&edge| graph.edges[edge as usize - 1]).zip(1..))
                .flat_map(|((a, b), weight)| [(a, b), (b, a)].map(|(from, to)| Move::Edge { from, to, weight }))
                .collect(),
        }
    }
}

fn heap_move(sizes: &[u32], heap: u32, left: &[u32]) -> Move {
    let taken = |size: u32| i64::from(size == heap) - left.iter().filter(|&&part| part == size).count() as i64;
    Move::Subtract(sizes.iter().map(|&size| taken(size)).collect())
}

impl Move {
    pub fn vector(&self) -> Option<&[i64]> {
        match self {
            Self::Subtract(vector) | Self::Multiple(vector) => Some(vector),
            _ => None,
        }
    }

    /// This move of a vector game on the heaps in `closed`, unless it needs another heap.
    fn within(&self, closed: &Family) -> Option<Self> {
        let restrict = |vector: &[i64]| {
            let possible = (1..).zip(vector).all(|(heap, &entry)| entry == 0 || closed.index_of(heap).is_some());
            possible.then(|| closed.members().iter().map(|&heap| vector[heap as usize - 1]).collect())
        };
        match self {
            Self::Subtract(vector) => restrict(vector).map(Self::Subtract),
            Self::Multiple(vector) => restrict(vector).map(Self::Multiple),
            Self::AnyFrom(heaps) => {
                let heaps: Vec<_> = heaps.iter().filter_map(|&index| closed.index_of(index as u32 + 1)).collect();
                (!heaps.is_empty()).then_some(Self::AnyFrom(heaps))
            }
            Self::Edge { .. } => None,
        }
    }
}
