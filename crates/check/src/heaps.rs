//! Reduces all the heaps of a family, even endlessly many, to a finite list.

use std::collections::BTreeSet;

use nimstrata_core::budget::Budget;
use nimstrata_core::game::{Family, HeapRules, Periodic};
use num_integer::Integer;

use super::Rejection;

/// The largest heap whose options are listed.
const LARGEST_HEAP: u64 = 1 << 12;

/// What a move in one heap can leave in its place, as variables.
pub type Options = BTreeSet<Vec<usize>>;

/// Heaps that stand for all others, each as the variable that counts it and its options. It is an error if a move
/// leaves the family, or if play may not end.
pub fn heap_options(
    rules: &HeapRules,
    family: &Family,
    periodic: Option<Periodic>,
    budget: &Budget,
) -> Result<BTreeSet<(usize, Options)>, Rejection> {
    let is_whole = |Periodic { start, period }| {
        start > 0
            && period > 0
            && family.members().iter().map(|&heap| u64::from(heap)).eq(1..u64::from(start) + u64::from(period))
    };
    if !periodic.is_none_or(is_whole) {
        return Err(Rejection::BadPeriod);
    }
    let last = periodic.map_or(family.largest().into(), |periodic| last_heap_needed(rules, periodic));
    if last > LARGEST_HEAP {
        return Err(Rejection::TooLarge);
    }
    let heaps = if periodic.is_some() { (1..=last as u32).collect() } else { family.members().to_vec() };
    let variable = |heap: u32| variable_of(family, periodic, heap).ok_or(Rejection::NotClosed(heap));
    let mut listed = BTreeSet::new();
    for heap in heaps {
        budget.check()?;
        let mut options = Options::new();
        for parts in rules.options(heap) {
            // Replacing a heap by smaller ones descends in the multiset order, which has no endless chain.
            if parts.iter().any(|&part| part >= heap) {
                return Err(Rejection::MayNotEnd);
            }
            options.insert(parts.into_iter().map(variable).collect::<Result<_, _>>()?);
        }
        listed.insert((variable(heap)?, options));
    }
    Ok(listed)
}

/// The index of the variable that counts `heap`.
pub fn variable_of(family: &Family, periodic: Option<Periodic>, heap: u32) -> Option<usize> {
    family.index_of(periodic.map_or(heap, |periodic| periodic.representative(heap.into()) as u32))
}

/// Each later heap has the class and, class for class, the options of an earlier one: see docs/certificates.md.
pub fn last_heap_needed(rules: &HeapRules, periodic: Periodic) -> u64 {
    let (start, period) = (u64::from(periodic.start), u64::from(periodic.period));
    match rules {
        HeapRules::Listed(options) => options.keys().last().map_or(0, |&heap| u64::from(heap)).max(start) + period,
        HeapRules::Octal { digits, tail } => {
            let common = period.lcm(&(tail.len().max(1) as u64));
            digits.len() as u64 + 2 * start + 3 * common
        }
    }
}
