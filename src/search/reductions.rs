//! Finds heaps and pairs of heaps that smaller ones can replace, and has the checker accept each replacement.

use fastrand::Rng;
use itertools::Itertools;
use nimstrata_check::{ReductionProof, Theorem};
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_prove::{Verdict, is_outright, reduction};
use rayon::prelude::*;

use super::{Session, effort};
use crate::model::{Proof, ProofProgress, ProvedReduction, Reduction, RunError, State, Update};

/// Random contexts that weed out false reductions before the prover sees them.
const CONTEXTS: usize = 60;
/// Reductions of pairs beyond this many would only bury the others.
const MOST_PAIRS: usize = 12;

impl Session<'_> {
    /// Records the reductions that follow from the run's theorem, smallest first, as far as `budget` reaches.
    pub(super) fn list_reductions(&self, budget: &Budget) -> Result<(), RunError> {
        let state = self.state();
        let has_only_counts = |Proof { theorem, .. }: &&Proof| theorem.game().is_heap_game() && !theorem.reads_sizes();
        let Some(proof) = state.proof.as_deref().filter(has_only_counts) else {
            return Ok(());
        };
        self.announce("looking for reductions");
        let mut found = find(proof, budget);
        found.sort_by_key(|ProvedReduction { certificate: ReductionProof { from, .. }, .. }| {
            (from.iter().max().copied(), from.clone())
        });
        self.record_reductions(found)
    }

    /// Saves certificates for the reductions that are listed without one, and drops those that cannot be proved.
    pub fn certify_reductions(&self) -> Result<(), RunError> {
        let state = self.state();
        if state.unchecked_reductions().is_empty() {
            Ok(())
        } else {
            self.record_reductions(prove_listed(&state, self.budget)?)
        }
    }

    fn record_reductions(&self, proved: Vec<ProvedReduction>) -> Result<(), RunError> {
        let reductions = proved.iter().map(ProvedReduction::reduction).collect();
        let progress = Update::Progress(ProofProgress { reductions, ..self.state().frame.proof.clone() });
        self.record((!proved.is_empty()).then(|| Update::Reductions(proved.into())).into_iter().chain([progress]))
    }
}

/// Those of the reductions that `state` lists that have a certificate, or can be proved again.
pub fn prove_listed(state: &State, budget: &Budget) -> Result<Vec<ProvedReduction>, Stop> {
    let Some(proof) = &state.proof else { return Ok(Vec::new()) };
    let prove = |listed: &Reduction| match state.reductions.iter().find(|proved| proved.reduction() == *listed) {
        Some(proved) => Ok(Some(proved.clone())),
        None => prove(proof, listed, &effort::for_one_proof(budget))
            .map_or_else(|_| budget.check().map(|()| None), |proved| Ok(Some(proved))),
    };
    state.frame.proof.reductions.par_iter().filter_map(|listed| prove(listed).transpose()).collect()
}

/// A checked proof of a reduction. Failing that, positions beside which it is false, if any are known.
fn prove(
    Proof { theorem, certificate: main }: &Proof,
    Reduction { from, to, proved_to }: &Reduction,
    budget: &Budget,
) -> Result<ProvedReduction, Vec<Vec<u64>>> {
    let mut certificate = ReductionProof { from: from.clone(), to: to.clone(), up_to: *proved_to, proof: None };
    if !theorem.counts_alike(from, to) {
        let presumed = |proof: &_| ReductionProof { proof: Some(Clone::clone(proof)), ..certificate.clone() };
        if let Some(presumed) = main.proofs.first().filter(|proof| is_outright(proof)).map(presumed)
            && let Ok(proved) = ProvedReduction::check(theorem, presumed, &budget.paying_for_checks())
        {
            return Ok(proved);
        }
        match reduction(theorem, from, to, *proved_to, budget) {
            Verdict::Proved(corollary) => certificate.proof = Some(corollary.proof),
            Verdict::Refuted(contexts) => return Err(contexts),
            Verdict::Undecided(_) => {}
        }
    }
    ProvedReduction::check(theorem, certificate, budget).map_err(|_| Vec::new())
}

fn find(proof: &Proof, budget: &Budget) -> Vec<ProvedReduction> {
    let theorem = &proof.theorem;
    let mut reducer =
        Reducer { proof, theorem, budget, contexts: Vec::new(), outcomes: Default::default(), found: Vec::new() };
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
    proof: &'a Proof,
    theorem: &'a Theorem,
    budget: &'a Budget,
    /// Positions to add to both sides of a reduction, by their largest heap.
    contexts: Vec<(u32, Vec<u64>)>,
    /// For each list of heaps, whether it is P beside each context, as far as that has been needed.
    outcomes: hashbrown::HashMap<Vec<u32>, Vec<Option<bool>>>,
    found: Vec<ProvedReduction>,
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
        let targets = targets.iter().filter(|to| size(to) <= size(from));
        let alike = targets.clone().find(|to| self.theorem.counts_alike(from, to));
        loop {
            let mut best = alike.map(|to| (self.theorem.family().largest(), to));
            for to in targets.clone().filter(|_| alike.is_none()) {
                let least = best.map_or(least, |(reach, _)| reach + 1);
                best = self.reach(from, to, least)?.map(|reach| (reach, to)).or(best);
            }
            let Some((proved_to, to)) = best else { return Ok(None) };
            match prove(self.proof, &Reduction { from: from.to_vec(), to: to.clone(), proved_to }, self.budget) {
                Ok(proved) => {
                    self.found.push(proved);
                    return Ok(Some(proved_to));
                }
                Err(contexts) if contexts.is_empty() => return self.budget.spend(1).map(|()| None),
                Err(mut contexts) => self.add_context(contexts.swap_remove(0)),
            }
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
        let outcomes = self.outcomes.entry_ref(heaps).or_default();
        outcomes.resize(self.contexts.len(), None);
        if let Some(known) = outcomes[context] {
            return Ok(known);
        }
        let mut position = self.contexts[context].1.clone();
        for at in heaps.iter().filter_map(|&heap| self.theorem.family().index_of(heap)) {
            position[at] += 1;
        }
        self.budget.spend(self.theorem.formula().nodes().len() as u64 / 8)?;
        Ok(*outcomes[context].insert(self.theorem.formula().holds(&position)))
    }
}
