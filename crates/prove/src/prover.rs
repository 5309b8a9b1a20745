//! Proves or refutes that a region is the set of P-positions of a closed family.

use std::sync::OnceLock;

use nimstrata_check::descent::{failure_to_descend, lowers_weights};
use nimstrata_check::heap_step::Merged;
use nimstrata_check::heaps::heap_options;
use nimstrata_check::sizes::SizeStep;
use nimstrata_check::vector_step::Turn;
use nimstrata_check::{Certificate, Poller, SymmetryProof};
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::Formula;
use nimstrata_core::game::{Family, Game, HeapRules, Periodic, Rules, VectorRules};

use crate::heaps::Heaps;
use crate::query::{Answer, Query, sizes, smallest_first};
use crate::ranking::ranking;
use crate::vectors::symmetries;
use crate::verdict::{Flaw, Undecided, Verdict};
use crate::{clauses, diagram, vectors, weights};

/// Decides the induction step of one game and family, for any number of regions.
#[derive(Clone, Debug)]
pub struct Prover {
    game: Game,
    family: Family,
    periodic: Option<Periodic>,
    heaps: OnceLock<Heaps>,
    symmetries: OnceLock<Vec<SymmetryProof>>,
}

impl Prover {
    /// A prover for `closed`, which no move may leave.
    pub fn new(game: &Game, closed: &Family) -> Self {
        Self {
            game: game.clone(),
            family: closed.clone(),
            periodic: None,
            heaps: OnceLock::new(),
            symmetries: OnceLock::new(),
        }
    }

    /// A prover for all heaps of a heap game. Regions have a variable for each heap below `start + period`, and the last
    /// `period` of them count whole classes. If a region also has `top` and `total`, its counterexamples count each heap size.
    pub fn periodic(game: &Game, periodic: Periodic) -> Self {
        Self { periodic: Some(periodic), ..Self::new(game, &Family::new(1..periodic.start + periodic.period)) }
    }

    /// The same prover, but one whose certificates speak of every position, and not of one in each orbit.
    pub fn without_symmetries(self) -> Self {
        Self { symmetries: Vec::new().into(), ..self }
    }

    /// Proves `formula` for every position, or finds positions at which it breaks the induction step.
    pub fn attempt(&self, formula: &Formula, budget: &Budget) -> Verdict {
        self.decide(formula, budget).unwrap_or_else(Verdict::Undecided)
    }

    /// The certificate that `formula` has if it is right, where that takes no search: in a heap game, if it has no forms.
    /// [`Self::attempt`] would only do all the checker's work before it.
    pub fn presume(&self, formula: &Formula, budget: &Budget) -> Option<Certificate> {
        let heaps =
            Some(self.family.members().len()).filter(|&heaps| self.game.is_heap_game() && formula.is_over(heaps))?;
        let proof =
            diagram::outright(&Merged::new(formula, heaps).emptiness(), &mut Poller::searching(budget)).ok()??;
        Some(Certificate {
            proofs: vec![proof; 2],
            ..Certificate::stating(self.family.clone(), self.periodic, formula.clone())
        })
    }

    /// How `position` breaks the induction step. `None` if it does not, or if the budget ends first.
    pub fn explain(&self, formula: &Formula, position: &[u64], budget: &Budget) -> Option<Flaw> {
        match &self.game.rules(&self.family) {
            Rules::Heap(rules) if !formula.is_over(self.family.members().len()) => {
                crate::sizes::flaw((rules, self.game.convention), self.periodic?, formula, position)
            }
            Rules::Heap(rules) => self.heaps(rules, budget).ok()?.explain(formula, position),
            Rules::Vector(rules) => {
                let place = rules.places.map(|_| position[0] as usize);
                let turn = Turn { rules, convention: self.game.convention, region: formula, place, symmetries: &[] };
                vectors::explain(&turn, position, &mut Poller::searching(budget)).ok()?
            }
        }
    }

    fn heaps(&self, rules: &HeapRules, budget: &Budget) -> Result<&Heaps, Undecided> {
        if let Some(heaps) = self.heaps.get() {
            return Ok(heaps);
        }
        let options = heap_options(rules, &self.family, self.periodic, budget)?;
        Ok(self.heaps.get_or_init(|| Heaps { options, convention: self.game.convention }))
    }

    fn symmetries(&self, rules: &VectorRules, budget: &Budget) -> Result<&[SymmetryProof], Undecided> {
        if let Some(symmetries) = self.symmetries.get() {
            return Ok(symmetries);
        }
        let found = symmetries::of(rules, budget)?;
        Ok(self.symmetries.get_or_init(|| found))
    }

    fn decide(&self, formula: &Formula, budget: &Budget) -> Result<Verdict, Undecided> {
        budget.spend(0)?;
        let mut certificate = Certificate::stating(self.family.clone(), self.periodic, formula.clone());
        let mut sizes = sizes(&self.game, &self.family);
        let answers = match self.game.rules(&self.family) {
            Rules::Heap(rules) if !formula.is_over(sizes.len()) => {
                let periodic = self.periodic.ok_or(Undecided::OutsideFamily)?;
                let step = SizeStep::new(rules, self.game.convention, &self.family, periodic, formula, budget)?;
                // Its positions have a count for each heap up to their largest.
                sizes = (1..1 << 13).collect();
                let breaks = |counts: &[u64]| self.explain(formula, counts, budget).is_some();
                crate::sizes::answers(&step, &breaks, &mut certificate, budget)?
            }
            Rules::Heap(rules) => self.heaps(rules, budget)?.answers(&certificate.formula, &sizes, budget)?,
            Rules::Vector(_) if self.periodic.is_some() || !self.game.is_closed(&self.family) => {
                return Err(Undecided::OutsideFamily);
            }
            Rules::Vector(rules) => {
                let descent = show_that_play_ends(&rules, &mut certificate, budget)?;
                (certificate.symmetries, certificate.proofs) =
                    symmetries::shared_by(formula, &rules, self.symmetries(&rules, budget)?, budget)?;
                let step = vectors::answers(&rules, self.game.convention, &mut certificate, budget)?;
                step.into_iter().chain(descent.map(Ok)).collect()
            }
        };
        let (mut points, mut undecided) = (Vec::new(), None);
        for answer in answers {
            match answer {
                Ok(Answer::Empty(proof)) => certificate.proofs.push(proof),
                Ok(Answer::Points(found)) => points.extend(found),
                Err(reason) => undecided = undecided.or(Some(reason)),
            }
        }
        if !points.is_empty() {
            return Ok(Verdict::Refuted(smallest_first(points, &sizes)));
        }
        undecided.map_or(Ok(Verdict::Proved(certificate)), Err)
    }
}

/// Gives `certificate` weights if some will plainly do, and otherwise a ranking, whose obligation it answers.
fn show_that_play_ends(
    rules: &VectorRules,
    certificate: &mut Certificate,
    budget: &Budget,
) -> Result<Option<Answer>, Undecided> {
    if rules.places.is_none() {
        certificate.weights =
            weights::falling_weights(&weights::losses(rules), rules.variables, budget)?.unwrap_or_default();
    }
    if lowers_weights(rules, &certificate.weights) {
        return Ok(None);
    }
    certificate.weights.clear();
    certificate.ranking = ranking(rules, budget)?.ok_or(Undecided::MayNotEnd)?;
    let obligation = &failure_to_descend(rules, &certificate.ranking)?;
    let query = Query { obligation, sizes: &vec![1; rules.variables] };
    match clauses::answer(query, &mut Poller::searching(budget))? {
        Answer::Points(_) => Err(Undecided::MayNotEnd),
        proof => Ok(Some(proof)),
    }
}
