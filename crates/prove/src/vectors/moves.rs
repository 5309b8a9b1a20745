//! Finds a legal or a winning move at one position, and makes it general.

use dashu_int::IBig;
use itertools::Itertools;
use nimstrata_check::Poller;
use nimstrata_check::obligation::Condition::{self, All, Any, Holds, NonNegative, Region};
use nimstrata_check::obligation::{Image, Obligation};
use nimstrata_check::vector_step::{Play, Turn};
use nimstrata_core::formula::{Formula, Linear};

use super::implicant::{Conjunction, holds};
use super::projection::Amounts;
use crate::clauses::Solver;
use crate::verdict::Undecided;

/// What is asked of a move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Legal,
    Winning,
}

impl Aim {
    pub fn is_met(self, play: &Play) -> Condition {
        if self == Self::Winning { play.wins() } else { All(play.legality(true)) }
    }

    pub fn is_missed(self, play: &Play) -> Condition {
        if self == Self::Winning { play.fails() } else { Any(play.legality(false)) }
    }
}

/// A move at one position.
pub struct Example {
    pub rule: usize,
    /// The position, and then the amounts.
    pub point: Vec<IBig>,
}

impl Example {
    /// A move at `position` that meets `aim`, by the first rule that has one.
    pub fn find(turn: &Turn, aim: Aim, position: &[IBig], poller: &mut Poller) -> Result<Option<Self>, Undecided> {
        turn.moves().find_map(|(rule, _)| Self::by_rule(turn, aim, rule, position, poller).transpose()).transpose()
    }

    pub fn by_rule(
        turn: &Turn,
        aim: Aim,
        rule: usize,
        position: &[IBig],
        poller: &mut Poller,
    ) -> Result<Option<Self>, Undecided> {
        let (definition, first) = (&turn.rules.moves[rule], position.len());
        poller.tick(16 * first)?;
        if definition.playable.iter().flatten().any(|need| need.value(position) < IBig::ZERO) {
            return Ok(None);
        }
        let wanted = aim.is_met(&Play::open(turn.rules, definition, first));
        let variables = definition.parameters;
        if variables == 0 {
            return Ok(holds(&wanted, turn.region, position).then(|| Self { rule, point: position.to_vec() }));
        }
        // The solver sees only the amounts, which it numbers from 0.
        let values = position.iter().cloned().map(Linear::number).chain((0..variables).map(Linear::variable));
        let region = if aim == Aim::Winning { turn.region.clone() } else { Formula::constant(false) };
        let obligation =
            Obligation { naturals: variables, variables, region, condition: at(&wanted, &(0..).zip(values).collect()) };
        let amounts = Solver::new(&obligation, &[], poller)?.point(&[], poller)?;
        Ok(amounts.map(|amounts| Self { rule, point: [position, &amounts[..variables]].concat() }))
    }

    /// Where the move leads.
    pub fn option(&self, turn: &Turn) -> Vec<IBig> {
        let entry = |entry| Linear::variable(entry).substitute(&turn.rules.moves[self.rule].updates).value(&self.point);
        (0..turn.rules.variables).map(entry).collect_vec()
    }

    /// Amounts that meet `aim` at this position, and at others like it.
    pub fn generalised(&self, turn: &Turn, aim: Aim, large_modulus: u64) -> Result<Amounts, Undecided> {
        let (mut facts, variables) = (Conjunction::default(), turn.rules.variables);
        facts.imply(
            &aim.is_met(&Play::open(turn.rules, &turn.rules.moves[self.rule], variables)),
            turn.region,
            &self.point,
        );
        Amounts::new(facts, self.point.clone(), variables, large_modulus)
    }
}

/// `condition`, read where the variables have `values`.
fn at(condition: &Condition, values: &Image) -> Condition {
    let then = |image: &Image| -> Image {
        let changed = image.iter().map(|(&variable, value)| (variable, value.substitute(values)));
        values.clone().into_iter().chain(changed).collect()
    };
    match condition {
        Region(image, value) => Region(then(image).into(), *value),
        Holds(formula, image, value) => Holds(formula.clone(), then(image), *value),
        NonNegative(inequality) => NonNegative(inequality.substitute(values)),
        All(parts) => All(parts.iter().map(|part| at(part, values)).collect()),
        Any(parts) => Any(parts.iter().map(|part| at(part, values)).collect()),
    }
}
