//! A rung that needs no learning: each new heap is like one that is proved already.

use fastrand::Rng;
use itertools::Itertools;
use nimstrata_core::formula::Formula;
use nimstrata_core::game::Family;
use nimstrata_fit::learn::KnownRegion;
use nimstrata_prove::Prover;

use super::known::KnownOutcomes;
use super::{Found, GaveUp, Problem, Strategy, periodic_heaps};
use crate::search::restate::counting_like;

/// Random positions with the new heap that must all agree before a twin is put to the prover.
const TRIALS: usize = 20_000;
const MOST_TWINS: usize = 2;
/// The most heaps that share one proof. If a single one is no twin, that proof is lost.
const LONGEST_RUN: usize = 8;

/// Adds some heaps to a theorem, by counting each with a smaller one.
pub struct TwinHeaps;

impl Strategy for TwinHeaps {
    fn attempt(&self, problem: &Problem) -> Result<Option<Found>, GaveUp> {
        let (Some(next), Some(below)) = (&problem.next_heaps(), problem.proved) else { return Ok(None) };
        let singles = twins(problem, &problem.game.lift(below.formula(), below.family(), next), next)?;
        let Some(mut region) = singles.first().cloned() else { return Ok(None) };
        let (mut family, mut may_repeat) = (next.clone(), problem.all_heaps);
        for count in (next.members().len()..=problem.goal.members().len()).take(LONGEST_RUN) {
            if count > family.members().len() {
                let longer = problem.smallest_heaps(count);
                let Some(twin) = twins(problem, &region, &longer)?.into_iter().next() else { break };
                (family, region) = (longer, twin);
            }
            // A proof for all heaps would make one for these needless.
            if may_repeat && periodic_heaps::is_suggested(&family, &region) {
                match periodic_heaps::extend(problem, &family, &region)? {
                    None => may_repeat = false,
                    found => return Ok(found),
                }
            }
        }
        let run = (family != *next).then_some((&family, &region));
        let prove = |(family, region): (&Family, &Formula)| {
            problem.announce(format!("proving that the heaps up to {} are like smaller ones", family.largest()));
            problem.try_proving(&Prover::new(problem.game, family), region).transpose()
        };
        run.into_iter().chain(singles.iter().map(|region| (next, region))).find_map(prove).transpose()
    }
}

/// The ways to count the last heap of `family` with a smaller one in `region` that a shallow table bears out.
fn twins(problem: &Problem, region: &Formula, family: &Family) -> Result<Vec<Formula>, GaveUp> {
    let newest = family.members().len() - 1;
    let trials = KnownOutcomes::new(problem, problem.shallow_table(family)?, None)?.consult(|oracle| {
        let (everything, mut rng) = ((0..=newest).collect_vec(), Rng::with_seed(0));
        let alone = everything.iter().map(|&variable| u64::from(variable == newest)).collect_vec();
        let points = (0..TRIALS).map(|_| oracle.sample(&alone, &everything, &mut rng));
        points.filter_map(|point| Some((oracle.label(&point)?, point))).collect_vec()
    });
    let known = KnownRegion::new(region.clone(), newest);
    let is_likely = |&twin: &usize| {
        trials.iter().all(|(is_p, point)| {
            let mut point = point.clone();
            point[twin] += std::mem::take(&mut point[newest]);
            known.label(&point) == Some(*is_p)
        })
    };
    let roles = periodic_heaps::roles(region, newest);
    let likely = (0..newest).rev().unique_by(|&twin| &roles[twin]).filter(is_likely);
    Ok(likely.take(MOST_TWINS).map(|twin| counting_like(region, &(0..newest).chain([twin]).collect_vec())).collect())
}
