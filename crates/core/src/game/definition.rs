//! A game as it is given: by an octal code, a list of moves, a graph, or written rules.
//!
//! A position of a family is a vector with an entry for each member, in order. In a graph game the token's vertex
//! comes before them.

use std::collections::BTreeMap;

use super::{Convention, Family, HeapRules};
use crate::formula::{Formula, Linear};

/// An impartial game and the convention that it is played under.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// What people call it. No theorem depends on this.
    pub name: String,
    pub convention: Convention,
    pub kind: Kind,
}

/// How the rules are given. Tables, provers and checkers see only what [`Game::rules`] makes of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Any number of heaps; a position counts the heaps of each size.
    Heap(HeapRules),
    /// A fixed number of heaps; a position lists their sizes. No move is a [`Move::Edge`].
    Vector { heaps: usize, moves: Vec<Move> },
    /// Nim on a graph; a position is the token's vertex and the weight of each edge.
    Graph(Graph),
    /// Named variables, with moves in the formula language.
    Written(WrittenRules),
}

/// An undirected graph whose vertices are numbered from 0. Edge `i` has the weight `w(i+1)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    pub vertices: usize,
    pub edges: Vec<(usize, usize)>,
}

/// Rules in the formula language. Variables and parameters are natural numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenRules {
    pub variables: Vec<String>,
    /// The positions. A move is legal only if it lands among them.
    pub domain: Formula,
    /// Where this holds, there is no move.
    pub terminal: Formula,
    pub moves: Vec<WrittenMove>,
}

/// A move whose parameters are numbered after the variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenMove {
    /// The names of the parameters.
    pub choose: Vec<String>,
    pub when: Formula,
    /// New values for some variables, which all change at once.
    pub set: BTreeMap<usize, Linear>,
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

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn convention(&self) -> Convention {
        self.convention
    }

    /// Whether a position counts the heaps of each size.
    pub fn is_heap_game(&self) -> bool {
        matches!(self.kind, Kind::Heap(_))
    }

    /// The family of all the game's variables. A heap game has none.
    pub fn default_family(&self) -> Option<Family> {
        let members = match &self.kind {
            Kind::Heap(_) => return None,
            Kind::Vector { heaps, .. } => *heaps,
            Kind::Graph(graph) => graph.edges.len(),
            Kind::Written(rules) => rules.variables.len(),
        };
        Some(Family::new((1..).take(members)))
    }

    /// The number of vertices that the token can be on, in a graph game.
    pub fn token_places(&self) -> Option<usize> {
        match &self.kind {
            Kind::Graph(graph) => Some(graph.vertices),
            Kind::Heap(_) | Kind::Vector { .. } | Kind::Written(_) => None,
        }
    }

    /// How many entries of a position come before those of the family's members.
    pub fn token_entries(&self) -> usize {
        self.token_places().is_some().into()
    }

    /// The names of the entries of a position of `family`.
    pub fn variables(&self, family: &Family) -> Vec<String> {
        let name = |&member: &u32| match &self.kind {
            Kind::Heap(_) => format!("n{member}"),
            Kind::Vector { .. } => format!("x{member}"),
            Kind::Graph(_) => format!("w{member}"),
            Kind::Written(rules) => rules.variables[member as usize - 1].clone(),
        };
        self.token_places().map(|_| "at".to_owned()).into_iter().chain(family.members().iter().map(name)).collect()
    }

    /// Which vectors of `family` are positions, unless all are. The variables outside the family are 0.
    pub fn domain(&self, family: &Family) -> Option<Formula> {
        match &self.kind {
            Kind::Heap(_) | Kind::Vector { .. } | Kind::Graph(_) => None,
            Kind::Written(rules) if rules.domain == Formula::constant(true) => None,
            Kind::Written(rules) => Some(self.lift(&rules.domain, &self.default_family()?, family)),
        }
    }

    /// The smallest family that holds `family` and that no move leaves.
    pub fn closure(&self, family: &Family) -> Family {
        let mut closure = family.clone();
        while let created @ [_, ..] = &self.created_outside(&closure)[..] {
            closure = Family::new(closure.members().iter().chain(created).copied());
        }
        closure
    }

    /// Whether no move leaves `family`.
    pub fn is_closed(&self, family: &Family) -> bool {
        self.created_outside(family).is_empty()
    }

    /// The members outside `family` that a move from one of its positions may create.
    pub fn created_outside(&self, family: &Family) -> Vec<u32> {
        let is_outside = |member: &u32| family.index_of(*member).is_none();
        let created: Vec<u32> = match &self.kind {
            // A heap leaves only smaller ones, so it creates none if the family has them all.
            Kind::Heap(rules) => ((1..).zip(family.members()))
                .filter(|&(rank, &heap)| heap > rank)
                .flat_map(|(_, &heap)| rules.options(heap).concat())
                .collect(),
            Kind::Vector { moves, .. } => (moves.iter().filter_map(Move::vector))
                .filter(|vector| (1..).zip(*vector).all(|(heap, &taken)| taken <= 0 || !is_outside(&heap)))
                .flat_map(|vector| (1..).zip(vector).filter(|&(_, &taken)| taken < 0).map(|(heap, _)| heap))
                .collect(),
            Kind::Graph(_) => Vec::new(),
            // Written moves are not examined: only all the variables together count as closed.
            Kind::Written(rules) => (1..).take(rules.variables.len()).collect(),
        };
        created.into_iter().filter(is_outside).collect()
    }
}

impl Move {
    /// What the move takes from each heap, if it is by a vector or its multiples.
    pub fn vector(&self) -> Option<&[i64]> {
        match self {
            Self::Subtract(vector) | Self::Multiple(vector) => Some(vector),
            Self::AnyFrom(_) | Self::Edge { .. } => None,
        }
    }
}
