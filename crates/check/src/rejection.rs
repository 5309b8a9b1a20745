//! Every reason for which the checker refuses a proof.

use nimstrata_core::budget::{Budget, Stop};

/// Why a certificate was not accepted. Only [`Rejection::Stopped`] may turn into an acceptance on another try.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    /// The budget ended the check.
    #[error("the check did not finish: {0}")]
    Stopped(#[from] Stop),
    /// A number, a family or a diagram is past the checker's limits.
    #[error("the proof is past the limits of the checker")]
    TooLarge,
    /// The rules name a heap, a vertex or a variable that does not exist, or hold a number that is too large.
    #[error("the rules of the game are not well formed")]
    BadRules,
    /// The family names a heap or an edge that the game does not have.
    #[error("the game has no heap or edge {0}")]
    ForeignMember(u32),
    /// A move creates this heap, which is not in the family.
    #[error("the family is not closed: a move creates heap {0}")]
    NotClosed(u32),
    /// Some move does not lower the measure that shows that play ends.
    #[error("nothing shows that play ends")]
    MayNotEnd,
    /// The period does not fit the game or the family.
    #[error("the period does not fit the game and the family")]
    BadPeriod,
    /// A formula or a definition uses a variable that does not exist.
    #[error("a variable is used that does not exist")]
    UnknownVariable,
    /// There is not exactly one proof for each obligation.
    #[error("the game needs {needed} proofs, and the certificate holds {given}")]
    ProofCount {
        /// The number of obligations.
        needed: usize,
        /// The number of proofs.
        given: usize,
    },
    /// A witness names no move of the game, or has the wrong number of amounts.
    #[error("a witness is not a move of the game")]
    BadWitness,
    /// A symmetry is no permutation of the positions, or does not take each move to the one that it names.
    #[error("a symmetry does not fit the positions and the moves of the game")]
    BadSymmetry,
    /// The axes cannot express an atom, a move or a lemma.
    #[error("the axes of the diagram do not fit the region and the moves")]
    BadAxes,
    /// The scales cannot express an atom, a move or a balance.
    #[error("the scales of the cases do not fit the region and the moves")]
    BadTrackedForms,
    /// A tactic does not apply to its case, or there is no case left for it.
    #[error("a tactic does not apply")]
    BadTactic,
    /// A case is still open at the end of the proof.
    #[error("the proof leaves a case open")]
    OpenCase,
    /// A quotient divides by zero, or a congruence has no quotient.
    #[error("a quotient is missing or divides by zero")]
    BadQuotient,
    /// A clause names a proposition that does not exist.
    #[error("a clause names a proposition that does not exist")]
    UnknownLiteral,
    /// Unit propagation does not give the clause with this number.
    #[error("clause {0} does not follow from those before it")]
    DoesNotFollow(usize),
    /// The clauses are right, but they do not contradict each other.
    #[error("the clauses end in no contradiction")]
    NoContradiction,
    /// A sum uses a negative multiplier, or an inequality that is not at hand.
    #[error("a sum of inequalities has a multiplier that is not allowed")]
    BadMultiplier,
    /// A sum of inequalities can be satisfied.
    #[error("a sum of inequalities is not absurd")]
    NotAbsurd,
    /// A tree of splits lacks a case, or goes on after its last.
    #[error("a tree of splits is not complete")]
    BrokenTree,
    /// A claim or a reduction speaks of positions that the theorem does not cover.
    #[error("the theorem does not cover these positions")]
    NotCovered,
}

/// Polls a budget once in many steps. Checking spends no work unless asked to, so a proof once found is never lost to it.
pub struct Poller<'a> {
    pub budget: &'a Budget,
    steps: usize,
    /// The units of work so far, of 8 steps each.
    pub spent: u64,
    /// If this is set, as the prover does, work is charged to the budget, and also ends past this many units.
    pub allowance: Option<u64>,
}

impl<'a> Poller<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { budget, steps: 0, spent: 0, allowance: budget.pays_for_checks().then_some(u64::MAX) }
    }

    pub fn searching(budget: &'a Budget) -> Self {
        Self { allowance: Some(u64::MAX), ..Self::new(budget) }
    }

    #[inline]
    pub fn tick(&mut self, steps: usize) -> Result<(), Stop> {
        self.steps += steps;
        if self.steps < 1 << 14 {
            return Ok(());
        }
        let units = std::mem::take(&mut self.steps) as u64 / 8;
        self.spent += units;
        match self.allowance {
            None => self.budget.check(),
            Some(most) if self.spent > most => Err(Stop::Work),
            Some(_) => self.budget.spend(units),
        }
    }
}
