//! Tells which labels are wrong when the positions that break the induction step lie beyond the table.
//!
//! A position that breaks the step has the wrong label if all its options have the right ones. That is likely when none
//! of them breaks the step too, but not certain. So the learner only supposes it, and the next proof puts it to the test.

use hashbrown::HashSet;
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::Formula;
use nimstrata_core::game::{Family, Game};
use nimstrata_fit::learn::Point;
use nimstrata_prove::Prover;

/// So many of the smallest broken positions are followed. Larger ones may break only because these do.
const MOST_FOLLOWED: usize = 12;

/// The positions below `broken` at which `formula` is probably wrong, each with the label that it should have.
pub fn likely_errors(
    (game, family): (&Game, &Family),
    prover: &Prover,
    formula: &Formula,
    broken: &[Point],
    budget: &Budget,
) -> Vec<(Point, bool)> {
    let (mut seen, mut errors) = (HashSet::new(), Vec::new());
    for start in broken.iter().take(MOST_FOLLOWED) {
        let mut position = start.clone();
        while seen.insert(position.clone()) {
            let lower =
                game.options(family, &position).find(|option| prover.explain(formula, option, budget).is_some());
            match lower {
                Some(option) => position = option,
                None => errors.push((position.clone(), !formula.holds(&position))),
            }
        }
    }
    errors
}
