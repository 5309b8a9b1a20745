//! A rung that needs no learning: the new heap is like one that the theorem below already has.

use fastrand::Rng;
use itertools::Itertools;
use nimstrata_check::Theorem;
use nimstrata_core::formula::{Form, Formula};
use nimstrata_core::game::Family;
use nimstrata_prove::Prover;

use super::truth::Truth;
use super::{Climb, Fall, Proof};
use crate::model::Event;

/// Random positions with the new heap that must all agree before a twin is put to the prover.
const TRIALS: usize = 20_000;
const MOST_TWINS: usize = 2;

impl Climb<'_> {
    /// The theorem for `family`, if its last heap can be counted with one of those of `below`.
    pub(super) fn twin_rung(&self, family: &Family, below: &Theorem) -> Result<Option<Proof>, Fall> {
        let (known, newest) = (self.game.lift(below.formula(), below.family(), family), family.members().len() - 1);
        let truth = Truth::new(self, self.shallow_table(family)?, None)?;
        let trials = truth.consult(|oracle| {
            let (everything, mut rng) = ((0..=newest).collect_vec(), Rng::with_seed(0));
            let alone = everything.iter().map(|&variable| u64::from(variable == newest)).collect_vec();
            let points = (0..TRIALS).map(|_| oracle.sample(&alone, &everything, &mut rng)).unique();
            points.filter_map(|point| Some((oracle.label(&point)?, point))).collect_vec()
        });
        let regions = (0..newest).rev().map(|twin| counting_with(&known, twin, newest)).unique();
        let likely = regions.filter(|region| trials.iter().all(|(is_p, point)| region.holds(point) == *is_p));
        for region in likely.take(MOST_TWINS) {
            (self.events)(Event::Phase(format!("proving that heap {} is like a smaller one", family.largest())));
            if let Some(proof) = self.try_proving(&Prover::new(self.game, family), &region)? {
                return Ok(Some(proof));
            }
        }
        Ok(None)
    }
}

/// `region`, with the variable `newest` counted wherever `twin` is.
fn counting_with(region: &Formula, twin: usize, newest: usize) -> Formula {
    region.map_atoms(|builder, atom| {
        let terms = atom.form.terms().iter().copied().filter(|&(variable, _)| variable != newest);
        builder.atom(Form::from_terms(terms.chain([(newest, atom.form.coefficient(twin))])), atom.test)
    })
}
