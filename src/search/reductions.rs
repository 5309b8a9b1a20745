//! Finds heaps and pairs of heaps that smaller ones can replace, and has the checker accept each replacement.

use fastrand::Rng;
use itertools::Itertools;
use nimstrata_check::{ReductionProof, Theorem};
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_prove::{Verdict, reduction};

use super::Session;
use crate::model::{Reduction, RunError};

/// Random contexts that weed out false reductions before the prover sees them.
const CONTEXTS: usize = 60;
/// Reductions of pairs beyond this many would only bury the others.
const MOST_PAIRS: usize = 12;

impl Session<'_> {
    /// Records the reductions that follow from the run's theorem, smallest first, as far as `budget` reaches.
    pub(super) fn list_reductions(&self, budget: &Budget) -> Result<(), RunError> {
        let state = self.state();
        let Some(theorem) = state.theorem().filter(|theorem| theorem.game().is_heap_game()) else { return Ok(()) };
        self.announce("looking for reductions");
        let mut found = find(theorem, budget);
        found.sort_by_key(|found| (found.from.iter().max().copied(), found.from.clone()));
        self.record_progress(|progress| progress.reductions = found)
    }
}

fn find(theorem: &Theorem, budget: &Budget) -> Vec<Reduction> {
    let mut reducer =
        Reducer { theorem, budget, contexts: Vec::new(), outcomes: Default::default(), found: Vec::new() };
    let (variables, mut rng) = (theorem.family().members().len(), Rng::with_seed(0));
    for context in (0..CONTEXTS).filter(|_| variables > 0) {
        let mut position = vec![0; variables];
        (0..context % 4).for_each(|_| position[rng.usize(..1 + context * variables / CONTEXTS)] += 1);
        reducer.add_context(position);
    }
    // A stop leaves the list shorter, not wrong.
    let _ = reducer.run();
    reducer.found
}

struct Reducer<'a> {
    theorem: &'a Theorem,
    budget: &'a Budget,
    /// Positions to add to both sides of a reduction, by their largest heap.
    contexts: Vec<(u32, Vec<u64>)>,
    /// For each list of heaps, whether it is P beside each context, as far as that has been needed.
    outcomes: hashbrown::HashMap<(Vec<u32>, usize), bool>,
    found: Vec<Reduction>,
}

impl Reducer<'_> {
    fn add_context(&mut self, position: Vec<u64>) {
        let largest = position.iter().rposition(|&count| count > 0).map_or(0, |at| self.theorem.family().members()[at]);
        self.contexts.push((largest, position));
    }

    fn run(&mut self) -> Result<(), Stop> {
        let top = self.theorem.family().largest();
        let mut irreducible: Vec<Vec<u32>> = vec![Vec::new()];
        for &heap in self.theorem.family().members() {
            if self.reduce(&[heap], &irreducible, heap)? != Some(top) {
                irreducible.push(vec![heap]);
            }
        }
        let singles = self.found.len();
        let pairs = irreducible.concat().into_iter().combinations_with_replacement(2);
        for pair in pairs.sorted_by_key(|pair| pair[0] + pair[1]) {
            if self.found.len() == singles + MOST_PAIRS {
                break;
            }
            if self.reduce(&pair, &irreducible, top)?.is_none() {
                irreducible.push(pair);
            }
        }
        Ok(())
    }

    /// Records the replacement for `from` among `targets` that holds furthest, if that is to heap `least` or beyond.
    fn reduce(&mut self, from: &[u32], targets: &[Vec<u32>], least: u32) -> Result<Option<u32>, Stop> {
        let size = |heaps: &[u32]| heaps.iter().sum::<u32>();
        loop {
            let mut best: Option<(u32, &Vec<u32>)> = None;
            for to in targets.iter().filter(|to| size(to) <= size(from)) {
                let least = best.map_or(least, |(reach, _)| reach + 1);
                best = self.reach(from, to, least)?.map(|reach| (reach, to)).or(best);
            }
            let Some((proved_to, to)) = best else { return Ok(None) };
            let mut claimed = ReductionProof { from: from.to_vec(), to: to.clone(), up_to: proved_to, proof: None };
            if !self.theorem.counts_alike(from, to) {
                match reduction(self.theorem, from, to, proved_to, self.budget) {
                    Verdict::Proved(corollary) => claimed.proof = Some(corollary.proof),
                    Verdict::Refuted(mut contexts) => {
                        self.add_context(contexts.swap_remove(0));
                        continue;
                    }
                    Verdict::Undecided(_) => {}
                }
            }
            if self.theorem.check_reduction(&claimed, self.budget).is_err() {
                return self.budget.spend(1).map(|()| None);
            }
            self.found.push(Reduction { from: from.to_vec(), to: to.clone(), proved_to });
            return Ok(Some(proved_to));
        }
    }

    /// The largest heap up to which no known context tells `from` and `to` apart, unless it is below `least`.
    fn reach(&mut self, from: &[u32], to: &[u32], least: u32) -> Result<Option<u32>, Stop> {
        let mut apart_at = u32::MAX;
        for context in 0..self.contexts.len() {
            if apart_at > least
                && self.contexts[context].0 < apart_at
                && self.is_p(from, context)? != self.is_p(to, context)?
            {
                apart_at = self.contexts[context].0;
            }
        }
        Ok(self.theorem.family().members().iter().copied().rfind(|&heap| heap < apart_at).filter(|&heap| heap >= least))
    }

    fn is_p(&mut self, heaps: &[u32], context: usize) -> Result<bool, Stop> {
        let key = (heaps.to_vec(), context);
        if let Some(&known) = self.outcomes.get(&key) {
            return Ok(known);
        }
        let mut position = self.contexts[context].1.clone();
        for at in heaps.iter().filter_map(|&heap| self.theorem.family().index_of(heap)) {
            position[at] += 1;
        }
        self.budget.spend(self.theorem.formula().nodes().len() as u64 / 8)?;
        let is_p = self.theorem.formula().holds(&position);
        self.outcomes.insert(key, is_p);
        Ok(is_p)
    }
}
