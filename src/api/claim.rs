//! Testing a description of one's own.

use nimstrata_core::error::InputError;
use nimstrata_core::game::{Outcome, Split};

use super::{Budget, Family, Game};
use crate::claim::{self, Refutation, Statement};
use crate::model::RunError;
use crate::store::Tables;

/// The statement that a formula holds at exactly the P positions of a family, or of some of its subfamilies.
#[derive(Clone, Debug)]
pub struct Claim {
    statement: Statement,
}

/// A position whose true outcome is not the claimed one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    found: claim::Counterexample,
}

/// The answer to a claim about every position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Decision {
    /// The checker accepted a certificate.
    Proved,
    /// The claim is wrong at this position.
    Refuted(Counterexample),
    /// The claim is wrong at this position or at one of its options, which lie beyond every table and theorem.
    BreaksInduction(String),
    /// There is no answer, for this reason.
    Undecided(String),
}

impl Claim {
    /// Reads `formula`, which says when a position of `family` is P.
    ///
    /// # Errors
    /// It is not a formula in the family's variables.
    pub fn new(game: &Game, family: &Family, formula: &str) -> Result<Self, InputError> {
        Ok(Self {
            statement: Statement::parse(&game.0, &family.0, Split::by_parity(&game.0, &family.0), None, formula)?,
        })
    }

    /// Narrows the claim to the subfamilies `parity`: a digit for each variable, 1 for odd, `*` for either.
    ///
    /// # Errors
    /// `parity` does not fit the family.
    pub fn within(mut self, parity: &str) -> Result<Self, InputError> {
        self.statement.keep_within(parity).map(|()| self)
    }

    /// The smallest counterexample among the positions with at most `max_size` beans, as `nimstrata check` finds it.
    ///
    /// # Errors
    /// The table is past a stated limit, or `budget` ran out.
    pub fn check(&self, max_size: u64, budget: &Budget) -> Result<Option<Counterexample>, RunError> {
        let mut comparisons =
            claim::compare(std::slice::from_ref(&self.statement), Some(max_size), &Tables::in_memory(), &budget.0)?;
        Ok(comparisons.remove(0).counterexample.map(|found| Counterexample { found }))
    }

    /// Decides the claim for every position, as `nimstrata prove` does.
    ///
    /// # Errors
    /// `budget` ran out.
    pub fn prove(&self, budget: &Budget) -> Result<Decision, RunError> {
        Ok(match claim::decide(&self.statement, None, &Tables::in_memory(), &budget.0, &|_| {})? {
            claim::Decision::Proved { .. } => Decision::Proved,
            claim::Decision::Refuted(Refutation::Counterexample(found)) => Decision::Refuted(Counterexample { found }),
            claim::Decision::Refuted(Refutation::BrokenStep { position, .. }) => Decision::BreaksInduction(position),
            claim::Decision::Undecided(reason) => Decision::Undecided(reason),
        })
    }
}

impl Counterexample {
    /// The value of each variable, in family order.
    pub fn position(&self) -> &[u64] {
        &self.found.miss.position
    }

    /// The true outcome.
    pub fn outcome(&self) -> Outcome {
        self.found.miss.outcome
    }
}

/// The position as it is typed, such as `1.2^2`.
impl std::fmt::Display for Counterexample {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&self.found.position)
    }
}
