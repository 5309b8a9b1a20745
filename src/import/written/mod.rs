//! Rules in the formula language, from a game file or from PDDL, and what they must meet to be a game.

mod endless;
pub mod file;
mod symmetry;
#[cfg(test)]
pub mod tests;

use std::ops::Range;

use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::formula::{Builder, Formula, NodeId, Test};
use nimstrata_core::game::{Game, Kind, Rule, Rules, VectorRules, WrittenMove, WrittenRules};
use nimstrata_notation::formula::{FUNCTIONS, is_variable_name};
use nimstrata_prove::find_point;
use nimstrata_table::{RuleError, VectorMoves};

/// The most variables of a game.
pub const MAX_VARIABLES: usize = 32;
/// The most parameters of a move.
pub const MAX_PARAMETERS: usize = 16;
/// The most moves, after symmetries, `min`, `max`, `abs` and conditional effects are spelt out.
pub const MAX_WRITTEN_MOVES: usize = 1000;
/// The work for one question about the rules, which comes to about a second.
const WORK: u64 = 10_000_000;

/// Rules that are being read from `source`.
pub struct Draft<'a> {
    pub rules: WrittenRules,
    source: &'a str,
    /// Where each move was written.
    places: Vec<Range<usize>>,
}

impl<'a> Draft<'a> {
    pub fn new(source: &'a str, variables: Vec<String>, domain: Formula, terminal: Formula) -> Self {
        Self { rules: WrittenRules { variables, domain, terminal, moves: Vec::new() }, source, places: Vec::new() }
    }

    /// Adds a move that is written at `place`.
    pub fn push(&mut self, mut written: WrittenMove, place: Range<usize>) -> Result<(), InputError> {
        if self.places.len() == MAX_WRITTEN_MOVES {
            return Err(too_many_moves().at(self.source, place));
        }
        written.set.retain(|&variable, value| value.as_variable() != Some(variable));
        self.rules.moves.push(written);
        self.places.push(place);
        Ok(())
    }

    /// The game called `name` and its lowered rules, if it has positions, each has finitely many options, and play
    /// always ends.
    pub fn checked(&self, name: &str) -> Result<(Game, VectorRules), InputError> {
        let game = Game::new(name.to_owned(), Kind::Written(self.rules.clone()), None);
        let whole = game.default_family().filter(|_| game.kind.is_well_formed());
        let Some(Rules::Vector(rules)) = whole.map(|whole| game.rules(&whole)) else {
            return Err(InputError::new("the domain has a coefficient past the limit of 2^63 - 1 after some move"));
        };
        if example(&self.rules.domain, self.rules.variables.len()) == Ok(None) {
            return Err(InputError::new("the game has no positions: no natural numbers lie in its domain"));
        }
        let moves = VectorMoves::new(&rules, &allowance()).map_err(|error| match error {
            RuleError::Stopped(_) => {
                InputError::new("the conditions of the moves are too intricate to split into cases")
            }
            RuleError::Unbounded(index) => (self.locate(index, InputError::new(error.to_string())))
                .with_help("give each parameter an upper bound, as in `k <= a`"),
            RuleError::TooManyCases(index) | RuleError::TooLarge(index) => {
                self.locate(index, InputError::new(error.to_string()))
            }
        })?;
        endless::refuse(self, &rules, &moves)?;
        Ok((game, rules))
    }

    /// Points `error` at the move with this index.
    fn locate(&self, index: usize, error: InputError) -> InputError {
        error.at(self.source, self.places[index].clone())
    }
}

fn too_many_moves() -> InputError {
    InputError::new(format!("spelt out, the rules have more moves than the limit of {MAX_WRITTEN_MOVES}"))
}

/// Work and not time, so that a file is read alike on every machine.
pub fn allowance() -> Budget {
    Budget::unlimited().with_work(WORK)
}

/// Small natural numbers for so many `variables` at which `formula` holds, if there are any.
pub fn example(formula: &Formula, variables: usize) -> Result<Option<Vec<u64>>, InputError> {
    find_point(formula, variables, &allowance())
        .map_err(|_| InputError::new("these conditions are too intricate to tell whether they can hold"))
}

/// The condition that `rule` may be played with its parameters, unless one of its numbers is too large.
pub fn legality(rule: &Rule, builder: &mut Builder) -> Option<NodeId> {
    let mut all: Vec<_> =
        rule.bounds.iter().map(|bound| builder.compare(bound, Test::AtLeast(0))).collect::<Option<_>>()?;
    all.extend(rule.condition.as_ref().map(|condition| builder.import(condition)));
    Some(builder.and(all))
}

/// Some thousands of the smallest positions.
pub fn small_positions(rules: &WrittenRules) -> impl Iterator<Item = Vec<u64>> {
    const MOST: usize = 2000;
    let side = (MOST as f64).powf(1.0 / rules.variables.len() as f64).ceil() as u64;
    let vectors = rules.variables.iter().map(|_| 0..side.min(200)).multi_cartesian_product();
    vectors.take(2 * MOST).filter(|position| rules.domain.holds(position))
}

/// Whether `name` can be given to a variable or a parameter beside those that are `taken`.
pub fn is_free_name(name: &str, taken: &[String]) -> bool {
    // A table has a column called `outcome` beside those of the variables.
    let mut reserved = taken.iter().map(String::as_str).chain(FUNCTIONS).chain(["outcome"]);
    is_variable_name(name) && !reserved.any(|known| known.eq_ignore_ascii_case(name))
}

/// `a = 1, b = 2`, as far as there are `names`.
pub fn show_point(names: &[String], point: &[u64]) -> String {
    names.iter().zip(point).map(|(name, value)| format!("{name} = {value}")).join(", ")
}
