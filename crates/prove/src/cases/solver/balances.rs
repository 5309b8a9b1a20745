//! Weighted sums of sides that are 0 at every point. Ceilings on all their terms but one put a floor under that one.

use std::collections::VecDeque;

use nimstrata_core::formula::Linear;

use super::{ALWAYS, Literal, NEVER, Reason, Solver, proposition};
use crate::Undecided;
use crate::cases::scales::{Scales, Side};

const NO_CEILING: i32 = i32::MAX;

#[derive(Clone)]
pub struct Balances {
    /// As the certificate lists them.
    pub combinations: Vec<Linear>,
    terms: Vec<Vec<(Side, i32)>>,
    /// For each side, the balances that it is in.
    users: Vec<Vec<u32>>,
    ceilings: Vec<i32>,
    /// The ceilings that were replaced.
    trail: Vec<(Side, i32)>,
    changed: VecDeque<u32>,
    is_changed: Vec<bool>,
}

impl Balances {
    pub fn new(scales: &Scales) -> Self {
        let sides = 2 * scales.scales.len();
        Self {
            combinations: Vec::new(),
            terms: Vec::new(),
            users: vec![Vec::new(); sides],
            ceilings: (0..sides).map(|side| scales.natural_ceiling(side).unwrap_or(NO_CEILING)).collect(),
            trail: Vec::new(),
            changed: VecDeque::new(),
            is_changed: Vec::new(),
        }
    }

    #[inline]
    pub fn lower(&mut self, (side, most): (Side, i32)) {
        if most < self.ceilings[side] {
            self.trail.push((side, std::mem::replace(&mut self.ceilings[side], most)));
            let unlisted = |balance: &&u32| !std::mem::replace(&mut self.is_changed[**balance as usize], true);
            self.changed.extend(self.users[side].iter().filter(unlisted));
        }
    }

    pub fn next_changed(&mut self) -> Option<u32> {
        self.changed.pop_front().inspect(|&balance| self.is_changed[balance as usize] = false)
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        self.trail.drain(mark..).rev().for_each(|(side, most)| self.ceilings[side] = most);
        while self.next_changed().is_some() {}
    }
}

impl Solver<'_> {
    /// Adds the identity between a combination of scales and the same combination written in variables.
    pub fn balance(&mut self, combination: Linear) -> Result<(), Undecided> {
        let (mut terms, number) = (self.scales.identity(&combination)?, self.balances.terms.len() as u32);
        // Sides that seldom have a ceiling come first, so that weighing can give up early.
        terms.sort_by_key(|&(side, _)| self.scales.natural_ceiling(side).is_some());
        self.backtrack(0);
        let balances = &mut self.balances;
        terms.iter().for_each(|&(side, _)| balances.users[side].push(number));
        balances.combinations.push(combination);
        balances.terms.push(terms);
        balances.is_changed.push(true);
        balances.changed.push_back(number);
        self.propagate().into_iter().for_each(|failed| self.fail(failed));
        Ok(())
    }

    /// Makes true the floors that `balance` gives. Says whether its sum can still reach 0.
    #[inline]
    pub(super) fn weigh(&mut self, balance: u32) -> bool {
        let terms = &self.balances.terms[balance as usize];
        let (mut most, mut endless) = (0i64, None);
        self.work += 2;
        for (index, &(side, weight)) in terms.iter().enumerate() {
            match self.balances.ceilings[side] {
                NO_CEILING if endless.is_some() => return true,
                NO_CEILING => endless = Some(index),
                ceiling => most += i64::from(weight) * i64::from(ceiling),
            }
        }
        if endless.is_none() && most < 0 {
            return false;
        }
        for index in endless.map_or(0..terms.len(), |index| index..index + 1) {
            let (side, weight) = self.balances.terms[balance as usize][index];
            let own = if endless.is_some() { 0 } else { self.balances.ceilings[side] };
            let rest = most - i64::from(weight) * i64::from(own);
            if rest < i64::from(weight) * i64::from(self.balances.ceilings[side ^ 1]) {
                let floor = self.scales.at_most(side ^ 1, rest.div_euclid(weight.into()) as i32);
                if !self.holds(floor) {
                    self.assign(floor, Reason::Balance(balance));
                }
            }
        }
        true
    }

    /// Lists true literals that, by `balance`, force `forced` or else a conflict. They are as weak as they can be.
    pub(super) fn explain_balance(&self, balance: u32, forced: Option<Literal>, causes: &mut Vec<Literal>) {
        let before = forced.map_or(u32::MAX, |forced| self.place(forced));
        let denied = forced.and_then(|forced| self.scales.ceiling(forced ^ 1));
        let (terms, first) = (&self.balances.terms[balance as usize], causes.len());
        let mut slack = -1i64;
        for &(side, weight) in terms {
            let (mut cause, mut most) = (ALWAYS, self.balances.ceilings[side]);
            match denied {
                Some((own, ceiling)) if own == side => most = ceiling,
                _ => loop {
                    cause = self.scales.at_most(side, most);
                    if self.holds(cause) && self.place(cause) < before {
                        break;
                    }
                    most += 1;
                },
            }
            slack -= i64::from(weight) * i64::from(most);
            causes.push(cause);
        }
        for (cause, &(side, weight)) in causes[first..].iter_mut().zip(terms).rev() {
            while slack >= weight.into() && *cause > NEVER && self.assignments[proposition(*cause)].level > 0 {
                let Some((_, most)) = self.scales.ceiling(*cause) else { break };
                let weaker = self.scales.at_most(side, most + 1);
                if weaker == ALWAYS && self.scales.natural_ceiling(side).is_none() {
                    break;
                }
                (*cause, slack) = (weaker, slack - i64::from(weight));
            }
        }
    }
}
