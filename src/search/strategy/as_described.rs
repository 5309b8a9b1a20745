//! Tries the induction step on the run's descriptions just as they are. It needs a closed family, and no data.

use nimstrata_notation::game::PositionText;
use nimstrata_prove::Prover;

use super::{Found, GaveUp, Problem, Strategy};
use crate::search::{IfWrong, effort};

/// For descriptions that may not be repaired: they are the user's to change, or more data is not allowed.
pub struct AsDescribed;

impl Strategy for AsDescribed {
    fn attempt(&self, problem: &Problem) -> Result<Option<Found>, GaveUp> {
        let Problem { game, goal, .. } = *problem;
        if problem.assignment.if_wrong == IfWrong::Replace && (problem.max_size.is_none() || game.is_heap_game()) {
            return Ok(None);
        }
        let Some(run) = problem.descriptions()?.filter(|run| run.findings.iter().all(|each| each.formula.is_some()))
        else {
            return Ok(None);
        };
        problem.announce("trying the induction step");
        match problem.prove(&Prover::new(game, goal), &run.whole_region(), &effort::for_one_proof(problem.budget))? {
            Ok(proof) => Ok(Some(Found { proof, rounds: 1 })),
            Err(broken) => {
                Err(GaveUp::Unsolved(format!("the induction step breaks at {}", game.show_position(goal, &broken[0]))))
            }
        }
    }
}
