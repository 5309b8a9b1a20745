//! Draws bounds from sums of sides that are 0 at every point: no term is below minus the most that the others can be.

use std::collections::VecDeque;

use nimstrata_core::formula::Linear;

use super::Rejection;
use super::gates::{FALSE, Literal};
use super::rejection::Pulse;
use super::scales::{Scales, Side};

#[derive(Clone)]
pub struct Balances<'a> {
    scales: &'a Scales,
    /// Each sum is of sides with positive weights. Weights have 16 bits and ceilings 32, so no sum passes 64.
    sums: Vec<Vec<(Side, i64)>>,
    /// For each side, the sums that it is in.
    users: Vec<Vec<usize>>,
    /// The most that each side can be, given the literals that were noticed.
    ceilings: Vec<Option<i64>>,
    /// The ceilings that were replaced.
    trail: Vec<(Side, Option<i64>)>,
    /// The sums that may force something new.
    waiting: VecDeque<usize>,
    is_waiting: Vec<bool>,
}

impl<'a> Balances<'a> {
    pub fn new(scales: &'a Scales, combinations: &[Linear], pulse: &mut Pulse) -> Result<Self, Rejection> {
        let sums = combinations
            .iter()
            .map(|combination| scales.identity(combination, pulse))
            .collect::<Result<Vec<_>, _>>()?;
        let mut users = vec![Vec::new(); scales.sides()];
        for (number, sum) in sums.iter().enumerate() {
            sum.iter().for_each(|&(side, _)| users[side].push(number));
        }
        let ceilings = (0..scales.sides()).map(|side| scales.is_never_positive(side).then_some(0)).collect();
        let (waiting, is_waiting) = ((0..sums.len()).collect(), vec![true; sums.len()]);
        Ok(Self { scales, sums, users, ceilings, trail: Vec::new(), waiting, is_waiting })
    }

    /// Takes in that `literal` is true.
    pub fn notice(&mut self, literal: Literal, pulse: &mut Pulse) -> Result<(), Rejection> {
        let Some((side, most)) = self.scales.ceiling(literal) else { return Ok(()) };
        if self.ceilings[side].is_none_or(|ceiling| most < ceiling) {
            self.trail.push((side, self.ceilings[side].replace(most)));
            let is_new = |sum: &&usize| !std::mem::replace(&mut self.is_waiting[**sum], true);
            self.waiting.extend(self.users[side].iter().filter(is_new));
        }
        Ok(pulse.tick(self.users[side].len())?)
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn forget_since(&mut self, mark: usize) {
        self.trail.drain(mark..).rev().for_each(|(side, ceiling)| self.ceilings[side] = ceiling);
        self.waiting.drain(..).for_each(|sum| self.is_waiting[sum] = false);
    }

    /// Lists the literals that the next waiting sum forces. Says whether one was waiting.
    pub fn weigh_next(&mut self, forced: &mut Vec<Literal>) -> bool {
        let Some(number) = self.waiting.pop_front() else { return false };
        self.is_waiting[number] = false;
        let (sum, mut total, mut endless) = (&self.sums[number], 0, None);
        for term @ &(side, weight) in sum {
            match self.ceilings[side] {
                Some(ceiling) => total += weight * ceiling,
                None if endless.is_some() => return true,
                None => endless = Some(term),
            }
        }
        if endless.is_none() && total < 0 {
            forced.push(FALSE);
        }
        // A term is bounded only if all the others have ceilings.
        for &(side, weight) in endless.map_or(&sum[..], std::slice::from_ref) {
            let others = total - weight * self.ceilings[side].unwrap_or(0);
            if self.ceilings[side ^ 1].is_none_or(|ceiling| others < weight * ceiling) {
                forced.push(self.scales.implied_by(side ^ 1, others.div_euclid(weight)));
            }
        }
        true
    }
}
