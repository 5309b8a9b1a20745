//! Draws bounds from sums of sides that are 0 at every point: no term is below minus the most that the others can be.

use std::collections::VecDeque;

use nimstrata_core::formula::Linear;

use super::Rejection;
use super::gates::{FALSE, Literal};
use super::rejection::Poller;
use super::tracked_forms::{Side, TrackedForms};

#[derive(Clone)]
pub struct Identities<'a> {
    pub scales: &'a TrackedForms,
    /// Each sum is of sides with positive weights. Weights have 16 bits and ceilings 32, so no sum passes 64.
    pub sums: Vec<Vec<(Side, i64)>>,
    /// For each side, the sums that it is in.
    users: Vec<Vec<usize>>,
    /// The most that each side can be, given the literals that were noticed.
    pub ceilings: Vec<Option<i64>>,
    /// The ceilings that were replaced.
    trail: Vec<(Side, Option<i64>)>,
    /// The sums that may force something new.
    waiting: VecDeque<usize>,
    is_waiting: Vec<bool>,
}

impl<'a> Identities<'a> {
    pub fn new(scales: &'a TrackedForms) -> Self {
        let ceilings = (0..scales.sides()).map(|side| scales.is_never_positive(side).then_some(0)).collect();
        let (sums, trail, waiting, is_waiting) = Default::default();
        Self { scales, sums, users: vec![Vec::new(); scales.sides()], ceilings, trail, waiting, is_waiting }
    }

    /// Adds the sum that `combination` of scales gives.
    pub fn add(&mut self, combination: &Linear, poller: &mut Poller) -> Result<(), Rejection> {
        let mut sum = self.scales.identity(combination, poller)?;
        // Sides that seldom have a ceiling come first, so that weighing can give up early.
        sum.sort_by_key(|&(side, _)| self.scales.is_never_positive(side));
        sum.iter().for_each(|&(side, _)| self.users[side].push(self.sums.len()));
        self.waiting.push_back(self.sums.len());
        self.is_waiting.push(true);
        self.sums.push(sum);
        Ok(())
    }

    /// Takes in that `literal` is true. Returns the steps that this may have taken.
    #[inline]
    pub fn notice(&mut self, literal: Literal) -> usize {
        let Some((side, most)) = self.scales.ceiling(literal) else { return 0 };
        if self.ceilings[side].is_none_or(|ceiling| most < ceiling) {
            self.trail.push((side, self.ceilings[side].replace(most)));
            let is_new = |sum: &&usize| !std::mem::replace(&mut self.is_waiting[**sum], true);
            self.waiting.extend(self.users[side].iter().filter(is_new));
        }
        self.users[side].len()
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn forget_since(&mut self, mark: usize) {
        self.trail.drain(mark..).rev().for_each(|(side, ceiling)| self.ceilings[side] = ceiling);
        self.waiting.drain(..).for_each(|sum| self.is_waiting[sum] = false);
    }

    /// Lists the literals that the next waiting sum forces. Returns its number, if one was waiting.
    #[inline]
    pub fn weigh_next(&mut self, forced: &mut Vec<Literal>) -> Option<usize> {
        let number = self.waiting.pop_front()?;
        self.is_waiting[number] = false;
        let (sum, mut total, mut endless) = (&self.sums[number], 0, None);
        for term @ &(side, weight) in sum {
            match self.ceilings[side] {
                Some(ceiling) => total += weight * ceiling,
                None if endless.is_some() => return Some(number),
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
        Some(number)
    }
}
