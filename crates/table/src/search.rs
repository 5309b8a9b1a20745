//! Plain game-tree search: slow, and simple enough to be the reference for the tabulators.

use foldhash::HashMap;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::game::{Convention, HeapRules, Outcome};

/// A search in one heap game, which remembers every position that it has settled.
pub struct HeapSearch<'a> {
    rules: &'a HeapRules,
    convention: Convention,
    settled: HashMap<Vec<u32>, Outcome>,
}

impl<'a> HeapSearch<'a> {
    pub fn new(rules: &'a HeapRules, convention: Convention) -> Self {
        Self { rules, convention, settled: HashMap::default() }
    }

    /// The outcome of the position with these `heaps`. The recursion is as deep as play is long.
    pub fn outcome(&mut self, heaps: &[u32], budget: &Budget) -> Result<Outcome, Stop> {
        let mut heaps = heaps.to_vec();
        heaps.sort_unstable();
        if let Some(&outcome) = self.settled.get(&heaps) {
            return Ok(outcome);
        }
        let options = self.options(&heaps);
        budget.spend(options.len() as u64)?;
        let mut outcome = if options.is_empty() { self.convention.terminal() } else { Outcome::P };
        for option in options {
            if self.outcome(&option, budget)?.is_p() {
                outcome = Outcome::N;
                break;
            }
        }
        self.settled.insert(heaps, outcome);
        Ok(outcome)
    }

    fn options(&self, heaps: &[u32]) -> Vec<Vec<u32>> {
        let distinct = (0..heaps.len()).filter(|&index| index == 0 || heaps[index - 1] != heaps[index]);
        let replaced = |index: usize| {
            let options = self.rules.options(heaps[index]).into_iter();
            options.map(move |parts| [&heaps[..index], &parts, &heaps[index + 1..]].concat())
        };
        distinct.flat_map(replaced).collect()
    }
}
