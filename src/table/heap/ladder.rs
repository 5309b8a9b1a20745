//! The heap sizes that play can reach, with their options and costs.

use std::collections::{BTreeMap, BTreeSet};

use crate::budget::Budget;
use crate::error::InputError;
use crate::game::HeapRules;
use crate::table::{Bound, TableError};

/// The most heap sizes that one table can involve.
const MOST_LEVELS: usize = 2_000;

/// A family that is closed under moves. A level is an index into it.
pub struct Ladder {
    pub heaps: Vec<u32>,
    /// For each level, its options as lists of levels, highest first.
    pub options: Vec<Vec<Vec<u16>>>,
}

impl Ladder {
    /// The ladder of everything that play can reach from `heaps`.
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

    /// The cost of each level when the lowest `unbounded` cost nothing. No move raises the cost of a position.
    pub fn costs(&self, bound: Bound, unbounded: usize) -> Vec<u32> {
        let mut costs = vec![0; unbounded];
        for (&heap, options) in self.heaps.iter().zip(&self.options).skip(unbounded) {
            let cost_of =
                |option: &Vec<u16>| option.iter().map(|&part| costs[part as usize]).fold(0, u32::saturating_add);
            let least = if let Bound::Size(_) = bound { heap } else { 1 };
            costs.push(options.iter().map(cost_of).fold(least, u32::max));
        }
        costs
    }
}
