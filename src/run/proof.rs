//! A certificate, with the theorem that the checker made of it.

use crate::budget::Budget;
use crate::certificate::{self, Certificate, Rejection, Theorem};
use crate::game::Game;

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
