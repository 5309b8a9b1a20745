//! The obligations of a game on a fixed number of variables: the induction step, and strategies.
//!
//! That some move exists is said with new variables for its parameters. That none exists is weakened to the failure
//! of a few witnesses, which is sound whatever they are.

use nimstrata_core::formula::{Formula, Linear};
use nimstrata_core::game::{Convention, Rule, VectorRules};

use super::obligation::Condition::{self, All, Any, Holds, NonNegative, Region};
use super::obligation::{Image, Obligation};
use super::symmetry::{may_be_least, order};
use super::{Choice, Quotient, Rejection, SymmetryProof, Witness};

/// The condition of a strategy nests once for each choice.
const MOST_CHOICES: usize = 512;

/// A move with expressions for its parameters.
pub struct Play<'a> {
    pub(crate) rule: &'a Rule,
    /// Values for the parameters, and for the entries of the position that it is played from, if that is another.
    amounts: Image,
}

impl<'a> Play<'a> {
    pub fn new(rules: &VectorRules, rule: &'a Rule, amounts: impl IntoIterator<Item = Linear>) -> Self {
        Self { rule, amounts: (rules.variables..).zip(amounts).collect() }
    }

    /// The move with the variables from `first` on as its parameters.
    pub fn open(rules: &VectorRules, rule: &'a Rule, first: usize) -> Self {
        Self::new(rules, rule, (first..first + rule.parameters).map(Linear::variable))
    }

    pub(crate) fn of(rules: &'a VectorRules, index: usize, amounts: &[Linear]) -> Result<Self, Rejection> {
        let rule = rules.moves.get(index).filter(|rule| rule.parameters == amounts.len());
        Ok(Self::new(rules, rule.ok_or(Rejection::BadWitness)?, amounts.iter().cloned()))
    }

    /// The same move and amounts, played from `position`.
    pub(crate) fn at(mut self, position: &Image) -> Self {
        self.amounts.extend(position.clone());
        self
    }

    /// Where the move leads, with every one of so many `variables`.
    pub(crate) fn option(&self, variables: usize) -> Image {
        let before = (0..variables).map(|entry| (entry, Linear::variable(entry).substitute(&self.amounts)));
        before.chain(self.image()).collect()
    }

    /// The entries that the move changes.
    pub fn image(&self) -> Image {
        self.rule.updates.iter().map(|(&entry, value)| (entry, value.substitute(&self.amounts))).collect()
    }

    /// The conditions that make the move legal if they all hold, or else their negations.
    pub fn legality(&self, holds: bool) -> Vec<Condition> {
        let bounds = self.rule.bounds.iter().map(|bound| signed(bound.substitute(&self.amounts), holds));
        bounds.chain(self.rule.condition.clone().map(|rest| Holds(rest, self.amounts.clone(), holds))).collect()
    }

    /// The move is legal and leads into the region.
    pub fn wins(&self) -> Condition {
        All([self.legality(true), vec![Region(self.image().into(), true)]].concat())
    }

    /// The negation of [`Self::wins`].
    pub fn fails(&self) -> Condition {
        Any([self.legality(false), vec![Region(self.image().into(), false)]].concat())
    }
}

/// The positions with the token at one place, or all positions of a game with no token.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub rules: &'a VectorRules,
    pub convention: Convention,
    pub region: &'a Formula,
    pub place: Option<usize>,
    /// Positions that these plainly lower are left out.
    pub symmetries: &'a [SymmetryProof],
}

impl<'a> Turn<'a> {
    /// Turns that hold every position between them.
    pub fn all(rules: &'a VectorRules, convention: Convention, region: &'a Formula) -> impl Iterator<Item = Self> {
        (0..rules.places.unwrap_or(1)).map(move |at| Self {
            rules,
            convention,
            region,
            place: rules.places.and(Some(at)),
            symmetries: &[],
        })
    }

    /// Turns that hold the least position of each orbit. Each symmetry must fit the rules.
    pub fn least(
        rules: &'a VectorRules,
        convention: Convention,
        region: &'a Formula,
        symmetries: &'a [SymmetryProof],
    ) -> impl Iterator<Item = Self> {
        let turns = Self::all(rules, convention, region).filter(|turn| may_be_least(symmetries, turn.place));
        turns.map(move |turn| Self { symmetries, ..turn })
    }

    /// What is known of every position of the turn: that it is in the domain, and how some of its entries compare.
    pub fn given(&self) -> Vec<Condition> {
        in_domain(self.rules).into_iter().chain(order(self.symmetries, self.place)).collect()
    }

    /// The rules that apply, each with its index.
    pub fn moves(&self) -> impl Iterator<Item = (usize, &'a Rule)> {
        self.rules.moves.iter().enumerate().filter(|(_, rule)| rule.place == self.place)
    }

    /// A position of the region has a move into it or, under misère play, no move.
    pub fn wrongly_p(&self, quotients: &[Quotient], witnesses: &[Witness]) -> Result<Obligation, Rejection> {
        let quotients = if self.is_stuck_by_witnesses() { quotients } else { &[] };
        let first = self.rules.variables + quotients.len();
        let mut reasons: Vec<_> = self.moves().map(|(_, rule)| Play::open(self.rules, rule, first).wins()).collect();
        if self.convention == Convention::Misere {
            let blocked = |(_, rule): (usize, &Rule)| match &rule.playable {
                Some(needs) => Some(Any(needs.iter().map(|need| signed(need.clone(), false)).collect())),
                None => (rule.parameters == 0).then(|| Any(Play::new(self.rules, rule, []).legality(false))),
            };
            let mut stuck: Vec<_> = self.moves().filter_map(blocked).collect();
            let unknown = self.witnessed(witnesses)?.into_iter().filter(|play| play.rule.playable.is_none());
            stuck.extend(unknown.map(|play| Any(play.legality(false))));
            reasons.push(All(stuck));
        }
        self.obligation(quotients, true, vec![Region(self.here().into(), true), Any(reasons)])
    }

    /// A position outside the region has, under misère play, a move, but no fixed move or witness leads into it.
    pub fn wrongly_n(&self, quotients: &[Quotient], witnesses: &[Witness]) -> Result<Obligation, Rejection> {
        let fixed = self.moves().filter(|(_, rule)| rule.parameters == 0);
        let mut parts = vec![Region(self.here().into(), false)];
        parts.extend(fixed.map(|(_, rule)| Play::new(self.rules, rule, []).fails()));
        parts.extend(self.has_a_move(quotients));
        parts.extend(self.witnessed(witnesses)?.iter().map(Play::fails));
        self.obligation(quotients, self.is_stuck_by_witnesses(), parts)
    }

    /// A position outside the region has a move, but the first choice that applies does not win, or none applies.
    pub fn misplayed(&self, quotients: &[Quotient], choices: &[Choice]) -> Result<Obligation, Rejection> {
        if choices.len() > MOST_CHOICES {
            return Err(Rejection::TooLarge);
        }
        let mut goes_wrong = All(Vec::new());
        for Choice { when, rule, amounts } in choices.iter().rev() {
            // Unlike a witness, a choice is part of the statement, so it may depend on nothing but the position.
            let known = self.rules.variables + quotients.len();
            if !(when.is_over(self.rules.variables) && amounts.iter().all(|amount| amount.is_over(known))) {
                return Err(Rejection::UnknownVariable);
            }
            let play = Play::of(self.rules, *rule, amounts)?;
            if play.rule.place == self.place {
                let applies = |holds| Holds(when.clone(), self.here(), holds);
                goes_wrong = Any(vec![All(vec![applies(true), play.fails()]), All(vec![applies(false), goes_wrong])]);
            }
        }
        let parts = [Some(Region(self.here().into(), false)), self.has_a_move(quotients), Some(goes_wrong)];
        self.obligation(quotients, self.is_stuck_by_witnesses(), parts.into_iter().flatten().collect())
    }

    /// Whether it matters, and takes witnesses or parameters to say, if a position has a move.
    pub fn is_stuck_by_witnesses(&self) -> bool {
        self.convention == Convention::Misere
            && self.moves().any(|(_, rule)| rule.parameters > 0 && rule.playable.is_none())
    }

    /// The token's place, as an image.
    pub fn here(&self) -> Image {
        self.place.map(|place| (0, Linear::number(place))).into_iter().collect()
    }

    /// Under normal play a position outside the region must have a move, so there is nothing to assume.
    fn has_a_move(&self, quotients: &[Quotient]) -> Option<Condition> {
        let possible = |(_, rule): (usize, &Rule)| match &rule.playable {
            Some(needs) => All(needs.iter().cloned().map(NonNegative).collect()),
            None => All(Play::open(self.rules, rule, self.rules.variables + quotients.len()).legality(true)),
        };
        (self.convention == Convention::Misere).then(|| Any(self.moves().map(possible).collect()))
    }

    pub(crate) fn witnessed(&self, witnesses: &[Witness]) -> Result<Vec<Play<'a>>, Rejection> {
        let plays = witnesses.iter().map(|witness| Play::of(self.rules, witness.rule, &witness.amounts));
        plays.filter(|play| !play.as_ref().is_ok_and(|play| play.rule.place != self.place)).collect()
    }

    /// The position is one of this turn, the quotients have their values, and all `parts` hold.
    pub(crate) fn obligation(
        &self,
        quotients: &[Quotient],
        has_parameters: bool,
        parts: Vec<Condition>,
    ) -> Result<Obligation, Rejection> {
        let (naturals, mut all) = (self.rules.variables, self.given());
        for (variable, quotient) in (naturals..).zip(quotients) {
            let remainder = quotient.remainder(variable)?.substitute(&self.here());
            all.extend([remainder.clone(), remainder.times(-1).plus(quotient.divisor - 1)].map(NonNegative));
        }
        all.extend(parts);
        let variables = naturals + quotients.len() + if has_parameters { most_parameters(self.rules) } else { 0 };
        Ok(Obligation { naturals, variables, region: self.region.clone(), condition: All(all) })
    }
}

pub(crate) fn in_domain(rules: &VectorRules) -> Vec<Condition> {
    rules.domain.iter().map(|domain| Holds(domain.clone(), Image::new(), true)).collect()
}

pub(crate) fn most_parameters(rules: &VectorRules) -> usize {
    rules.moves.iter().map(|rule| rule.parameters).max().unwrap_or(0)
}

fn signed(inequality: Linear, holds: bool) -> Condition {
    NonNegative(if holds { inequality } else { inequality.negation() })
}
