//! What an SMT solver is asked for a second opinion, and how its answer compares with ours.

use nimstrata_check::Theorem;
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::Formula;
use nimstrata_core::game::{Family, Game, Periodic};

use super::solver::Solver;
use super::{Decision, Statement, smt2_proof};
use crate::model::{Ending, Loaded, RunError};
use crate::search::restate::stated_on;

/// An induction step that a solver can be asked about.
#[derive(Clone, Debug)]
pub struct Query {
    game: Game,
    closed: Family,
    periodic: Option<Periodic>,
    region: Formula,
    /// Our own answer, if we have one.
    holds: Option<bool>,
}

impl Query {
    pub fn of_run(Loaded { discovery, theorem }: &Loaded) -> Option<Self> {
        let theorem =
            theorem.as_deref().filter(|theorem| discovery.rules().is_ok_and(|(_, family)| theorem.covers(family)))?;
        Some(Self { periodic: theorem.periodic(), ..Self::of_theorem(theorem, theorem.family()) })
    }

    pub fn of_claim(statement: &Statement, decision: &Decision) -> Option<Self> {
        let holds = match decision {
            Decision::Proved { from: Some(theorem) } => {
                return Some(Self::of_theorem(theorem, &statement.claim.family));
            }
            Decision::Proved { from: None } => Some(true),
            Decision::Refuted(_) => Some(false),
            Decision::Undecided(_) => None,
        };
        let Statement { game, claim, periodic, .. } = statement.clone();
        statement.is_self_contained().then_some(Self {
            game,
            closed: claim.family,
            periodic,
            region: claim.formula,
            holds,
        })
    }

    /// As much of `theorem` as a claim about `family` rests on. The whole may be far beyond a solver.
    fn of_theorem(theorem: &Theorem, family: &Family) -> Self {
        let closed = if family == theorem.family() { family.clone() } else { theorem.game().closure(family) };
        Self {
            game: theorem.game().clone(),
            region: stated_on(theorem, &closed),
            closed,
            periodic: None,
            holds: Some(true),
        }
    }

    /// The solver's answer in words, and whether it leaves ours uncontradicted.
    pub fn put_to(&self, solver: Solver, budget: &Budget) -> Result<(String, Ending), RunError> {
        let (holds, words) =
            match solver.refutes(&smt2_proof(&self.game, &self.closed, self.periodic, &self.region), budget) {
                Ok(Some(true)) => (true, "unsat, the induction step holds"),
                Ok(Some(false)) => (false, "sat, the induction step breaks"),
                Ok(None) => return Ok(("unknown".to_owned(), Ending::Settled)),
                Err(RunError::Stopped(stop)) => return Ok((format!("no answer, as {stop}"), Ending::Stopped(stop))),
                Err(error) => return Err(error),
            };
        Ok(match self.holds {
            None => (words.to_owned(), Ending::Settled),
            Some(ours) if ours == holds => (format!("{words} (agrees)"), Ending::Settled),
            Some(_) => (format!("{words} (DISAGREES: one of the two has a fault)"), Ending::Unsettled),
        })
    }
}
