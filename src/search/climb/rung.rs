//! One rung past the end of the exact tables: learn a region, try to prove it, and learn from the counterexamples.

use std::sync::Arc;

use itertools::Itertools;
use nimstrata_check::Theorem;
use nimstrata_core::budget::Budget;
use nimstrata_core::game::Family;
use nimstrata_fit::learn::{LearnError, Learner};
use nimstrata_notation::formula::Outlined;
use nimstrata_prove::{Prover, Verdict};
use nimstrata_table::{Bound, Table};

use super::beyond::likely_errors;
use super::truth::Truth;
use super::{Climb, Fall, Proof, RUNG_WORK};
use crate::model::Event;

/// The first table of a rung has this depth, and [`STEP_FOR_COST`] more for each unit that its dearest heap costs beyond 1.
const FIRST_DEPTH: u64 = 16;
const STEP_FOR_COST: u64 = 4;
/// How often a rung deepens its table when there is no time limit.
pub(super) const DEEPENINGS: u32 = 2;
/// A region that is still refuted after this many repairs on one table is not converging.
const MOST_ROUNDS: u32 = 200;
/// So many repairs may rest on labels beyond the table, before the table is made deeper.
const MOST_GUESSES_BEYOND: u32 = 30;

impl Climb<'_> {
    /// The theorem for `family`, which has one heap more than `below`, and the number of regions that were tried.
    pub(super) fn learned_rung(&self, family: &Family, below: Option<&Theorem>) -> Result<(Proof, u32), Fall> {
        let budget = self.allowance(RUNG_WORK);
        let mut truth = Truth::new(self, self.table(family, self.first_bound(family)?)?, below)?;
        let mut learner = truth.learner();
        let (mut rounds, mut deepenings) = (0, 0);
        loop {
            let fall = match self.repair(&mut learner, &truth, &budget, &mut rounds) {
                Ok(proof) => return Ok((proof, rounds)),
                Err(fall) => fall,
            };
            let data_may_help = matches!(fall, Fall::TooShallow(_) | Fall::Unlearned(LearnError::Inseparable));
            let may_deepen = self.max_size.is_none() && (budget.time_left().is_some() || deepenings < DEEPENINGS);
            if !(data_may_help && may_deepen) {
                return Err(fall);
            }
            deepenings += 1;
            truth.table = self.table(family, Bound::Depth(deeper(truth.table.bound().limit())))?;
            learner.deepen();
        }
    }

    pub(super) fn first_bound(&self, family: &Family) -> Result<Bound, Fall> {
        if let Some(size) = self.max_size {
            return Ok(Bound::Size(size));
        }
        let dearest = self.shallow_table(family)?.costs().into_iter().max().unwrap_or(0);
        Ok(Bound::Depth(FIRST_DEPTH + STEP_FOR_COST * dearest.saturating_sub(1)))
    }

    /// A table that costs next to nothing.
    pub(super) fn shallow_table(&self, family: &Family) -> Result<Arc<Table>, Fall> {
        self.table(family, self.max_size.map_or(Bound::Depth(FIRST_DEPTH / 2), Bound::Size))
    }

    /// Guesses and repairs the region of the family of `truth` until it is proved.
    pub(super) fn repair(
        &self,
        learner: &mut Learner,
        truth: &Truth,
        budget: &Budget,
        rounds: &mut u32,
    ) -> Result<Proof, Fall> {
        let (family, bound) = (truth.table.family(), truth.table.bound());
        let prover = Prover::new(self.game, family);
        let mut guesses_beyond = 0;
        for _ in 0..MOST_ROUNDS {
            *rounds += 1;
            (self.events)(Event::Phase(format!("learning heaps up to {} from {bound}", family.largest())));
            let formula = truth.consult(|oracle| learner.guess(oracle, budget))?;
            let (heap, atoms, forms) = (family.largest(), formula.atom_count(), formula.opposing_forms().len());
            let attempt = format!("attempt {rounds}, with {atoms} atoms in {forms} forms");
            (self.events)(Event::Phase(format!("proving heaps up to {heap}: {attempt}")));
            let broken = match prover.attempt(&formula, budget) {
                Verdict::Proved(certificate) => return self.checked(certificate),
                Verdict::Refuted(broken) => broken,
                Verdict::Undecided(reason) => return Err(reason.into()),
            };
            // The wrong label is at the position that breaks the step, or at one of its options.
            let suspects =
                broken.iter().flat_map(|position| self.game.options(family, position).chain([position.clone()]));
            let is_wrong =
                |position: &Vec<u64>| truth.is_p(position).is_some_and(|is_p| is_p != formula.holds(position));
            let wrong = suspects.unique().filter(is_wrong).collect_vec();
            if !wrong.is_empty() {
                learner.correct(wrong);
                continue;
            }
            guesses_beyond += 1;
            let errors = likely_errors((self.game, family), &prover, &formula, &broken, budget);
            if self.max_size.is_some() || guesses_beyond > MOST_GUESSES_BEYOND || !learner.suppose(errors) {
                return Err(Fall::TooShallow(bound));
            }
        }
        Err(Fall::KeptChanging)
    }
}

/// The next depth, a quarter further.
pub(super) fn deeper(depth: u64) -> u64 {
    depth + depth.div_ceil(4)
}
