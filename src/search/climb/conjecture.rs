//! The best unproved region of a family whose subfamilies are too many to list.

use std::time::Instant;

use fastrand::Rng;
use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::Formula;
use nimstrata_core::game::{Family, Pattern};
use nimstrata_fit::learn::{Learner, Oracle, Point};
use nimstrata_table::Bound;

use super::rung::{DEEPENINGS, deeper};
use super::truth::Truth;
use super::{Climb, Fall, RUNG_WORK};
use crate::model::{Event, Evidence, Finding, Status};

/// Random positions of the held-out shell on which a region is tested, beside those that the learner's walks reach.
const SHELL_POINTS: usize = 100_000;
/// A conjecture may take the work of this many rungs when there is no time limit.
const RUNGS_OF_WORK: u64 = 10;

/// Learns the region of `family` from deeper and deeper tables, until one predicts the next. It builds on the forms of
/// the climb's start. Returns the finding for `whole`, and the limit that ended the search if one did.
pub fn conjecture(climb: &Climb, family: &Family, whole: Pattern) -> (Finding, Option<Stop>) {
    let started = Instant::now();
    let mut finding = Finding { scope: whole, status: Status::Pending, formula: None, evidence: Evidence::default() };
    let ending = climb.deepen(family, &mut finding);
    finding.evidence.times = vec![("learning and testing".to_owned(), started.elapsed())];
    finding.evidence.stopped = match &ending {
        Ok(()) => "It predicted every position of a held-out shell on which it was tried.".to_owned(),
        Err(fall) => format!("The search ended because {fall}."),
    };
    let stop = if let Err(Fall::Stopped(stop)) = ending { Some(stop) } else { None };
    if finding.formula.is_none() && stop.is_none_or(|stop| stop == Stop::Work) {
        finding.status = Status::Failed;
    }
    (finding, stop)
}

impl Climb<'_> {
    /// Improves `finding` step by step, so that it holds the best so far whenever a limit ends the search.
    fn deepen(&self, family: &Family, finding: &mut Finding) -> Result<(), Fall> {
        let budget = self.allowance(RUNGS_OF_WORK * RUNG_WORK);
        let below = self.start.as_ref().map(|start| &start.theorem);
        let mut truth = Truth::new(self, self.table(family, self.first_bound(family)?)?, below)?;
        let mut learner = truth.learner();
        let mut fitted_depth = 0;
        loop {
            let bound = truth.table.bound();
            (self.events)(Event::Phase(format!("learning the region from {bound}")));
            let guess = truth.consult(|oracle| learner.guess(oracle, &budget))?;
            if let Some(earlier) = &finding.formula {
                let tested = truth.consult(|oracle| predicts(earlier, fitted_depth, &learner, oracle, &budget))?;
                if let Some(points) = tested {
                    finding.evidence.tested_on = Some(format!("a sample of {bound}"));
                    (finding.evidence.tested_points, finding.status) = (points, Status::Conjectured);
                    return Ok(());
                }
                finding.evidence.refits += 1;
            }
            (finding.formula, finding.status, fitted_depth) = (Some(guess), Status::Unstable, bound.limit());
            finding.evidence.fitted_on = Some(format!("a sample of {bound}"));
            finding.evidence.fitted_points = learner.points().count() as u64;
            if budget.time_left().is_none() && finding.evidence.refits >= DEEPENINGS {
                return Err(Fall::KeptChanging);
            }
            truth.table = self.table(family, Bound::Depth(deeper(fitted_depth)))?;
            learner.deepen();
        }
    }
}

/// The number of points beyond `fitted_depth` on which `formula` was tested, if it passed: it is right on them and on
/// all that `learner` has met, and they lie on both sides of each of its atoms.
fn predicts(
    formula: &Formula,
    fitted_depth: u64,
    learner: &Learner,
    oracle: &Oracle,
    budget: &Budget,
) -> Result<Option<u64>, Stop> {
    let (known, everything) = (learner.points().collect_vec(), (0..oracle.variables()).collect_vec());
    let mut rng = Rng::with_seed(fitted_depth);
    let outwards = |_| {
        let mut point = known[rng.usize(..known.len())].clone();
        let reaches_shell = (0..20).any(|_| {
            point = oracle.sample(&point, &everything, &mut rng);
            oracle.cost(&point) > fitted_depth
        });
        reaches_shell.then_some(point)
    };
    let shell: Vec<Point> = (0..SHELL_POINTS).filter_map(outwards).collect();
    for point in known.iter().copied().chain(&shell) {
        budget.spend(50)?;
        if oracle.label(point).is_some_and(|truth| truth != formula.holds(point)) {
            return Ok(None);
        }
    }
    let two_sided = formula.atoms().all(|atom| !shell.iter().map(|point| atom.holds(point)).all_equal());
    Ok((two_sided && !shell.is_empty()).then_some(shell.len() as u64))
}
