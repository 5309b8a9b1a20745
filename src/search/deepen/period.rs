//! Detects the period of each variable: the one that outcomes settle into as that variable alone grows.

use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::game::{Family, Game, Kind, Outcome, Split};
use nimstrata_table::{Bound, Dense, TableError};
use rayon::prelude::*;

use super::series::FIRST_DEPTH;
use crate::search::{Tables, effort};

/// The longest period that becomes a modulus.
const LONGEST: usize = 20;
/// How many lines are followed for each variable, and how far in a vector game.
const LINES: usize = 200;
const LINE_LENGTH: u64 = 96;

/// The split by each variable's period, or by its parity where no longer period shows.
pub fn default_split(game: &Game, family: &Family, tables: &Tables, budget: &Budget) -> Result<Split, TableError> {
    let (variables, parity) = (family.members().len(), Split::by_parity(game, family));
    let budget = &budget.with_work(effort::PERIOD_WORK);
    let detected: Result<Vec<u8>, TableError> = match game.kind {
        // A written game has its periods inside its description, where they may be longer than any modulus.
        Kind::Graph(_) | Kind::Written(_) => return Ok(parity),
        Kind::Heap(_) => tables.get(game, family, Bound::Depth(FIRST_DEPTH), budget).map(|table| {
            (0..variables)
                .into_par_iter()
                .map(|variable| modulus(variable, variables, 2, |position| table.outcome(position)))
                .collect()
        }),
        Kind::Vector { .. } => (0..variables)
            .map(|variable| {
                let side = (12 / variables as u64).max(1);
                let corner = (0..variables).map(|each| if each == variable { LINE_LENGTH } else { side }).collect_vec();
                let table = Dense::below(game, family, &corner, budget)?;
                Ok(modulus(variable, variables, side, |position| table.outcome(position)))
            })
            .collect(),
    };
    match detected {
        Err(TableError::Stopped(Stop::Work)) => Ok(parity),
        other => other.map(|moduli| Split { moduli }),
    }
}

/// The least common multiple of the periods that are common on lines along `variable`, which start at most `side`
/// from the origin in a few other variables.
fn modulus(variable: usize, variables: usize, side: u64, outcome: impl Fn(&[u64]) -> Option<Outcome>) -> u8 {
    let mut random = fastrand::Rng::with_seed(0);
    let periods = (0..LINES).filter_map(|_| {
        let mut position = vec![0; variables];
        for _ in 0..random.u32(..4) {
            position[random.u32(..variables as u32) as usize] = random.u64(..=side);
        }
        let line = (0..=LINE_LENGTH).map_while(|count| {
            position[variable] = count;
            outcome(&position)
        });
        period(&line.collect_vec()).filter(|&period| period > 1)
    });
    let votes = periods.sorted().dedup_with_count().sorted().rev().collect_vec();
    let all: usize = votes.iter().map(|(count, _)| count).sum();
    let common = votes.into_iter().filter(|&(count, _)| 10 * count >= all.max(LINES / 4));
    let joined = common.fold(1, |known, (_, period)| {
        (known..=LONGEST).step_by(known).find(|multiple| multiple % period == 0).unwrap_or(known)
    });
    joined.max(2) as u8
}

/// The shortest period of the last two thirds of `line`, if it is seen three times over.
fn period(line: &[Outcome]) -> Option<usize> {
    let tail = &line[line.len() / 3..];
    (1..=LONGEST.min(tail.len() / 3)).find(|&period| tail.iter().zip(&tail[period..]).all(|(a, b)| a == b))
}
