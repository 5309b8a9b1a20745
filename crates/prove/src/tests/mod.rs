//! The prover and the checker, tested together and against plain enumeration.

mod cases;
mod consequences;
mod damage;
mod ending;
mod known;
mod presumed;
mod random;
mod rejections;
mod sizes;
mod strategies;
mod symmetries;
mod written;

use nimstrata_check::{Certificate, Corollary, ReductionProof, Theorem, check};
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::Formula;
use nimstrata_core::game::{Convention, Family, Game};
use nimstrata_notation::game::PositionText;

use super::{Prover, Verdict};

/// A game, a closed family and a region.
struct Case {
    game: Game,
    family: Family,
    formula: Formula,
}

impl Case {
    /// An empty `family` stands for all the variables of a vector or graph game.
    fn new(game: &str, convention: Option<Convention>, family: &str, formula: &str) -> Self {
        let game = named(game, convention);
        let family = if family.is_empty() { game.default_family() } else { game.parse_family(family).ok() }.unwrap();
        Self { formula: game.parse_formula(&family, formula).unwrap(), game, family }
    }

    fn attempt(&self) -> Verdict {
        Prover::new(&self.game, &self.family).attempt(&self.formula, &Budget::unlimited())
    }

    fn certificate(&self) -> Certificate {
        match self.attempt() {
            Verdict::Proved(certificate) => certificate,
            other => panic!("{} is not proved: {other:?}", self.game.name()),
        }
    }

    /// Proves the region, and checks the certificate after a trip through its text.
    fn theorem(&self) -> Theorem {
        let certificate = self.certificate();
        let read = Certificate::from_text(&certificate.to_text()).unwrap();
        assert_eq!(read, certificate);
        check(&self.game, &read, &Budget::unlimited()).unwrap()
    }

    /// Whether `position` breaks the induction step, by listing its options.
    fn breaks(&self, position: &[u64]) -> bool {
        let mut options =
            nimstrata_table::options(&self.game, &self.family, position, usize::MAX, &Budget::unlimited())
                .unwrap()
                .into_iter()
                .peekable();
        let is_p = match options.peek() {
            None => self.game.convention().terminal().is_p(),
            Some(_) => !options.any(|option| self.formula.holds(&option)),
        };
        is_p != self.formula.holds(position)
    }
}

fn named(spec: &str, convention: Option<Convention>) -> Game {
    let game = nimstrata_notation::game::built_in(spec).unwrap().game;
    Game { convention: convention.unwrap_or(game.convention), ..game }
}

fn reduction_proof(from: &[u32], to: &[u32], up_to: u32, corollary: &Corollary) -> ReductionProof {
    ReductionProof { from: from.to_vec(), to: to.to_vec(), up_to, proof: Some(corollary.proof.clone()) }
}
