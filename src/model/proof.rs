//! A certificate, with the theorem that the checker made of it.

use nimstrata_check::{self as certificate, Certificate, Rejection, Theorem};
use nimstrata_core::budget::Budget;
use nimstrata_core::game::Game;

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
