//! Settles one case. The region is opened at an image only when a point shows that the solver is wrong about it.

use itertools::Itertools;
use nimstrata_check::Case;
use nimstrata_core::formula::Linear;

use super::Problem;
use super::gates::{Gates, Remainder};
use super::solver::{Ending, Literal};
use super::theory::Theory;
use crate::Undecided;
use crate::evaluate::Evaluator;
use crate::query::narrow;
use crate::verdict::Meter;

const MOST_POINTS: usize = 6;
/// After this many conflicts the simplex looks for a balance that the solver lacks.
const SPELL: usize = 100;

pub enum Outcome {
    Empty(Case),
    Points(Vec<Vec<u64>>),
}

struct Attempt<'a> {
    problem: &'a Problem<'a>,
    gates: Gates<'a>,
    /// The literals that the assumptions alone make true.
    settled: Vec<bool>,
    opened: Vec<usize>,
}

/// Looks for points at which `assumed` holds, and none of the lists in `excluded`.
pub fn settle(
    problem: &Problem,
    assumed: Vec<Literal>,
    excluded: &[Vec<Literal>],
    meter: &mut Meter,
) -> Result<Outcome, Undecided> {
    meter.pay()?;
    let (gates, settled) = problem.assuming(&assumed);
    let mut attempt = Attempt { problem, gates, settled, opened: Vec::new() };
    for case in excluded {
        attempt.gates.solver.give(&case.iter().map(|literal| literal ^ 1).collect_vec());
    }
    let points = attempt.points(meter)?;
    if !points.is_empty() {
        return Ok(Outcome::Points(points));
    }
    let (balances, clauses) = attempt.gates.solver.proof();
    Ok(Outcome::Empty(Case { assumed, opened: attempt.opened, balances, clauses }))
}

impl Attempt<'_> {
    fn points(&mut self, meter: &mut Meter) -> Result<Vec<Vec<u64>>, Undecided> {
        let Problem { query, scales, skeleton, .. } = self.problem;
        if self.gates.solver.is_contradictory() {
            return Ok(Vec::new());
        }
        for scale in (scales.variables..scales.scales.len()).filter(|&scale| scales.is_count(scale)) {
            [1, -1].into_iter().try_for_each(|sign| self.gates.solver.balance(Linear::from_terms([(scale, sign)])))?;
        }
        let (mut theory, mut region, mut points) = (Theory::new(scales), Evaluator::new(query.region), Vec::new());
        while points.len() < MOST_POINTS {
            let solver = &mut self.gates.solver;
            let ending = solver.search(SPELL, meter)?;
            if ending == Ending::Contradiction {
                break;
            }
            if !theory.is_feasible(solver, meter)? || ending == Ending::Paused {
                continue;
            }
            let Some(point) = theory.point(solver, meter)? else { continue };
            let point = narrow(&point).ok_or(Undecided::FarCounterexample)?.into_iter().map(i128::from).collect_vec();
            let mut wrong = Vec::new();
            skeleton.mistakes(&skeleton.root, solver, &point, &mut region, &mut wrong);
            let remainders = wrong.into_iter().unique().map(|leaf| (leaf, self.remainder(leaf)));
            if let Some((leaf, remainder)) = remainders.min_by_key(|(_, remainder)| remainder.nodes.len()) {
                meter.spend(query.region.nodes().len() / 4)?;
                self.open(leaf, &remainder);
                continue;
            }
            // The next point must lack some variable of this one, or it would teach much the same.
            let lacks = point.iter().positions(|&count| count > 0).map(|variable| scales.at_most(2 * variable, 0));
            self.gates.solver.give(&lacks.collect_vec());
            points.push(skeleton.shrink(point, query.sizes, &mut region, meter)?);
        }
        Ok(points)
    }

    fn remainder(&self, leaf: usize) -> Remainder {
        let Problem { query, scales, skeleton, .. } = self.problem;
        Remainder::new(query.region, scales, &skeleton.leaves[leaf].shift, &self.settled)
    }

    fn open(&mut self, number: usize, remainder: &Remainder) {
        let Problem { query, scales, skeleton, .. } = self.problem;
        let leaf = &skeleton.leaves[number];
        let inside = self.gates.region(query.region, scales, &leaf.shift, remainder);
        self.gates.solver.give(&[leaf.inside ^ 1, inside]);
        self.gates.solver.give(&[leaf.inside, inside ^ 1]);
        self.opened.push(number);
    }
}
