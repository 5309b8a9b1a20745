//! The induction step of a game on a fixed number of variables.

pub mod implicant;
pub mod moves;
pub mod projection;
pub mod symmetries;
pub mod witnesses;

use dashu_int::IBig;
use itertools::Itertools;
use nimstrata_check::obligation::{Condition, Obligation};
use nimstrata_check::vector_step::Turn;
use nimstrata_check::{Certificate, Poller, Witness};
use nimstrata_core::budget::Budget;
use nimstrata_core::game::{Convention, VectorRules};
use rayon::prelude::*;

use crate::query::{Answer, Query, narrow};
use crate::verdict::{Flaw, Undecided, unless_stopped};
use crate::{clauses, method};
use moves::{Aim, Example};
use witnesses::Cover;

/// What is known of one obligation before the witnesses of all are.
enum Part {
    Answered(Answer),
    Covered(Aim, Box<Cover>),
}

/// Adds witnesses to `certificate`, and answers each obligation of the step.
pub fn answers(
    rules: &VectorRules,
    convention: Convention,
    certificate: &mut Certificate,
    budget: &Budget,
) -> Result<Vec<Result<Answer, Undecided>>, Undecided> {
    let Certificate { formula, quotients, witnesses, symmetries, .. } = certificate;
    let sizes = (0..rules.variables).map(|entry| u64::from(entry > 0 || rules.places.is_none())).collect_vec();
    let sides = Turn::least(rules, convention, formula, symmetries)
        .flat_map(|turn| [(turn, true), (turn, false)])
        .collect_vec();
    let first = |(turn, is_p): &(Turn, bool)| unless_stopped(part(turn, *is_p, &sizes, &mut Poller::searching(budget)));
    let parts: Vec<_> = sides.par_iter().map(first).collect::<Result<_, _>>()?;
    for part in &parts {
        let Ok(Part::Covered(_, cover)) = part else { continue };
        for (rule, amounts) in cover.moves.iter().filter(|(_, amounts)| !amounts.values.is_empty()) {
            witnesses.push(Witness { rule: *rule, amounts: amounts.listed_in(quotients) });
        }
    }
    let finish = |(turn, _): &(Turn, bool), part: Result<Part, Undecided>| {
        let poller = &mut Poller::searching(budget);
        let mut answer = match part? {
            Part::Answered(answer) => answer,
            Part::Covered(Aim::Winning, cover) => {
                budget.check()?;
                Answer::Empty(cover.draft.finish(&turn.wrongly_n(quotients, witnesses)?, quotients, poller)?)
            }
            Part::Covered(Aim::Legal, _) => {
                let obligation = &turn.wrongly_p(quotients, witnesses)?;
                clauses::answer_with(Query { obligation, sizes: &sizes }, quotients, poller)?
            }
        };
        if let (Answer::Points(points), Some(place)) = (&mut answer, turn.place) {
            points.iter_mut().for_each(|point| point[0] = place as u64);
        }
        Ok(answer)
    };
    sides.par_iter().zip(parts).map(|(side, part)| unless_stopped(finish(side, part))).collect()
}

/// Looks for a position of `turn` that is wrongly called P, or N.
fn part(turn: &Turn, is_p: bool, sizes: &[u64], poller: &mut Poller) -> Result<Part, Undecided> {
    poller.budget.spend(1)?;
    let mut obligation = if is_p { turn.wrongly_p(&[], &[])? } else { turn.wrongly_n(&[], &[])? };
    let is_fixed = turn.rules.moves.iter().all(|rule| rule.parameters == 0);
    if is_fixed || is_p && !turn.is_stuck_by_witnesses() {
        return method::answer(Query { obligation: &obligation, sizes }, poller).map(Part::Answered);
    }
    if is_p {
        // Under misère play each position of the region needs a move.
        let condition = Condition::All([turn.given(), vec![Condition::Region(turn.here().into(), true)]].concat());
        obligation = Obligation { condition, variables: sizes.len(), ..obligation };
    }
    let aim = if is_p { Aim::Legal } else { Aim::Winning };
    Ok(match witnesses::cover(turn, aim, &obligation, sizes, poller)? {
        Ok(cover) => Part::Covered(aim, Box::new(cover)),
        Err(points) => Part::Answered(Answer::Points(points)),
    })
}

/// How `position`, which belongs to `turn`, breaks the step.
pub fn explain(turn: &Turn, position: &[u64], poller: &mut Poller) -> Result<Option<Flaw>, Undecided> {
    if turn.rules.domain.as_ref().is_some_and(|domain| !domain.holds(position)) {
        return Ok(None);
    }
    let (is_p, position) = (turn.region.holds(position), position.iter().map(|&entry| IBig::from(entry)).collect_vec());
    if Example::find(turn, Aim::Legal, &position, poller)?.is_none() {
        return Ok((is_p != turn.convention.terminal().is_p()).then_some(Flaw::Terminal));
    }
    Ok(match Example::find(turn, Aim::Winning, &position, poller)? {
        Some(example) if is_p => {
            Some(Flaw::MoveToP(narrow(&example.option(turn)).ok_or(Undecided::FarCounterexample)?))
        }
        None if !is_p => Some(Flaw::NoMoveToP),
        _ => None,
    })
}
