//! A search from one position, for outcomes, Grundy values and lines of play. It uses the symmetry of graphs.

mod keys;
mod options;
#[cfg(test)]
mod tests;

pub use self::options::{Options, Overflow, count as option_count};
use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::game::{Family, Game, Kind, Move, Outcome, p_if};

/// The budget is polled once in so many positions.
const POLL_EVERY: u64 = 1 << 10;
/// A line of play is cut off after so many moves.
const LONGEST_LINE: usize = 1000;

/// Why a search has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SearchError {
    #[error(transparent)]
    Stopped(#[from] Stop),
    #[error(transparent)]
    Overflow(#[from] Overflow),
}

/// Searches the positions of one closed family, and remembers what it finds from one question to the next.
#[derive(Debug)]
pub struct Solver {
    moves: Vec<Move>,
    terminal: Outcome,
    /// In a graph game, the number of vertices and the ends of the edge of each weight.
    graph: Option<(usize, Vec<(usize, usize)>)>,
    /// In a vector game, for each entry, the least entry that moves tie it to. These parts are games of their own.
    parts: Vec<usize>,
    outcomes: Memory<Outcome>,
    values: Memory<u64>,
}

type Memory<T> = HashMap<Box<[u8]>, T>;

impl Solver {
    /// A solver for positions of `closed`, which must be its own closure.
    pub fn new(game: &Game, closed: &Family) -> Self {
        let graph = match &game.kind {
            Kind::Graph(graph) => {
                Some((graph.vertices, closed.members().iter().map(|&edge| graph.edges[edge as usize - 1]).collect()))
            }
            _ => None,
        };
        let terminal = game.convention().terminal();
        let moves = game.moves(closed);
        let parts = if graph.is_some() { Vec::new() } else { independent_parts(&moves, closed.members().len()) };
        Self { moves, terminal, graph, parts, outcomes: Memory::new(), values: Memory::new() }
    }

    /// Who wins `position`.
    pub fn outcome(&mut self, position: &[u64], budget: &Budget) -> Result<Outcome, SearchError> {
        if self.terminal.is_p() && self.parts.iter().any(|&part| part > 0) {
            return Ok(p_if(self.grundy(position, budget)? == 0));
        }
        let mut outcomes = std::mem::take(&mut self.outcomes);
        let judge = |options: &[Outcome]| match options.last() {
            None => self.terminal,
            Some(last) => p_if(!last.is_p()),
        };
        let outcome = self.search(position, &mut outcomes, Outcome::is_p, judge, budget);
        self.outcomes = outcomes;
        outcome
    }

    /// The Grundy value of `position` in normal play.
    pub fn grundy(&mut self, position: &[u64], budget: &Budget) -> Result<u64, SearchError> {
        let alone =
            |part: &usize| position.iter().zip(&self.parts).map(|(value, of)| value * u64::from(of == part)).collect();
        let summands: Vec<Vec<u64>> = if self.parts.is_empty() {
            vec![position.to_vec()]
        } else {
            self.parts.iter().unique().map(alone).collect()
        };
        let mut values = std::mem::take(&mut self.values);
        let value = summands
            .iter()
            .try_fold(0, |sum, summand| Ok(sum ^ self.search(summand, &mut values, |_| false, least_absent, budget)?));
        self.values = values;
        value
    }

    /// A game played from `position` on, in which the winner makes only winning moves and the loser holds out by
    /// taking as little as possible. It lists each position, and ends when play does or after 1,000 moves.
    pub fn winning_line(&mut self, position: &[u64], budget: &Budget) -> Result<Vec<Vec<u64>>, SearchError> {
        let moves = self.moves.clone();
        let mut line = vec![position.to_vec()];
        while line.len() <= LONGEST_LINE {
            let mut chosen = None;
            // From a P-position this runs through to the last option, which is the shallowest cut.
            for option in Options::new(&moves, line[line.len() - 1].clone()) {
                if self.outcome(chosen.insert(option?), budget)?.is_p() {
                    break;
                }
                budget.spend(1)?;
            }
            let Some(chosen) = chosen else { break };
            line.push(chosen);
        }
        Ok(line)
    }

    fn key(&self, position: &[u64]) -> Box<[u8]> {
        match &self.graph {
            Some((vertices, edges)) => keys::graph_key(*vertices, edges, position),
            None => keys::plain_key(position),
        }
    }

    /// Evaluates options until one `settles` the matter or none is left, and has `judge` weigh those evaluated.
    ///
    /// It keeps its own stack, because play can be as long as the numbers are large.
    fn search<T: Copy>(
        &self,
        position: &[u64],
        memory: &mut Memory<T>,
        settles: impl Fn(T) -> bool,
        judge: impl Fn(&[T]) -> T,
        budget: &Budget,
    ) -> Result<T, SearchError> {
        let key = self.key(position);
        if let Some(&known) = memory.get(&key) {
            return Ok(known);
        }
        let work_each = 2 + position.len() as u64 / if self.graph.is_some() { 2 } else { 8 };
        let mut stack = vec![(key, Options::new(&self.moves, position.to_vec()), 0)];
        let mut found: Vec<T> = Vec::new();
        let mut visited = 0;
        while let Some((_, options, first)) = stack.last_mut() {
            let settled = found[*first..].last().is_some_and(|&last| settles(last));
            if let Some(option) = if settled { None } else { options.next().transpose()? } {
                visited += 1;
                if visited % POLL_EVERY == 0 {
                    budget.spend(POLL_EVERY * work_each)?;
                }
                let key = self.key(&option);
                match memory.get(&key) {
                    Some(&known) => found.push(known),
                    None => stack.push((key, Options::new(&self.moves, option), found.len())),
                }
            } else if let Some((key, _, first)) = stack.pop() {
                let value = judge(&found[first..]);
                found.truncate(first);
                found.push(value);
                if memory.len() == memory.capacity() {
                    budget.reserve(2 * memory.allocation_size() as u64)?;
                }
                memory.insert(key, value);
            }
        }
        Ok(found[0])
    }
}

/// For each entry, the least one that a chain of moves ties it to.
fn independent_parts(moves: &[Move], entries: usize) -> Vec<usize> {
    let mut parts = (0..entries).collect_vec();
    for each in moves {
        let tied = match each {
            Move::Subtract(vector) | Move::Multiple(vector) => vector.iter().positions(|&entry| entry != 0).collect(),
            Move::AnyFrom(entries) => entries.clone(),
            Move::Edge { weight, .. } => vec![0, *weight],
        };
        let tied = tied.into_iter().map(|entry| parts[entry]).sorted().collect_vec();
        parts.iter_mut().filter(|part| tied.contains(part)).for_each(|part| *part = tied[0]);
    }
    parts
}

/// The least number that is not among `values`.
fn least_absent(values: &[u64]) -> u64 {
    let mut present = vec![false; values.len()];
    values.iter().filter(|&&value| value < values.len() as u64).for_each(|&value| present[value as usize] = true);
    present.iter().take_while(|&&present| present).count() as u64
}
