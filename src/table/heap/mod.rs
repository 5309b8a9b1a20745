//! The tabulator for heap games.

mod ladder;
mod solver;
mod steps;

use self::ladder::Ladder;
use self::solver::Setback;
use super::{Bound, Diagram, Level, TableError};
use crate::budget::Budget;
use crate::game::{Convention, Family, HeapRules};

/// The diagram of `family` within `bound`, with as many low levels unbounded as become periodic.
pub fn tabulate(
    rules: &HeapRules,
    convention: Convention,
    family: &Family,
    bound: Bound,
    budget: &Budget,
) -> Result<Diagram, TableError> {
    let ladder = Ladder::new(rules, family.members().iter().copied(), budget)?;
    let mut unbounded = ladder.heaps.len();
    if let Bound::Size(size) = bound {
        unbounded = unbounded.min(size as usize / 8).min(7);
    }
    loop {
        let costs = ladder.costs(bound, unbounded);
        match solver::solve(&ladder, &costs, convention, bound.limit() as u32, budget) {
            Ok(diagram) => {
                let kept = (0..ladder.heaps.len()).filter(|&level| family.index_of(ladder.heaps[level]).is_some());
                return Ok(diagram.restrict(&kept.collect::<Vec<_>>()));
            }
            Err(Setback::Open(level)) => unbounded = level,
            Err(Setback::Stopped(stop)) => return Err(stop.into()),
        }
    }
}

/// A budget that pays for every position within `bound`. A heap costs more than its size only if a move adds beans.
pub fn budget_for(bound: Bound, levels: &[Level]) -> u64 {
    let Bound::Size(size) = bound else { return bound.limit() };
    levels.iter().map(|level| size * u64::from(level.cost) / u64::from(level.heap)).fold(size, u64::max)
}
