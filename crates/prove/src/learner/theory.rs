//! What the clause learner asks of the part that knows what the propositions mean.

use nimstrata_check::gates::Literal;
use nimstrata_check::{Clause, Poller};

use super::trail::Trail;
use crate::verdict::Undecided;

/// The result of one call to [`Theory::propagate`].
pub enum Propagation {
    /// Nothing was left to do.
    Idle,
    Applied,
    /// The rule with this number cannot hold.
    Conflict(u32),
}

/// A theory has two ways to speak: rules that the checker's own propagation follows, and lemmas with refutations.
pub trait Theory {
    /// Takes in that `literal` is true.
    fn assume(&mut self, literal: Literal);

    /// The number to give [`Self::undo`] to take back all later literals.
    fn mark(&self) -> usize;

    fn undo(&mut self, mark: usize);

    /// Applies one waiting rule, and puts what it forces on the trail.
    fn propagate(&mut self, _trail: &mut Trail) -> Propagation {
        Propagation::Idle
    }

    /// Lists true literals that, by `rule`, force `forced` or else a conflict.
    fn explain(&self, _trail: &Trail, _rule: u32, _forced: Option<Literal>, _causes: &mut Vec<Literal>) {}

    /// Called before each decision: true literals that cannot all hold, if it finds some.
    fn lemma(&mut self, _pulse: &mut Poller) -> Result<Option<Clause>, Undecided> {
        Ok(None)
    }

    /// The value that it would like a decision to give `proposition`.
    fn preference(&self, _proposition: usize) -> Option<bool> {
        None
    }
}
