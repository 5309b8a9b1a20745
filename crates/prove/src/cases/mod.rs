//! Answers a query whose moves are fixed shifts and whose region has many forms, case by case with clause learning.
//!
//! A diagram lists every combination of the values of the forms. A learned clause speaks only of the few that matter.
//! Each case is one move, or one branch of the region, so its solver sees a small part of the whole.

mod case;
mod gates;
mod parity;
mod scales;
mod skeleton;
mod solver;
mod theory;

use nimstrata_check::Proof;
use nimstrata_core::formula::Node;
use rayon::prelude::*;

use super::Undecided;
use super::query::{Answer, Image, Query, smallest_first};
use super::verdict::Meter;
use case::Outcome;
use gates::{Gates, Remainder, chosen};
use scales::Scales;
use skeleton::Skeleton;
use solver::Literal;

/// With fewer forms than this, a diagram is as quick and its proof is far shorter.
const MANY_FORMS: usize = 11;
/// A part of the region with no more nodes than this is not divided into cases.
const SMALL_PART: usize = 200;
/// Branches that share their ends have far more paths than nodes.
const MOST_CASES: usize = 1000;
/// So many cases are settled side by side, before the points that were found are counted.
const BATCH: usize = 64;
const ENOUGH_POINTS: usize = 400;

pub fn suits(query: &Query) -> bool {
    query.region.opposing_forms().len() >= MANY_FORMS
}

/// What all cases of a query have in common.
struct Problem<'a> {
    query: &'a Query<'a>,
    scales: &'a Scales,
    skeleton: Skeleton,
    gates: Gates<'a>,
}

pub fn answer(query: &Query, meter: &mut Meter) -> Result<Answer, Undecided> {
    let scales = Scales::new(query, meter)?;
    let mut gates = Gates::new(&scales);
    let problem = Problem { query, scales: &scales, skeleton: Skeleton::new(&query.goal, &scales, &mut gates)?, gates };
    let mut assumptions = problem.skeleton.root.alternatives();
    if assumptions.len() == 1 {
        assumptions.clear();
        problem.divide(Vec::new(), &mut assumptions, meter)?;
    }
    let (budget, mut cases, mut points) = (meter.budget(), Vec::new(), Vec::new());
    let settle = |assumed: &Vec<Literal>| case::settle(&problem, assumed.clone(), &[], &mut Meter::new(budget));
    let batches = assumptions.chunks(BATCH).map(|batch| batch.par_iter().with_max_len(1).map(settle).collect());
    let rest = std::iter::once_with(|| vec![case::settle(&problem, Vec::new(), &assumptions, meter)]);
    for outcome in batches.chain(rest).flat_map(Vec::into_iter) {
        match outcome? {
            Outcome::Empty(case) => cases.push(case),
            Outcome::Points(found) => points.extend(found),
        }
        if points.len() >= ENOUGH_POINTS {
            break;
        }
    }
    if !points.is_empty() {
        return Ok(Answer::Points(smallest_first(points, query.sizes)));
    }
    Ok(Answer::Empty(Proof::Cases { scales: scales.scales.clone(), parities: scales.parities.clone(), cases }))
}

impl<'a> Problem<'a> {
    /// A solver that has been told `assumed`, and which literals of the scales it then holds true.
    fn assuming(&self, assumed: &[Literal]) -> (Gates<'a>, Vec<bool>) {
        let mut gates = self.gates.clone();
        assumed.iter().for_each(|&literal| gates.solver.give(&[literal]));
        let settled = (0..2 * self.scales.propositions()).map(|literal| gates.solver.holds(literal as Literal));
        let settled = settled.collect();
        (gates, settled)
    }

    /// Follows the branches at the top of the region, until a small part or one that does not branch is left.
    fn divide(&self, assumed: Vec<Literal>, cases: &mut Vec<Vec<Literal>>, meter: &mut Meter) -> Result<(), Undecided> {
        let (region, here) = (self.query.region, self.scales.shift(&Image::new())?);
        meter.spend(region.nodes().len() / 4)?;
        let (gates, settled) = self.assuming(&assumed);
        if gates.solver.is_contradictory() {
            return Ok(());
        }
        let remainder = Remainder::new(region, self.scales, &here, &settled);
        let mut top = region.root();
        while let Some(branch) = chosen(&region.nodes()[top], &remainder.values) {
            top = branch;
        }
        let is_open = |&literal: &Literal| !settled[literal as usize] && !settled[literal as usize ^ 1];
        let test = match region.nodes()[top] {
            Node::If([test, ..]) if remainder.nodes.len() > SMALL_PART && cases.len() < MOST_CASES => {
                self.scales.literals(test, &here).into_iter().find(is_open)
            }
            _ => None,
        };
        let Some(test) = test else {
            cases.push(assumed);
            return Ok(());
        };
        [test, test ^ 1].into_iter().try_for_each(|side| self.divide([&assumed[..], &[side]].concat(), cases, meter))
    }
}
