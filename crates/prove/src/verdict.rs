//! What the prover can answer, and the meter that makes it stop.

use nimstrata_check::Certificate;
use nimstrata_core::budget::{Budget, Stop};

/// The prover's answer. A proof counts only once the checker has accepted it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict<T = Certificate> {
    /// Here is a proof.
    Proved(T),
    /// These positions, of which there is at least one, break the statement. The smallest that was found is first.
    Refuted(Vec<Vec<u64>>),
    /// Neither a proof nor a counterexample was found.
    Undecided(Undecided),
}

/// Whether a formula holds anywhere.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Search {
    Found(Vec<u64>),
    Empty,
    Undecided(Undecided),
}

/// How a position breaks the induction step. The wrong label may be its own, or that of a later position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// There is no move, and the region contradicts the convention.
    Terminal,
    /// The region calls the position P, and also this option of it.
    MoveToP(Vec<u64>),
    /// The region calls the position N, and also all its options.
    NoMoveToP,
}

/// Why the prover has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Undecided {
    /// The budget ended the attempt.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// The family is not closed under moves, or the theorem does not cover the claim.
    #[error("the statement reaches positions outside the family")]
    OutsideFamily,
    /// No measure was found that every move lowers.
    #[error("play may not end")]
    MayNotEnd,
    /// The problem is past the limits of the proof format.
    #[error("the family, or a number in the region, is too large for a proof")]
    TooLarge,
    /// The induction step fails, but no position was found that fits 64 bits.
    #[error("the statement is false, but the counterexample that was found has an entry of 2^64 or more")]
    FarCounterexample,
    /// The search passed a fixed limit on cases.
    #[error("the proof needs too many cases")]
    TooManyCases,
}

/// Counts work, and charges it to a budget in batches.
pub struct Meter<'a> {
    budget: &'a Budget,
    unpaid: u64,
    pub spent: u64,
    /// The search gives up when it has spent this much.
    pub limit: u64,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { budget, unpaid: 0, spent: 0, limit: u64::MAX }
    }

    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    #[inline]
    pub fn spend(&mut self, units: usize) -> Result<(), Undecided> {
        self.unpaid += units as u64;
        if self.unpaid < 1 << 11 { Ok(()) } else { self.pay() }
    }

    pub fn pay(&mut self) -> Result<(), Undecided> {
        self.spent += self.unpaid;
        self.budget.spend(std::mem::take(&mut self.unpaid))?;
        if self.spent > self.limit { Err(Undecided::TooManyCases) } else { Ok(()) }
    }
}
