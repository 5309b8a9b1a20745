//! Reads the periods of a game on few variables off ever larger boxes of outcomes, and proves what they describe.

use std::ops::ControlFlow;
use std::time::Instant;

use itertools::Itertools;
use nimstrata_core::budget::Stop;
use nimstrata_core::formula::Formula;
use nimstrata_core::game::{Rules, Split};
use nimstrata_fit::{MOST_UNBOUNDED, Options, Points, fit_periodic};
use nimstrata_prove::Prover;
use nimstrata_table::{Bound, Table, TableError, VectorMoves};

use super::{Found, GaveUp, Problem, Strategy};
use crate::model::{Evidence, Finding, HeldOutTest, Status};
use crate::search::{IfWrong, effort};

/// A box with a shorter side shows no period four times over.
const LEAST_DEPTH: u64 = 12;
/// With at most so many unbounded variables, the boxes grow past any period or threshold that other fitting tries.
const FEW: usize = 2;
/// A longer description is a list of what happens in the box, and is not worth a proof.
const MOST_ATOMS: usize = 600;

/// For games on a fixed number of variables, of which few are unbounded.
pub struct FewVariables;

impl Strategy for FewVariables {
    fn attempt(&self, problem: &Problem) -> Result<Option<Found>, GaveUp> {
        let Problem { game, goal, budget, .. } = *problem;
        let is_free = problem.max_size.is_none() && problem.assignment.if_wrong == IfWrong::Replace;
        let largest = match game.rules(goal) {
            Rules::Vector(rules) if is_free && rules.places.is_none() => {
                VectorMoves::new(&rules, budget).map_err(TableError::from)?.largest_entries()
            }
            Rules::Vector(_) | Rules::Heap(_) => return Ok(None),
        };
        let largest = largest.into_iter().map(|entry| entry.unwrap_or(u64::MAX)).collect_vec();
        let unbounded = largest.iter().positions(|&entry| entry > Bound::LARGEST).collect_vec();
        let is_last_word = (1..=FEW).contains(&unbounded.len());
        let (last_box, work) = match (is_last_word, problem.effort.is_timed) {
            _ if unbounded.len() > MOST_UNBOUNDED => return Ok(None),
            (false, _) => (effort::LAST_CUBE, effort::CUBE_FIT_WORK),
            (true, false) => (effort::LAST_BOX, effort::BOX_FIT_WORK),
            (true, true) => (effort::TIMED_LAST_BOX, effort::BOX_FIT_WORK * effort::TIMED_LAST_BOX / effort::LAST_BOX),
        };
        let options = Options { natural: true, max_atoms: MOST_ATOMS, work, ..Options::default() };
        let (prover, started) = (Prover::new(game, goal), Instant::now());
        let (mut rounds, mut deepest) = (0, None);
        for depth in depths(&largest, last_box) {
            problem.announce(format!("looking for periods to depth {depth}"));
            let table =
                match problem.session.tables.get(game, goal, Bound::Depth(depth), &problem.allowance(effort::BOX_WORK))
                {
                    Err(TableError::Stopped(Stop::Work)) => break,
                    table => table?,
                };
            let sample = BoxOfOutcomes::of(&table, problem)?;
            deepest = Some((depth, sample.inner.len() + sample.shell.len()));
            let Some(region) = fit_periodic(&sample.inner, &sample.shell, &options, budget)? else { continue };
            rounds += 1;
            problem.announce("proving");
            match problem.prove(&prover, &region, &problem.allowance(effort::REGION_PROOF_WORK)) {
                Ok(Ok(proof)) => return Ok(Some(Found { proof, rounds })),
                Ok(Err(_)) => {}
                Err(reason) => {
                    problem.describe(sample.finding(region, &unbounded, problem))?;
                    return Err(reason);
                }
            }
        }
        let Some((depth, positions)) = deepest.filter(|_| is_last_word) else { return Ok(None) };
        let refuted = match rounds {
            0 => String::new(),
            _ => format!(", and the prover refuted the {rounds} that seemed to"),
        };
        let reason = format!("no pattern repeats throughout the {positions} positions of depth {depth}{refuted}");
        let stopped = format!(
            "No description was found: {reason}. Either the game has none that is made of inequalities and \
             congruences, like Wythoff's, or its periods need a deeper table, which a --time-limit of some minutes allows."
        );
        let mut evidence = Evidence { stopped, refits: rounds, ..Evidence::default() };
        evidence.spend("fit", started.elapsed());
        problem.describe(Finding {
            scope: whole(&largest).whole(),
            status: Status::Failed,
            formula: None,
            evidence,
        })?;
        Err(GaveUp::Conclusively(reason))
    }
}

/// The depths of the boxes, each with about four times the positions of the last, while some variable runs past them.
fn depths(largest: &[u64], last_box: u64) -> impl Iterator<Item = u64> {
    let positions = |depth: u64| largest.iter().fold(1, |all: u64, &entry| all.saturating_mul(entry.min(depth) + 1));
    let boxes =
        std::iter::successors(Some(last_box), |size| Some(size / 4)).take_while(|&size| size >= effort::FIRST_BOX);
    let deepest = |size| (LEAST_DEPTH..=Bound::LARGEST).take_while(|&depth| positions(depth) <= size).last();
    let depths = boxes.filter_map(deepest).dedup().collect_vec().into_iter().rev();
    depths.filter(|&depth| largest.iter().any(|&entry| entry > depth))
}

/// The split that keeps all positions together.
fn whole<T>(variables: &[T]) -> Split {
    Split { moduli: vec![1; variables.len()] }
}

/// A table, as the points to fit and the outer fifth that tests the fit.
struct BoxOfOutcomes {
    inner: Points,
    shell: Points,
    bounds: [Bound; 2],
}

impl BoxOfOutcomes {
    fn of(table: &Table, problem: &Problem) -> Result<Self, Stop> {
        let (split, edge) = (whole(&table.reach()), table.bound().limit() * 4 / 5);
        let variables = split.moduli.len();
        problem.budget.reserve(table.count_points(&split, &split.whole()) * 16 * (variables as u64 + 1))?;
        let (mut inner, mut shell) = (Points::new(variables), Points::new(variables));
        let ending = table.visit_points(&split, &split.whole(), |position, outcome| {
            let part = if table.depth_of(position) <= edge { &mut inner } else { &mut shell };
            part.push_natural(position, outcome.is_p());
            let poll = if part.len() % 4_096 == 0 { problem.budget.check() } else { Ok(()) };
            poll.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        ending.break_value().map_or(Ok(Self { inner, shell, bounds: [Bound::Depth(edge), table.bound()] }), Err)
    }

    /// What the data alone says for `region`, which was fitted on the inner points and is right on the shell.
    fn finding(self, region: Formula, unbounded: &[usize], problem: &Problem) -> Finding {
        let Self { inner: mut all, shell, bounds: [fitted, tested] } = self;
        let (fitted_points, variables) = (all.len() as u64, &problem.game.variables(problem.goal));
        shell.iter().for_each(|(point, is_p)| all.push(point, is_p));
        let test = HeldOutTest { formula: &region, variables, all: &all, shell: &shell, unbounded, natural: true };
        let (status, stopped) = test.verdict();
        let evidence = Evidence {
            fitted_on: Some(fitted.to_string()),
            fitted_points,
            tested_on: Some(tested.to_string()),
            tested_points: shell.len() as u64,
            stopped,
            ..Evidence::default()
        };
        Finding { scope: whole(variables).whole(), status, formula: Some(region), evidence }
    }
}
