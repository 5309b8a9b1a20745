//! The heap sizes that play can reach, with their options and costs.

use std::collections::{BTreeMap, BTreeSet};

use nimstrata_core::budget::Budget;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::HeapRules;

use crate::{Bound, Level, TableError};

/// The most heap sizes that one table can involve.
const MOST_LEVELS: usize = 2_000;
/// The most beans that count as one unit of cost in a table bounded by size.
const LARGEST_GRAIN: u32 = 4;

/// A family that is closed under moves. A level is an index into it.
pub struct Closure {
    pub heaps: Vec<u32>,
    /// For each level, its options as lists of levels, highest first.
    pub options: Vec<Vec<Vec<u16>>>,
}

impl Closure {
    /// Every heap size that play can reach from `heaps`.
    pub fn new(rules: &HeapRules, heaps: impl IntoIterator<Item = u32>, budget: &Budget) -> Result<Self, TableError> {
        let mut pending: BTreeSet<u32> = heaps.into_iter().collect();
        let mut reached = BTreeMap::new();
        while let Some(heap) = pending.pop_last() {
            let options = rules.options(heap);
            budget.spend(options.len() as u64)?;
            pending.extend(options.iter().flatten());
            reached.insert(heap, options);
            if reached.len() + pending.len() > MOST_LEVELS {
                let message = format!("play reaches more than {MOST_LEVELS} heap sizes, the limit for a table");
                return Err(InputError::new(message).with_help("use smaller heaps").into());
            }
        }
        let heaps: Vec<u32> = reached.keys().copied().collect();
        let level_of = |heap: u32| heaps.partition_point(|&other| other < heap) as u16;
        let as_levels = |option: Vec<u32>| option.into_iter().rev().map(level_of).collect();
        let options = reached.into_values().map(|options| options.into_iter().map(as_levels).collect()).collect();
        Ok(Self { heaps, options })
    }

    /// The levels with their costs, when the lowest `unbounded` cost nothing. No move raises the cost of a position.
    pub fn levels(&self, bound: Bound, unbounded: usize) -> Vec<Level> {
        // Every budget has nodes of its own, so size is counted in grains of a few beans, rounded down heap by heap.
        let grain = self.heaps.get(unbounded).map_or(1, |smallest| (smallest / 2).clamp(1, LARGEST_GRAIN));
        let mut levels: Vec<Level> = Vec::new();
        for (level, (&heap, options)) in self.heaps.iter().zip(&self.options).enumerate() {
            let least = match bound {
                _ if level < unbounded => 0,
                Bound::Size(_) => heap / grain,
                Bound::Depth(_) => 1,
            };
            let cost_of =
                |option: &Vec<u16>| option.iter().map(|&part| levels[part as usize].cost).fold(0, u32::saturating_add);
            levels.push(Level { heap, cost: options.iter().map(cost_of).fold(least, u32::max) });
        }
        levels
    }
}

/// The least budget that pays for every position within `bound`.
pub fn budget_for(bound: Bound, levels: &[Level]) -> u64 {
    let Bound::Size(size) = bound else { return bound.limit() };
    levels.iter().map(|level| size * u64::from(level.cost) / u64::from(level.heap)).max().unwrap_or(0)
}
