//! Certificates, each with what the checker made of it.

use nimstrata_check::{self as certificate, Certificate, Checked, ReductionProof, Rejection, Theorem};
use nimstrata_core::budget::Budget;
use nimstrata_core::game::Game;

use super::Reduction;

#[derive(Clone, Debug)]
pub struct Proof {
    pub certificate: Certificate,
    pub theorem: Theorem,
}

impl Proof {
    /// Hands `certificate` to the checker.
    pub fn check(game: &Game, certificate: Certificate, budget: &Budget) -> Result<Self, Rejection> {
        let theorem = certificate::check(game, &certificate, budget)?;
        Ok(Self { certificate, theorem })
    }
}

/// The certificate of a reduction, with the checker's word on it.
#[derive(Clone, Debug)]
pub struct ProvedReduction {
    pub certificate: ReductionProof,
    checked: Checked<nimstrata_check::Reduction>,
}

impl ProvedReduction {
    /// Hands `certificate` to the checker.
    pub fn check(theorem: &Theorem, certificate: ReductionProof, budget: &Budget) -> Result<Self, Rejection> {
        Ok(Self { checked: theorem.check_reduction(&certificate, budget)?, certificate })
    }

    /// What the checker accepted.
    pub fn reduction(&self) -> Reduction {
        let nimstrata_check::Reduction { from, to, beside } = self.checked.statement();
        Reduction { from: from.clone(), to: to.clone(), proved_to: beside.largest() }
    }

    pub(super) fn is(&self, listed: &Reduction) -> bool {
        self.reduction() == *listed
    }
}
