//! The two forms to which all games are lowered. Tables, provers and checkers see nothing else.

use std::collections::BTreeMap;

use super::{Family, Game, HeapRules, Kind, Move, WrittenMove, WrittenRules};
use crate::formula::{Builder, Formula, Linear};

/// The moves on the positions of a closed family.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rules<'a> {
    /// A move replaces one of any number of heaps.
    Heap(&'a HeapRules),
    /// A move changes a fixed number of variables.
    Vector(VectorRules),
}

/// A game on vectors of natural numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VectorRules {
    pub variables: usize,
    /// Which vectors are positions, unless all are.
    pub domain: Option<Formula>,
    /// If set, entry 0 is the place of a token, and is below this.
    pub places: Option<usize>,
    pub moves: Vec<Rule>,
}

/// A way to move. Its parameters are numbered after the position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    pub parameters: usize,
    /// Where the token must be.
    pub place: Option<usize>,
    /// Each must be at least 0. Together they imply that the parameters and the new entries are natural numbers.
    pub bounds: Vec<Linear>,
    /// What else must hold, if anything. It includes that the move lands in the domain.
    pub condition: Option<Formula>,
    /// New values for some entries, which all change at once.
    pub updates: BTreeMap<usize, Linear>,
    /// If known: inequalities that hold at just the positions where some parameters are legal, the token aside.
    pub playable: Option<Vec<Linear>>,
}

impl Game {
    /// The moves on positions of `closed`, which no move may leave.
    ///
    /// # Panics
    /// If the game is not [well formed](Kind::is_well_formed).
    pub fn rules(&self, closed: &Family) -> Rules<'_> {
        let variables = self.token_entries() + closed.members().len();
        let moves = match &self.kind {
            Kind::Heap(rules) => return Rules::Heap(rules),
            Kind::Vector { moves, .. } => {
                moves.iter().filter_map(|each| Some(each.within(closed)?.lowered(variables))).collect()
            }
            Kind::Graph(graph) => (closed.members().iter().map(|&edge| graph.edges[edge as usize - 1]).zip(1..))
                .flat_map(|((a, b), weight)| [(a, b), (b, a)].map(|(from, to)| Move::Edge { from, to, weight }))
                .map(|each| each.lowered(variables))
                .collect(),
            Kind::Written(rules) => {
                rules.moves.iter().map(|each| rules.lowered(each).expect("the game is well formed")).collect()
            }
        };
        Rules::Vector(VectorRules { variables, domain: self.domain(closed), places: self.token_places(), moves })
    }
}

impl Kind {
    /// Whether the rules speak only of heaps, vertices and variables that exist, in numbers that a formula can hold.
    pub fn is_well_formed(&self) -> bool {
        match self {
            Self::Heap(_) => true,
            Self::Vector { heaps, moves } => moves.iter().all(|each| match each {
                Move::Subtract(vector) | Move::Multiple(vector) => vector.len() == *heaps,
                Move::AnyFrom(chosen) => chosen.is_sorted_by(|a, b| a < b) && chosen.iter().all(|heap| heap < heaps),
                Move::Edge { .. } => false,
            }),
            Self::Graph(graph) => {
                graph.vertices > 0 && graph.edges.iter().all(|&(from, to)| from.max(to) < graph.vertices)
            }
            Self::Written(rules) => {
                [&rules.domain, &rules.terminal].iter().all(|formula| formula.is_over(rules.variables.len()))
                    && rules.moves.iter().all(|each| rules.lowered(each).is_some())
            }
        }
    }
}

impl WrittenRules {
    fn lowered(&self, WrittenMove { choose, when, set }: &WrittenMove) -> Option<Rule> {
        let (variables, all) = (self.variables.len(), self.variables.len() + choose.len());
        let is_known = when.is_over(all) && set.iter().all(|(&entry, value)| entry < variables && value.is_over(all));
        let mut builder = Builder::default();
        let ended = builder.import(&self.terminal);
        let parts = [builder.import(when), builder.not(ended), builder.import_at(&self.domain, set)?];
        let root = builder.and(parts);
        is_known.then(|| Rule {
            parameters: choose.len(),
            place: None,
            bounds: (variables..all).map(Linear::variable).chain(set.values().cloned()).collect(),
            condition: Some(builder.finish(root)).filter(|condition| *condition != Formula::constant(true)),
            updates: set.clone(),
            playable: None,
        })
    }
}

impl Move {
    /// Certificates number the bounds, so their order is part of the format.
    fn lowered(&self, variables: usize) -> Rule {
        let (amount, less) =
            (Linear::variable(variables), |entry, by: &Linear| Linear::variable(entry).plus_times(-1, by));
        let taking = |vector: &[i64], times: &Linear| {
            let taken = vector.iter().enumerate().filter(|&(_, &taken)| taken != 0);
            taken.map(|(entry, &taken)| (entry, less(entry, &times.times(taken)))).collect::<BTreeMap<_, _>>()
        };
        let at_least_one = vec![amount.clone().plus(-1)];
        let (parameters, mut bounds, updates) = match self {
            Self::Subtract(vector) => (0, vec![Linear::number(0)], taking(vector, &Linear::number(1))),
            Self::Multiple(vector) => (1, at_least_one, taking(vector, &amount)),
            &Self::Edge { to, weight, .. } => {
                (1, at_least_one, [(0, Linear::number(to)), (weight, less(weight, &amount))].into())
            }
            Self::AnyFrom(heaps) => {
                let amounts = || variables..variables + heaps.len();
                let bounds = amounts().map(Linear::variable).chain([some_of(amounts())]);
                let updates = heaps.iter().zip(amounts()).map(|(&heap, by)| (heap, less(heap, &Linear::variable(by))));
                (heaps.len(), bounds.collect(), updates.collect())
            }
        };
        bounds.extend(updates.values().cloned());
        let once = [(variables, Linear::number(1))].into();
        let playable = match self {
            Self::AnyFrom(heaps) => vec![some_of(heaps.iter().copied())],
            Self::Subtract(_) | Self::Multiple(_) | Self::Edge { .. } => {
                bounds.iter().map(|bound| bound.substitute(&once)).collect()
            }
        };
        let place = if let Self::Edge { from, .. } = *self { Some(from) } else { None };
        Rule { parameters, place, bounds, condition: None, updates, playable: Some(playable) }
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

/// The statement that these variables add up to at least 1.
fn some_of(variables: impl Iterator<Item = usize>) -> Linear {
    Linear::from_terms(variables.map(|variable| (variable, 1))).plus(-1)
}
