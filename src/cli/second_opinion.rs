//! `prove --solver`: puts an induction step to an installed solver, and compares its answer with ours.

use nimstrata_check::Theorem;
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::Formula;
use nimstrata_core::game::{Family, Game, Periodic};

use super::Failure;
use crate::claim::{Opinion, Solver, SolverError, Statement, smt2_proof};
use crate::search::restate::stated_on;

/// An induction step that a solver can be asked about.
pub struct Step {
    game: Game,
    closed: Family,
    periodic: Option<Periodic>,
    region: Formula,
    /// Our own answer, if we have one.
    holds: Option<bool>,
}

impl Step {
    pub fn of_theorem(theorem: &Theorem) -> Self {
        let (game, closed, region) = (theorem.game().clone(), theorem.family().clone(), theorem.formula().clone());
        Self { game, closed, periodic: theorem.periodic(), region, holds: Some(true) }
    }

    /// As much of `theorem` as a claim about `family` rests on. The whole may be far beyond a solver.
    pub fn of_corollary(theorem: &Theorem, family: &Family) -> Self {
        let closed = theorem.game().closure(family);
        let region = stated_on(theorem, &closed);
        Self { game: theorem.game().clone(), closed, periodic: None, region, holds: Some(true) }
    }

    pub fn of_statement(statement: &Statement, holds: Option<bool>) -> Option<Self> {
        let Statement { game, claim, periodic, .. } = statement.clone();
        statement.is_self_contained().then_some(Self {
            game,
            closed: claim.family,
            periodic,
            region: claim.formula,
            holds,
        })
    }

    /// The solver's answer in words, and whether it leaves ours uncontradicted.
    pub fn put_to(&self, solver: Solver, budget: &Budget) -> Result<(String, bool), Failure> {
        let (holds, words) =
            match solver.ask(&smt2_proof(&self.game, &self.closed, self.periodic, &self.region), budget) {
                Ok(Opinion::Holds) => (true, "unsat, the induction step holds"),
                Ok(Opinion::Fails) => (false, "sat, the induction step breaks"),
                Ok(Opinion::Unknown) => return Ok(("unknown".to_owned(), true)),
                Err(SolverError::Stopped(stop)) => return Ok((format!("no answer, as {stop}"), true)),
                Err(error) => return Err(Failure::other(error)),
            };
        Ok(match self.holds {
            None => (words.to_owned(), true),
            Some(ours) if ours == holds => (format!("{words} (agrees)"), true),
            Some(_) => (format!("{words} (DISAGREES: one of the two has a fault)"), false),
        })
    }
}
