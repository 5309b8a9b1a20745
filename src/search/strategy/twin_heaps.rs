//! A rung that needs no learning: the new heap is like one that is proved already.

use fastrand::Rng;
use itertools::Itertools;
use nimstrata_core::formula::{Form, Formula};
use nimstrata_prove::Prover;

use super::known::KnownOutcomes;
use super::{Found, GaveUp, Problem, Strategy};

/// Random positions with the new heap that must all agree before a twin is put to the prover.
const TRIALS: usize = 20_000;
const MOST_TWINS: usize = 2;

/// Adds one heap to a theorem, by counting it with a smaller one.
pub struct TwinHeaps;

impl Strategy for TwinHeaps {
    fn attempt(&self, problem: &Problem) -> Result<Option<Found>, GaveUp> {
        let (Some(family), Some(below)) = (&problem.next_heaps(), problem.proved) else { return Ok(None) };
        let (known, newest) = (problem.game.lift(below.formula(), below.family(), family), family.members().len() - 1);
        let trials = KnownOutcomes::new(problem, problem.shallow_table(family)?, None)?.consult(|oracle| {
            let (everything, mut rng) = ((0..=newest).collect_vec(), Rng::with_seed(0));
            let alone = everything.iter().map(|&variable| u64::from(variable == newest)).collect_vec();
            let points = (0..TRIALS).map(|_| oracle.sample(&alone, &everything, &mut rng)).unique();
            points.filter_map(|point| Some((oracle.label(&point)?, point))).collect_vec()
        });
        let regions = (0..newest).rev().map(|twin| counting_with(&known, twin, newest)).unique();
        let likely = regions.filter(|region| trials.iter().all(|(is_p, point)| region.holds(point) == *is_p));
        let prove = |region| {
            problem.announce(format!("proving that heap {} is like a smaller one", family.largest()));
            problem.try_proving(&Prover::new(problem.game, family), &region).transpose()
        };
        likely.take(MOST_TWINS).find_map(prove).transpose()
    }
}

/// `region`, with the variable `newest` counted wherever `twin` is.
fn counting_with(region: &Formula, twin: usize, newest: usize) -> Formula {
    region.map_atoms(|builder, atom| {
        let terms = atom.form.terms().iter().copied().filter(|&(variable, _)| variable != newest);
        builder.atom(Form::from_terms(terms.chain([(newest, atom.form.coefficient(twin))])), atom.test)
    })
}
