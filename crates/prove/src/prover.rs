//! Proves or refutes that a region is the set of P-positions of a closed family.

use std::sync::OnceLock;

use itertools::Itertools;
use nimstrata_check::{Certificate, Witness};
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::Formula;
use nimstrata_core::game::{Family, Game, HeapRules, Kind, Move, Periodic};
use rayon::prelude::*;

use super::clauses::{self, Witnesses};
use super::heaps::Heaps;
use super::query::{Answer, Classes, Goal, Query, smallest_first};
use super::vectors::{Turn, descending_weights};
use super::verdict::Meter;
use super::{Flaw, Undecided, Verdict};

/// Decides the induction step of one game and family, for any number of regions.
#[derive(Clone, Debug)]
pub struct Prover {
    game: Game,
    family: Family,
    periodic: Option<Periodic>,
    heaps: OnceLock<Heaps>,
}

/// The answer to one query, and the witnesses that its proof needs.
type Part = Result<(Answer, Vec<Witness>), Undecided>;

impl Prover {
    /// A prover for `closed`, which no move may leave.
    pub fn new(game: &Game, closed: &Family) -> Self {
        Self { game: game.clone(), family: closed.clone(), periodic: None, heaps: OnceLock::new() }
    }

    /// A prover for all heaps of a heap game. Regions have a variable for each heap below `start + period`, and the last
    /// `period` of them count whole classes.
    pub fn periodic(game: &Game, periodic: Periodic) -> Self {
        Self { periodic: Some(periodic), ..Self::new(game, &Family::new(1..periodic.start + periodic.period)) }
    }

    /// Proves `formula` for every position, or finds positions at which it breaks the induction step.
    pub fn attempt(&self, formula: &Formula, budget: &Budget) -> Verdict {
        self.decide(formula, budget).unwrap_or_else(Verdict::Undecided)
    }

    /// How `position` breaks the induction step. `None` if it does not, or if the budget ends first.
    pub fn explain(&self, formula: &Formula, position: &[u64], budget: &Budget) -> Option<Flaw> {
        let meter = &mut Meter::new(budget);
        if let Kind::Heap(rules) = &self.game.kind {
            return self.heaps(rules, meter).ok()?.explain(formula, position);
        }
        let place = self.game.token_places().map(|_| position[0] as usize);
        self.turn(&self.game.moves(&self.family), place, formula).explain(position, meter).ok()?
    }

    fn heaps(&self, rules: &HeapRules, meter: &mut Meter) -> Result<&Heaps, Undecided> {
        if let Some(heaps) = self.heaps.get() {
            return Ok(heaps);
        }
        let heaps = Heaps::new(rules, self.game.convention, &self.family, self.periodic, meter)?;
        Ok(self.heaps.get_or_init(|| heaps))
    }

    fn turn<'a>(&self, moves: &'a [Move], place: Option<usize>, region: &'a Formula) -> Turn<'a> {
        Turn { moves, convention: self.game.convention, place, region }
    }

    fn decide(&self, formula: &Formula, budget: &Budget) -> Result<Verdict, Undecided> {
        let meter = &mut Meter::new(budget);
        meter.pay()?;
        let sizes = sizes(&self.game, &self.family);
        let mut weights = Vec::new();
        let parts = if let Kind::Heap(rules) = &self.game.kind {
            heap_parts(self.heaps(rules, meter)?, &Classes::of(formula, &sizes), budget)
        } else if self.periodic.is_some() || self.game.closure(&self.family) != self.family {
            return Err(Undecided::OutsideFamily);
        } else {
            let moves = self.game.moves(&self.family);
            let places = self.game.token_places().map_or(vec![None], |vertices| (0..vertices).map(Some).collect());
            if self.game.token_places().is_none() {
                weights = descending_weights(&moves, sizes.len(), meter)?;
            }
            let sides = places.into_iter().cartesian_product([true, false]).collect_vec();
            let part = |(place, is_p)| vector_part(&self.turn(&moves, place, formula), is_p, &sizes, budget);
            sides.into_par_iter().map(part).collect()
        };

        let (mut proofs, mut witnesses, mut points, mut undecided) = (Vec::new(), Vec::new(), Vec::new(), None);
        for part in parts {
            match part {
                Ok((Answer::Empty(proof), needed)) => {
                    proofs.push(proof);
                    witnesses.extend(needed);
                }
                Ok((Answer::Points(found), _)) => points.extend(found),
                // Which of the other parts finished first is a matter of chance, so their answers are not used.
                Err(stopped @ Undecided::Stopped(_)) => return Err(stopped),
                Err(reason) => undecided = undecided.or(Some(reason)),
            }
        }
        if !points.is_empty() {
            return Ok(Verdict::Refuted(smallest_first(points, &sizes)));
        }
        let (family, periodic, formula) = (self.family.clone(), self.periodic, formula.clone());
        undecided.map_or(
            Ok(Verdict::Proved(Certificate {
                family,
                periodic,
                formula,
                weights,
                ranking: Vec::new(),
                quotients: Vec::new(),
                witnesses,
                proofs,
            })),
            Err,
        )
    }
}

/// What one more of each variable adds to the size of a position.
pub fn sizes(game: &Game, family: &Family) -> Vec<u64> {
    let size = |&member: &u32| if matches!(game.kind, Kind::Heap(_)) { member.into() } else { 1 };
    game.token_places().map(|_| 0).into_iter().chain(family.members().iter().map(size)).collect()
}

fn heap_parts(heaps: &Heaps, classes: &Classes, budget: &Budget) -> Vec<Part> {
    let part = |goal| {
        let meter = &mut Meter::new(budget);
        let answer = match classes.query(goal).answer(meter)? {
            Answer::Points(totals) => confirmed(heaps.positions(classes, &totals, meter)?)?,
            empty => empty,
        };
        Ok((answer, Vec::new()))
    };
    heaps.goals(classes).into_par_iter().map(part).collect()
}

fn vector_part(turn: &Turn, is_p: bool, sizes: &[u64], budget: &Budget) -> Part {
    let meter = &mut Meter::new(budget);
    let goal = if is_p { turn.wrongly_p(sizes.len()) } else { Goal::All(turn.wrongly_n()) };
    let query = Query { region: turn.region, sizes, amounts: if is_p { turn.most_amounts() } else { 0 }, goal };
    let mut witnesses = Witnesses { turn, found: Vec::new() };
    let answer = match turn.most_amounts() {
        0 if turn.place.is_none() => query.answer(meter)?,
        _ => clauses::answer(&query, (!is_p).then_some(&mut witnesses), meter)?,
    };
    let Answer::Points(points) = answer else { return Ok((answer, witnesses.found)) };
    let mut positions = Vec::new();
    for mut position in points {
        if let Some(vertex) = turn.place {
            position[0] = vertex as u64;
        }
        if turn.explain(&position, meter)?.is_some() {
            positions.push(position);
        }
    }
    Ok((confirmed(positions)?, Vec::new()))
}

/// The positions that passed their recheck. Only one whose option overflows can fail it.
fn confirmed(positions: Vec<Vec<u64>>) -> Result<Answer, Undecided> {
    if positions.is_empty() { Err(Undecided::FarCounterexample) } else { Ok(Answer::Points(positions)) }
}
