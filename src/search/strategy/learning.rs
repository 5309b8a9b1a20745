//! Learns the region of some heaps from a bounded table, and from the prover's counterexamples.

use std::time::{Duration, Instant};

use fastrand::Rng;
use hashbrown::HashSet;
use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::Formula;
use nimstrata_core::game::{Family, Game};
use nimstrata_fit::Points;
use nimstrata_fit::learn::{LearnError, Learner, Point, Progress};
use nimstrata_notation::formula::Outlined;
use nimstrata_prove::Prover;
use nimstrata_table::options;

use super::account::Account;
use super::known::KnownOutcomes;
use super::{Found, GaveUp, Problem, Strategy, leap};
use crate::model::{Finding, HeldOutTest, Proof, Status};
use crate::search::effort;

/// So many of the smallest broken positions are followed. Larger ones may break only because these do.
const MOST_FOLLOWED: usize = 12;
/// Random positions of the held-out shell on which a conjecture is tested, beside those that the learner has met.
const SHELL_POINTS: usize = 100_000;
const REPORTING_PAUSE: Duration = Duration::from_secs(3);
const KEEPS_CHANGING: &str = "the region kept changing as the data grew";

/// Adds one heap to a theorem, whatever that heap is like.
pub struct Learning;

impl Strategy for Learning {
    fn attempt(&self, problem: &Problem) -> Result<Option<Found>, GaveUp> {
        let Some(family) = problem.next_heaps() else { return Ok(None) };
        if problem.effort.is_timed {
            return rung(problem, &family, u64::MAX, u32::MAX).map(Some);
        }
        // A leap that failed has had the larger allowance.
        let work = match leap::target(problem)? {
            Some(target) if target == family => leap::allowance(problem, &family),
            _ => effort::RUNG_WORK,
        };
        rung(problem, &family, work, effort::DEEPENINGS).map(Some)
    }
}

/// Learns and proves the region of `family` within `work`, on a table that is made deeper whenever that is cheap, and
/// at most so often besides.
pub(super) fn rung(problem: &Problem, family: &Family, work: u64, deepenings: u32) -> Result<Found, GaveUp> {
    let [budget, for_tables] = [work, work / effort::TABLE_PART].map(|work| problem.budget.with_work(work));
    let mut known = KnownOutcomes::at_first(problem, family, &for_tables)?;
    let (mut learner, mut account, mut deepenings) = (known.learner(), Account::open(&budget), 0..deepenings);
    loop {
        match learn(problem, &mut learner, &known, &budget, &mut account)? {
            Ok(proof) => return Ok(Found { proof, rounds: account.rounds }),
            // What a far shallower table suggested would only be in the way.
            Err(Unproved::BetterAt(depth)) => {
                known.deepen_to(depth, problem, &for_tables)?;
                learner = known.learner();
                account.start_again(&budget);
            }
            Err(Unproved::Stuck(_)) if problem.max_size.is_none() && deepenings.next().is_some() => {
                known.deepen(problem, &mut learner, &for_tables)?;
            }
            Err(Unproved::Stuck(reason)) => return Err(reason),
        }
    }
}

/// Why a table has led to no proof.
pub(super) enum Unproved {
    /// A new start on a table of this depth is the better buy.
    BetterAt(u64),
    /// Only deeper data may mend it.
    Stuck(GaveUp),
}

/// The next guess of `learner`. It says `phase`, and again now and then with how far it has come.
fn guess(
    problem: &Problem,
    phase: &str,
    learner: &mut Learner,
    known: &KnownOutcomes,
    budget: &Budget,
) -> Result<Formula, LearnError> {
    problem.announce(phase);
    let mut last = Instant::now();
    let mut report = |Progress { points, rules }| {
        if last.elapsed() > REPORTING_PAUSE {
            last = Instant::now();
            problem.announce(format!("{phase}: {rules} rules fit {points} positions"));
        }
    };
    known.consult(|oracle| learner.guess_reporting(oracle, budget, &mut report))
}

/// Guesses and repairs the region of the heaps of `known` until it is proved.
pub(super) fn learn(
    problem: &Problem,
    learner: &mut Learner,
    known: &KnownOutcomes,
    budget: &Budget,
    account: &mut Account,
) -> Result<Result<Proof, Unproved>, GaveUp> {
    let (game, family, bound) = (problem.game, known.table.family(), known.table.bound());
    let (prover, heap, mut suppositions) = (Prover::new(game, family), family.largest(), 0..effort::SUPPOSING_ROUNDS);
    for _ in 0..effort::LEARNING_ROUNDS {
        account.rounds += 1;
        let region = match guess(problem, &format!("learning heaps up to {heap} from {bound}"), learner, known, budget)
        {
            Err(error @ LearnError::Inseparable) => return Ok(Err(Unproved::Stuck(error.into()))),
            guess => guess?,
        };
        let (rounds, atoms, forms) = (account.rounds, region.atom_count(), region.opposing_forms().len());
        problem.announce(format!("proving heaps up to {heap}: attempt {rounds}, with {atoms} atoms in {forms} forms"));
        let broken = match problem.prove(&prover, &region, budget)? {
            Ok(proof) => return Ok(Ok(proof)),
            Err(broken) => broken,
        };
        if let Some(depth) = account.refuted(budget).and_then(|work| known.depth_for(work))
            && broken.iter().any(|position| known.is_p(position).is_none())
        {
            return Ok(Err(Unproved::BetterAt(depth)));
        }
        // The wrong label is at the position that breaks the step, or at one of its options.
        let near: Vec<_> =
            broken.iter().map(|position| options(game, family, position, usize::MAX, budget)).try_collect()?;
        let suspects =
            near.into_iter().zip(&broken).flat_map(|(near, position)| near.into_iter().chain([position.clone()]));
        let is_wrong = |position: &Point| known.is_p(position).is_some_and(|is_p| is_p != region.holds(position));
        let wrong = suspects.unique().filter(is_wrong).collect_vec();
        let errors = || likely_errors((game, family), &prover, &region, &broken, budget);
        if !wrong.is_empty() {
            learner.correct(wrong);
        } else if problem.max_size.is_some() || suppositions.next().is_none() || !learner.suppose(errors()) {
            let reason = format!("the region that matches all positions of {bound} is wrong beyond them");
            return Ok(Err(Unproved::Stuck(GaveUp::Unsolved(reason))));
        }
    }
    Err(GaveUp::Unsolved(KEEPS_CHANGING.to_owned()))
}

/// The positions below `broken` at which `region` is probably wrong, each with the label that it should have.
///
/// A position that breaks the step has the wrong label if all its options have the right ones. That is likely when none
/// of them breaks the step too, but not certain. So the learner only supposes it, and the next proof tests it.
pub(super) fn likely_errors(
    (game, family): (&Game, &Family),
    prover: &Prover,
    region: &Formula,
    broken: &[Point],
    budget: &Budget,
) -> Vec<(Point, bool)> {
    let (mut seen, mut errors) = (HashSet::new(), Vec::new());
    for mut position in broken.iter().take(MOST_FOLLOWED).cloned() {
        while seen.insert(position.clone())
            && let Ok(near) = options(game, family, &position, usize::MAX, budget)
        {
            let lower = near.into_iter().find(|option| prover.explain(region, option, budget).is_some());
            match lower {
                Some(option) => position = option,
                None => errors.push((position.clone(), !region.holds(&position))),
            }
        }
    }
    errors
}

/// Learns the region of the goal, which need not be closed, from deeper and deeper tables until one predicts the next.
/// `finding` holds the best so far, however the search ends.
pub fn conjecture(problem: &Problem, finding: &mut Finding) -> Result<(), GaveUp> {
    let for_table = || problem.allowance(effort::RUNG_TABLE_WORK);
    let mut known = KnownOutcomes::at_first(problem, problem.goal, &for_table())?;
    let (mut learner, mut fitted_depth, budget) = (known.learner(), 0, problem.allowance(effort::CONJECTURE_WORK));
    let Finding { status, formula, evidence, .. } = finding;
    loop {
        let (bound, started) = (known.table.bound(), Instant::now());
        let guess = guess(problem, &format!("learning the region from {bound}"), &mut learner, &known, &budget)?;
        evidence.spend("learning", started.elapsed());
        if let Some(formula) = formula.as_ref() {
            let [all, shell] = sample(&known, &learner, fitted_depth, &budget)?;
            let variables = &problem.game.variables(problem.goal);
            let unbounded = &(0..variables.len()).collect_vec();
            let test = HeldOutTest { formula, variables, all: &all, shell: &shell, unbounded, natural: true };
            if let (Status::Conjectured, reason) = test.verdict() {
                (*status, evidence.stopped) = (Status::Conjectured, reason);
                (evidence.tested_on, evidence.tested_points) =
                    (Some(format!("a sample of {bound}")), shell.len() as u64);
                return Ok(());
            }
            evidence.refits += 1;
        }
        (*formula, *status, fitted_depth) = (Some(guess), Status::Unstable, bound.limit());
        (evidence.fitted_on, evidence.fitted_points) =
            (Some(format!("a sample of {bound}")), learner.points().count() as u64);
        if !problem.effort.is_timed && evidence.refits >= effort::DEEPENINGS {
            return Err(GaveUp::Unsolved(KEEPS_CHANGING.to_owned()));
        }
        known.deepen(problem, &mut learner, &for_table())?;
    }
}

/// All the points to test on, which are those that `learner` has met and a shell beyond `depth`; and that shell.
fn sample(known: &KnownOutcomes, learner: &Learner, depth: u64, budget: &Budget) -> Result<[Points; 2], Stop> {
    known.consult(|oracle| {
        let (met, everything) = (learner.points().collect_vec(), (0..oracle.variables()).collect_vec());
        let (mut rng, [mut all, mut shell]) = (Rng::with_seed(depth), [(); 2].map(|()| Points::new(everything.len())));
        let add = |points: &mut Points, point: &Point| oracle.label(point).map(|is_p| points.push_natural(point, is_p));
        for point in &met {
            budget.spend(50).map(|()| add(&mut all, point))?;
        }
        for _ in 0..SHELL_POINTS {
            budget.spend(50)?;
            let start = met[rng.usize(..met.len())].clone();
            let walk = std::iter::successors(Some(start), |point| Some(oracle.sample(point, &everything, &mut rng)));
            if let Some(point) = walk.skip(1).take(20).find(|point| oracle.cost(point) > depth) {
                add(&mut all, &point).and(add(&mut shell, &point));
            }
        }
        Ok([all, shell])
    })
}

impl From<LearnError> for GaveUp {
    fn from(error: LearnError) -> Self {
        if let LearnError::Stopped(stop) = error { stop.into() } else { Self::Unsolved(error.to_string()) }
    }
}
