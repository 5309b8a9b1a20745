//! One rung past the end of the exact tables: learn a region, try to prove it, and learn from the counterexamples.

use itertools::Itertools;

use super::{Climb, Fall, Proof, RUNG_WORK};
use crate::budget::Budget;
use crate::certificate::Theorem;
use crate::fit::learn::{LearnError, Learner, Oracle};
use crate::game::{Family, Kind, Outcome};
use crate::prove::{Prover, Verdict};
use crate::region::{Form, Formula, Test};
use crate::run::Event;
use crate::table::{Bound, GrundySequence, Table};

/// The first table of a rung has this depth, and room for [`FIRST_COPIES`] of its dearest heap.
const FIRST_DEPTH: u64 = 16;
const FIRST_COPIES: u64 = 9;
/// How often a rung deepens its table when there is no time limit.
pub(super) const DEEPENINGS: u32 = 2;
/// A region that is still refuted after this many repairs on one table is not converging.
const MOST_ROUNDS: u32 = 200;

impl Climb<'_> {
    /// The theorem for `family`, which has one heap more than `below`, and the number of regions that were tried.
    pub(super) fn learned_rung(&self, family: &Family, below: Option<&Theorem>) -> Result<(Proof, u32), Fall> {
        let budget = self.allowance(RUNG_WORK);
        let mut table = self.table(family, self.first_bound(family)?)?;
        let mut learner = self.learner(&table, below)?;
        let (mut rounds, mut deepenings) = (0, 0);
        loop {
            let fall = match self.repair(&mut learner, &table, &budget, &mut rounds) {
                Ok(proof) => return Ok((proof, rounds)),
                Err(fall) => fall,
            };
            let data_may_help = matches!(fall, Fall::TooShallow(_) | Fall::Unlearned(LearnError::Inseparable));
            let may_deepen = self.max_size.is_none() && (budget.time_left().is_some() || deepenings < DEEPENINGS);
            if !(data_may_help && may_deepen) {
                return Err(fall);
            }
            deepenings += 1;
            table = self.table(family, Bound::Depth(deeper(table.bound().limit())))?;
            learner.deepen();
        }
    }

    pub(super) fn first_bound(&self, family: &Family) -> Result<Bound, Fall> {
        if let Some(size) = self.max_size {
            return Ok(Bound::Size(size));
        }
        let dearest = self.table(family, Bound::Depth(FIRST_DEPTH / 2))?.costs().into_iter().max().unwrap_or(0);
        Ok(Bound::Depth(FIRST_DEPTH.max(FIRST_COPIES * dearest)))
    }

    /// A learner for the family of `table` that starts from the forms of `below`.
    pub(super) fn learner(&self, table: &Table, below: Option<&Theorem>) -> Result<Learner, Fall> {
        let family = table.family();
        let (forms, known) = below.map_or((Vec::new(), 0), |below| {
            let known = family.members().iter().take_while(|heap| below.family().members().contains(heap));
            (true_forms(&self.game.lift(below.formula(), below.family(), family)), known.count())
        });
        self.consult(table, |oracle| Ok(Learner::new(&forms, known, oracle)))
    }

    /// Guesses and repairs the region of the family of `table` until it is proved.
    pub(super) fn repair(
        &self,
        learner: &mut Learner,
        table: &Table,
        budget: &Budget,
        rounds: &mut u32,
    ) -> Result<Proof, Fall> {
        let family = table.family();
        let prover = Prover::new(self.game, family);
        for _ in 0..MOST_ROUNDS {
            *rounds += 1;
            (self.events)(Event::Phase(format!("proving {}, attempt {rounds}", family.heaps_in_words())));
            let formula = self.consult(table, |oracle| Ok(learner.guess(oracle, budget)?))?;
            let (heap, atoms, forms) = (family.largest(), formula.atom_count(), true_forms(&formula).len());
            let attempt = format!("attempt {rounds}, with {atoms} atoms in {forms} forms");
            (self.events)(Event::Phase(format!("proving heaps up to {heap}: {attempt}")));
            let broken = match prover.attempt(&formula, budget) {
                Verdict::Proved(certificate) => return self.checked(certificate),
                Verdict::Refuted(broken) => broken,
                Verdict::Undecided(reason) => return Err(reason.into()),
            };
            // The wrong label is at the position that breaks the step, or at one of its options.
            let suspects =
                broken.iter().flat_map(|position| self.game.options(family, position).chain([position.clone()]));
            let is_wrong = |position: &Vec<u64>| {
                table.outcome(position).is_some_and(|truth| truth.is_p() != formula.holds(position))
            };
            let wrong = suspects.unique().filter(is_wrong).collect_vec();
            if wrong.is_empty() {
                return Err(Fall::TooShallow(table.bound()));
            }
            learner.correct(wrong);
        }
        Err(Fall::KeptChanging)
    }

    /// Lets `ask` use `table` as an oracle. Its colours are the Grundy values, so that the learner describes each
    /// nim-sum apart: normal play is then a constant, and misère play needs only its exceptions.
    pub(super) fn consult<T>(&self, table: &Table, ask: impl FnOnce(&Oracle) -> Result<T, Fall>) -> Result<T, Fall> {
        let heaps = table.family().members();
        let mut colours = vec![0; heaps.len()];
        if let Kind::Heap(rules) = &self.game.kind {
            let mut values = GrundySequence::new(rules);
            colours = heaps.iter().map(|&heap| values.value(heap.into(), self.budget)).try_collect()?;
        }
        let label = |position: &[u64]| table.outcome(position).map(Outcome::is_p);
        ask(&Oracle { label: &label, costs: &table.costs(), depth: table.bound().limit(), colours: &colours })
    }
}

/// The next depth, a quarter further.
pub(super) fn deeper(depth: u64) -> u64 {
    depth + depth.div_ceil(4)
}

/// The forms in which `formula` weighs some heaps against others.
pub(super) fn true_forms(formula: &Formula) -> Vec<Form> {
    let compared = formula.atoms().filter(|atom| !matches!(atom.test, Test::Congruent { .. }));
    let has_both_signs = |form: &Form| !form.terms().iter().map(|&(_, coefficient)| coefficient > 0).all_equal();
    compared.map(|atom| atom.form.clone()).filter(has_both_signs).sorted().dedup().collect()
}
