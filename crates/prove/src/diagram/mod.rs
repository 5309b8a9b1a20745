//! Answers a query whose moves are fixed shifts, with decision diagrams.
//!
//! Each variable and each linear form of the region is an axis, and the axes are at first taken to be independent, so
//! that the points which may meet the goal fill a finite diagram. Each path of it then holds a point that does; or a
//! point that fails some part of the goal, which is then applied; or no point, which gives a lemma.
//!
//! Combinations of values that no point has multiply with every form and every move that is applied. So the work is
//! divided into cases, and each case applies only the moves that it needs.

mod build;
mod grid;
mod lemma;
mod order;
mod paths;
mod plan;
mod store;

use dashu_int::IBig;
use fastrand::Rng;
use itertools::Itertools;
use nimstrata_check::{Axis, Proof, Tactic};

use super::Undecided;
use super::query::{Answer, Query, narrow, smallest_first};
use super::verdict::Meter;
use build::Space;
use lemma::Content;
use plan::{Cells, Plan, Shape};
use store::{ALL, Id, NONE, Shift};

/// How many paths are tried before the diagram is searched again.
const PATHS_IN_A_ROUND: usize = 8;
const MOST_TACTICS: usize = 1 << 21;

/// The search for more points ends with this many, once it has done this much work.
const ENOUGH_WORK: u64 = 1 << 20;
const ENOUGH_POINTS: usize = 400;

/// Once a case has a point, the most rounds that are spent on clearing the way to smaller ones.
const MOST_ROUNDS_FOR_SMALLER: usize = 3;

/// Many forms over few variables are far from independent, and are better left to clause learning.
pub fn suits(query: &Query) -> bool {
    query.sizes.len() > 9 || query.region.nodes().len() > 2000 || order::forms(query.region).len() <= 12
}

pub fn answer(query: &Query, meter: &mut Meter) -> Result<Answer, Undecided> {
    let (mut space, region) = order::best_space(query, meter)?;
    let plan = Plan::new(&mut space, &query.goal, region, 0)?;
    let mut sweep =
        Sweep { space, meter, tactics: Vec::new(), points: Vec::new(), refuted: false, random: Rng::with_seed(0) };
    sweep.open(ALL, &plan)?;
    let Sweep { space, tactics, points, refuted, .. } = sweep;
    if !points.is_empty() {
        return Ok(Answer::Points(smallest_first(points, query.sizes)));
    }
    let axes =
        space.grid.lines.into_iter().map(|line| Axis { form: line.form, modulus: line.modulus as u32 }).collect();
    if refuted { Err(Undecided::FarCounterexample) } else { Ok(Answer::Empty(Proof::Diagram { axes, tactics })) }
}

/// Goes through the cases in the order in which the checker will.
struct Sweep<'a, 'b> {
    space: Space,
    meter: &'a mut Meter<'b>,
    tactics: Vec<Tactic>,
    points: Vec<Vec<u64>>,
    refuted: bool,
    random: Rng,
}

impl Sweep<'_, '_> {
    /// Deals with a case to which nothing of `plan` has been applied.
    fn open(&mut self, candidates: Id, plan: &Plan) -> Result<(), Undecided> {
        let parts = match &plan.shape {
            Shape::All(parts) if self.space.grid.has_forms() => &parts[..],
            _ => &[],
        };
        match parts {
            [common, Plan { shape: Shape::Any(choices), .. }] => {
                self.tactics.push(Tactic::Each);
                let candidates = common.narrow(&mut self.space, candidates, None, self.meter)?;
                let choices = choices.iter().filter(|_| candidates != NONE);
                self.in_turn(choices, |sweep, choice| sweep.open(candidates, choice))
            }
            [Plan { shape: Shape::Leaf { .. }, leaves }, _, _, ..] => {
                let left = self.apply_leaves(candidates, plan, &[leaves.start])?;
                self.divide(left, plan)
            }
            _ => {
                self.tactics.push(Tactic::Whole);
                let left = plan.narrow(&mut self.space, candidates, None, self.meter)?;
                self.close(left, plan)
            }
        }
    }

    /// Makes a case of each remainder that the variables outside all forms leave.
    fn divide(&mut self, left: Id, plan: &Plan) -> Result<(), Undecided> {
        if left == NONE {
            return Ok(());
        }
        let boundary = self.space.grid.first_coupled();
        self.tactics.push(Tactic::Cases(boundary));
        let cases = self.space.store.divide(left, boundary, self.meter)?;
        self.in_turn(cases, |sweep, case| sweep.close(case, plan))
    }

    fn in_turn<T>(
        &mut self,
        cases: impl IntoIterator<Item = T>,
        mut settle: impl FnMut(&mut Self, T) -> Result<(), Undecided>,
    ) -> Result<(), Undecided> {
        let mark = self.space.store.mark();
        for case in cases {
            if self.points.len() >= ENOUGH_POINTS && self.meter.spent > ENOUGH_WORK {
                break;
            }
            settle(self, case)?;
            self.space.store.release(mark);
        }
        Ok(())
    }

    fn apply_leaves(&mut self, left: Id, plan: &Plan, leaves: &[usize]) -> Result<Id, Undecided> {
        self.tactics.push(Tactic::Use(leaves.iter().map(|leaf| leaf - plan.leaves.start).collect()));
        plan.narrow(&mut self.space, left, Some(leaves), self.meter)
    }

    /// Narrows `left` until it is empty, or until its cheapest paths hold points that meet the goal.
    fn close(&mut self, mut left: Id, plan: &Plan) -> Result<(), Undecided> {
        let has_forms = self.space.grid.has_forms();
        // With no forms, every path holds a point.
        let (mut rounds_with_points, mut tied) = (usize::from(!has_forms), Vec::new());
        while left != NONE && rounds_with_points <= MOST_ROUNDS_FOR_SMALLER {
            if self.tactics.len() > MOST_TACTICS {
                return Err(Undecided::TooManyCases);
            }
            let paths = match rounds_with_points {
                0 => (0..PATHS_IN_A_ROUND).map(|_| paths::wander(&self.space, left, &mut self.random)).collect(),
                _ if has_forms => paths::cheapest(&self.space, left, 2 * PATHS_IN_A_ROUND, self.meter)?,
                _ => paths::cheapest(&self.space, left, ENOUGH_POINTS / 2, self.meter)?,
            };
            let (before, mut found) = (left, Vec::new());
            for path in paths {
                if !self.space.has_path(left, &path) {
                    continue;
                }
                match lemma::examine(&self.space, left, &path, &tied, self.meter)? {
                    Content::Point(point, cells) => found.push((point, cells)),
                    Content::Empty(lemma) => {
                        let rest = self.space.apply(left, &lemma, self.meter)?;
                        if let Tactic::Residue(level) = lemma {
                            tied.push(level);
                        }
                        self.tactics.extend((rest != left).then_some(lemma));
                        left = rest;
                    }
                }
            }
            let met = self.try_points(&mut left, plan, &found)?;
            if met && left == before && rounds_with_points > 0 {
                break;
            }
            rounds_with_points += usize::from(met || rounds_with_points > 0);
        }
        Ok(())
    }

    /// Keeps the points that meet the goal, and stops at the first that does not, to apply the part that it fails.
    fn try_points(&mut self, left: &mut Id, plan: &Plan, found: &[(Vec<IBig>, Cells)]) -> Result<bool, Undecided> {
        let mut met = false;
        for (point, cells) in found {
            let is_left = |cells: &&Cells| self.space.has_cells(*left, &Shift::default(), cells);
            if !is_left(&cells) {
                continue;
            }
            let samples = found.iter().map(|(_, cells)| cells).take(64).filter(is_left).collect_vec();
            self.meter.spend(plan.leaves.len())?;
            match plan.failure(&self.space, cells, &samples) {
                Some(failure) => {
                    *left = self.apply_leaves(*left, plan, &failure.leaves)?;
                    break;
                }
                None => {
                    self.points.extend(narrow(point));
                    (met, self.refuted) = (true, true);
                }
            }
        }
        Ok(met)
    }
}
