//! Answers a query whose moves are fixed shifts, with decision diagrams.
//!
//! Each variable and each linear form of the region is an axis, and the axes are at first taken to be independent, so
//! that the points which may meet the goal fill a finite diagram. Each path of it then holds a point that does; or a
//! point that fails some part of the goal, which is then applied; or no point, which gives a lemma.
//!
//! Combinations of values that no point has multiply with every form and every move that is applied. So the work is
//! divided into cases, and each case applies only the moves that it needs.

mod lemma;
mod order;
mod paths;
mod plan;
mod space;

use dashu_int::IBig;
use fastrand::Rng;
use itertools::Itertools;
use nimstrata_check::axes::{Axes, Level};
use nimstrata_check::diagram::Diagram;
use nimstrata_check::obligation::Obligation;
use nimstrata_check::sets::{EMPTY, FULL, Set};
use nimstrata_check::{Poller, Proof, Tactic, tactics};

use crate::query::{Answer, Query, coupled, narrow, smallest_first};
use crate::verdict::Undecided;
use lemma::Content;
use plan::{Cells, Plan, Shape};
use space::Space;

/// How many paths are tried before the diagram is searched again.
const PATHS_IN_A_ROUND: usize = 8;
const MOST_TACTICS: usize = 1 << 21;

/// The search for more points ends with this many, once it has done this much work.
const ENOUGH_WORK: u64 = 1 << 20;
const ENOUGH_POINTS: usize = 400;

/// Once a case has a point, the most rounds that are spent on clearing the way to smaller ones.
const MOST_ROUNDS_FOR_SMALLER: usize = 3;

/// Many forms over few variables are far from independent, and are better left to clause learning.
pub fn suits(Query { obligation, sizes }: Query) -> bool {
    sizes.len() > 9 || obligation.region.nodes().len() > 2000 || order::forms(&obligation.region).len() <= 12
}

/// What a proof about `obligation`'s region must be if it has no forms, since it then needs no search.
pub fn outright(obligation: &Obligation, poller: &mut Poller) -> Result<Option<Proof>, Undecided> {
    let axes = order::forms(&obligation.region).is_empty().then(|| order::best_axes(obligation, poller));
    Ok(axes.transpose()?.map(|axes| Proof::Diagram { axes, tactics: vec![Tactic::Whole] }))
}

/// Whether `proof` is of that kind. It then fits every true obligation about the same region.
pub fn is_outright(proof: &Proof) -> bool {
    let Proof::Diagram { axes, tactics } = proof else { return false };
    tactics[..] == [Tactic::Whole] && axes.iter().all(|axis| axis.form.as_variable().is_some())
}

pub fn answer(Query { obligation, sizes }: Query, poller: &mut Poller) -> Result<Answer, Undecided> {
    let axes = order::best_axes(obligation, poller)?;
    let grid = Axes::new(obligation, &axes, poller)?;
    // The variables pay for most of what a form needs.
    let cost = |level: &Level| {
        let cheapest = level.form.terms().map(|(variable, _)| sizes[variable]).min().unwrap_or(0);
        u128::from(cheapest) * if level.is_variable() { 4 } else { 1 }
    };
    let diagram = Diagram::new(&grid, &obligation.region, Poller::searching(poller.budget))?;
    let costs = grid.levels.iter().map(cost).collect();
    let mut space = Space { diagram, levels: &grid.levels, costs, variables: sizes.len() };
    let plan = Plan::new(&mut space, &obligation.condition, 0)?;
    let mut sweep =
        Sweep { space, poller, tactics: Vec::new(), points: Vec::new(), refuted: false, random: Rng::with_seed(0) };
    sweep.open(FULL, &plan)?;
    let Sweep { tactics, points, refuted, .. } = sweep;
    if !points.is_empty() {
        return Ok(Answer::Points(smallest_first(points, sizes)));
    }
    if refuted { Err(Undecided::FarCounterexample) } else { Ok(Answer::Empty(Proof::Diagram { axes, tactics })) }
}

/// Goes through the cases in the order in which the checker will.
struct Sweep<'a, 'b> {
    space: Space<'a>,
    poller: &'a mut Poller<'b>,
    tactics: Vec<Tactic>,
    points: Vec<Vec<u64>>,
    refuted: bool,
    random: Rng,
}

impl Sweep<'_, '_> {
    /// Deals with a case to which nothing of `plan` has been applied.
    fn open(&mut self, candidates: Set, plan: &Plan) -> Result<(), Undecided> {
        let parts = match &plan.shape {
            Shape::All(parts) if self.space.diagram.axes.has_forms() => &parts[..],
            _ => &[],
        };
        match parts {
            [common, Plan { shape: Shape::Any(choices), .. }] => {
                self.tactics.push(Tactic::Each);
                let candidates = self.space.diagram.satisfying(candidates, common.condition)?;
                let choices = choices.iter().filter(|_| candidates != EMPTY);
                self.in_turn(choices, |sweep, choice| sweep.open(candidates, choice))
            }
            [Plan { shape: Shape::Leaf { .. }, leaves, .. }, _, _, ..] => {
                let left = self.apply_leaves(candidates, plan, &[leaves.start])?;
                self.divide(left, plan)
            }
            _ => {
                self.tactics.push(Tactic::Whole);
                let left = self.space.diagram.satisfying(candidates, plan.condition)?;
                self.close(left, plan)
            }
        }
    }

    /// Makes a case of each remainder that the variables outside all forms leave.
    fn divide(&mut self, left: Set, plan: &Plan) -> Result<(), Undecided> {
        if left == EMPTY {
            return Ok(());
        }
        let boundary = self.space.variables - coupled(self.space.levels.iter().map(|level| &level.form)).len();
        self.tactics.push(Tactic::Cases(boundary));
        let cases = tactics::parts(&mut self.space.diagram.sets, left, boundary)?;
        self.in_turn(cases, |sweep, case| sweep.close(case, plan))
    }

    fn in_turn<T>(
        &mut self,
        cases: impl IntoIterator<Item = T>,
        mut settle: impl FnMut(&mut Self, T) -> Result<(), Undecided>,
    ) -> Result<(), Undecided> {
        let mark = self.space.diagram.sets.mark();
        for case in cases {
            let spent = self.poller.spent + self.space.diagram.sets.poller.spent;
            if self.points.len() >= ENOUGH_POINTS && spent > ENOUGH_WORK {
                break;
            }
            settle(self, case)?;
            self.space.diagram.sets.forget_since(mark);
        }
        Ok(())
    }

    fn apply_leaves(&mut self, left: Set, plan: &Plan, leaves: &[usize]) -> Result<Set, Undecided> {
        let tactic = Tactic::Use(leaves.iter().map(|leaf| leaf - plan.leaves.start).collect());
        let left = tactics::narrow(&mut self.space.diagram, left, plan.condition, &tactic)?;
        self.tactics.push(tactic);
        Ok(left)
    }

    /// Narrows `left` until it is empty, or until its cheapest paths hold points that meet the goal.
    fn close(&mut self, mut left: Set, plan: &Plan) -> Result<(), Undecided> {
        let has_forms = self.space.diagram.axes.has_forms();
        // With no forms, every path holds a point.
        let (mut rounds_with_points, mut tied) = (usize::from(!has_forms), Vec::new());
        while left != EMPTY && rounds_with_points <= MOST_ROUNDS_FOR_SMALLER {
            if self.tactics.len() > MOST_TACTICS {
                return Err(Undecided::TooManyCases);
            }
            let paths = match rounds_with_points {
                0 => (0..PATHS_IN_A_ROUND).map(|_| paths::wander(&self.space, left, &mut self.random)).collect(),
                _ if has_forms => paths::cheapest(&self.space, left, 2 * PATHS_IN_A_ROUND, self.poller)?,
                _ => paths::cheapest(&self.space, left, ENOUGH_POINTS / 2, self.poller)?,
            };
            let (before, mut found) = (left, Vec::new());
            for path in paths {
                if !self.space.has_path(left, &path) {
                    continue;
                }
                match lemma::examine(&self.space, left, &path, &tied, self.poller)? {
                    Content::Point(point, cells) => found.push((point, cells)),
                    Content::Empty(lemma) => {
                        let rest = tactics::narrow(&mut self.space.diagram, left, plan.condition, &lemma)?;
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
    fn try_points(&mut self, left: &mut Set, plan: &Plan, found: &[(Vec<IBig>, Cells)]) -> Result<bool, Undecided> {
        let mut met = false;
        for (point, cells) in found {
            let is_left = |cells: &&Cells| self.space.contains(*left, |level| cells[level]);
            if !is_left(&cells) {
                continue;
            }
            let samples = found.iter().map(|(_, cells)| cells).take(64).filter(is_left).collect_vec();
            self.poller.tick(8 * plan.leaves.len())?;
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
