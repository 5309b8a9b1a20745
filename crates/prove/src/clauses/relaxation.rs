//! Judges inequalities over the rationals while the learner searches. Those with quotients wait for a full assignment.

use dashu_int::IBig;
use nimstrata_check::gates::Literal;
use nimstrata_check::{Clause, Poller};

use crate::arithmetic::integer::Refutation;
use crate::arithmetic::simplex::Simplex;
use crate::learner::{Theory, proposition};
use crate::verdict::Undecided;

pub struct Relaxation {
    pub simplex: Simplex,
    /// For each proposition that the simplex judges, its row and the least that it lets that row be.
    pub thresholds: Vec<Option<(usize, IBig)>>,
    /// True literals that the simplex has not been told of.
    pub waiting: Vec<Literal>,
}

impl Theory for Relaxation {
    fn assume(&mut self, literal: Literal) {
        self.waiting.push(literal);
    }

    fn mark(&self) -> usize {
        self.simplex.mark()
    }

    fn undo(&mut self, mark: usize) {
        self.waiting.clear();
        self.simplex.undo(mark);
    }

    fn lemma(&mut self, poller: &mut Poller) -> Result<Option<Clause>, Undecided> {
        poller.tick(8 * self.waiting.len())?;
        let told = self.waiting.drain(..).try_for_each(|literal| {
            let Some((row, bound)) = &self.thresholds[proposition(literal)] else { return Ok(()) };
            self.simplex.assume_threshold(*row, bound, literal % 2 == 0, literal as usize)
        });
        let settled = if told.is_ok() { self.simplex.settle(poller)? } else { told };
        Ok(settled.err().map(|conflict| Refutation::Sum(conflict).clause()))
    }

    /// An inequality gets the value that it has at the simplex's point, which then need not move.
    fn preference(&self, proposition: usize) -> Option<bool> {
        self.thresholds[proposition].as_ref().map(|(row, bound)| self.simplex.reaches(*row, bound))
    }
}
