//! Nested loops over the legal parameters of a case.
//!
//! Fourier-Motzkin elimination bounds each parameter by the position and the parameters before it, so that no guard
//! is evaluated for any one choice.

use std::collections::BTreeMap;

use dashu_int::IBig;
use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::Linear;

use super::{Case, RuleError, overflow};
use crate::TableError;

/// With these limits, sums of some thousands of products stay within 128 bits.
const LARGEST_COEFFICIENT: u64 = 1 << 40;
const LARGEST_CONSTANT: u128 = 1 << 110;
const LARGEST_AMOUNT: u128 = 1 << 72;
/// The most inequalities that eliminating one parameter may leave.
const MOST_BOUNDS: usize = 4096;
/// The budget is polled once in so many choices that lead to no option.
const POLL_EVERY: u64 = 1 << 10;

/// A linear expression in machine integers, over the entries of a position and the amounts chosen so far.
#[derive(Clone, Debug)]
struct Affine {
    constant: i128,
    entries: Vec<(usize, i64)>,
    amounts: Vec<(usize, i64)>,
}

impl Affine {
    /// `linear` without any parameter that is not in `order`, unless its numbers are too large.
    fn new(linear: &Linear, variables: usize, order: &[usize]) -> Option<Self> {
        let constant =
            i128::try_from(&linear.constant).ok().filter(|value| value.unsigned_abs() <= LARGEST_CONSTANT)?;
        let mut affine = Self { constant, entries: Vec::new(), amounts: Vec::new() };
        for (index, factor) in linear.terms() {
            match order.iter().position(|&parameter| parameter == index) {
                Some(level) => affine.amounts.push((level, small(factor)?)),
                None if index < variables => affine.entries.push((index, small(factor)?)),
                None => {}
            }
        }
        Some(affine)
    }

    #[inline]
    fn value(&self, position: &[u64], amounts: &[Amount]) -> i128 {
        let entries = self.entries.iter().map(|&(entry, factor)| i128::from(position[entry]) * i128::from(factor));
        let amounts = self.amounts.iter().map(|&(level, factor)| amounts[level].value * i128::from(factor));
        self.constant + entries.sum::<i128>() + amounts.sum::<i128>()
    }
}

fn small(factor: &IBig) -> Option<i64> {
    i64::try_from(factor).ok().filter(|factor| factor.unsigned_abs() <= LARGEST_COEFFICIENT)
}

/// The value of a parameter, which counts down to `least`.
#[derive(Clone, Copy, Debug)]
struct Amount {
    value: i128,
    least: i128,
}

/// How far a scan of one position has come.
#[derive(Clone, Debug, Default)]
pub struct Cursor {
    amounts: Vec<Amount>,
    started: bool,
    /// Larger values of the first parameter are left out.
    ceiling: Option<i128>,
}

impl Cursor {
    pub fn restart(&mut self, ceiling: Option<i128>) {
        self.amounts.clear();
        (self.started, self.ceiling) = (false, ceiling);
    }

    /// The value of the first parameter.
    pub fn outermost(&self) -> Option<i128> {
        self.amounts.first().map(|first| first.value)
    }

    /// Skips the other values of the last parameter, and gives their number with the present one. It saturates.
    pub fn take_row(&mut self) -> u64 {
        self.amounts.pop().map_or(1, |last| (last.value - last.least + 1).try_into().unwrap_or(u64::MAX))
    }

    /// Lowers the last amount that can be lowered, and forgets those after it.
    fn count_down(&mut self) -> bool {
        while self.amounts.pop_if(|last| last.value == last.least).is_some() {}
        self.amounts.last_mut().map(|last| last.value -= 1).is_some()
    }
}

/// A case, ready to be run through.
#[derive(Clone, Debug)]
pub struct Scan {
    /// The index of its rule.
    pub rule: usize,
    /// The index of a condition that the position must also meet.
    pub condition: Option<usize>,
    /// What is added to some entries from one option of a row to the next.
    pub row_step: Vec<(usize, i64)>,
    place: Option<usize>,
    /// What must be at least 0 at the position.
    required: Vec<Affine>,
    /// For each parameter in turn, its bounds: a factor times the parameter, plus the rest, is at least 0.
    loops: Vec<Vec<(i64, Affine)>>,
    updates: Vec<(usize, Affine)>,
}

impl Scan {
    /// The scan of a case of `rule`, unless it proves impossible. No entry of a position exceeds that of `largest`.
    pub fn new(
        rule: usize,
        place: Option<usize>,
        case: &Case,
        largest: &[u64],
        budget: &Budget,
    ) -> Result<Option<Self>, RuleError> {
        let order = loop_order(case, largest);
        let affine = |linear: &Linear, levels: usize| {
            Affine::new(linear, case.variables, &order[..levels]).ok_or(RuleError::TooLarge(rule))
        };
        let (mut rest, mut loops, mut is_bounded) = (case.clone(), Vec::new(), true);
        for (level, &parameter) in order.iter().enumerate().rev() {
            budget.check()?;
            let bounds = rest.take_bounds_on(parameter);
            let factor = |bound: &Linear| bound.coefficient(parameter);
            let limit = |bound| Ok((small(&factor(bound)).ok_or(RuleError::TooLarge(rule))?, affine(bound, level)?));
            loops.insert(0, bounds.iter().map(limit).collect::<Result<_, RuleError>>()?);
            let (lower, upper): (Vec<_>, Vec<_>) = bounds.iter().partition(|bound| factor(bound) > IBig::ZERO);
            is_bounded &= !lower.is_empty() && !upper.is_empty();
            if rest.bounds().len() + lower.len() * upper.len() > MOST_BOUNDS {
                return Err(RuleError::TooManyCases(rule));
            }
            let pairs = lower.into_iter().cartesian_product(upper);
            let Some(next) = rest.with(pairs.map(|(low, high)| high.times(factor(low)).plus_times(-factor(high), low)))
            else {
                return Ok(None);
            };
            rest = next;
        }
        if !is_bounded {
            return Err(RuleError::Unbounded(rule));
        }
        let required = rest.bounds().map(|bound| affine(&bound, 0)).try_collect()?;
        let updates: Vec<_> = case
            .updates
            .iter()
            .map(|(&entry, update)| affine(update, order.len()).map(|update| (entry, update)))
            .try_collect()?;
        let steps = updates.iter().filter_map(|(entry, update)| {
            update.amounts.iter().find(|&&(level, _)| level + 1 == order.len()).map(|&(_, factor)| (*entry, -factor))
        });
        Ok(Some(Self { rule, condition: None, row_step: steps.collect(), place, required, loops, updates }))
    }

    /// Whether `position` meets all that no parameter enters, but for the condition.
    #[inline]
    pub fn admits(&self, position: &[u64]) -> bool {
        self.place.is_none_or(|place| position[0] == place as u64)
            && self.required.iter().all(|bound| bound.value(position, &[]) >= 0)
    }

    /// Moves `cursor` to the next legal choice of parameters, if there is one.
    pub fn advance(&self, position: &[u64], cursor: &mut Cursor, budget: &Budget) -> Result<bool, TableError> {
        let mut alive = !std::mem::replace(&mut cursor.started, true) || cursor.count_down();
        let mut dead_ends = 0_u64;
        while alive && let Some(bounds) = self.loops.get(cursor.amounts.len()) {
            let (mut least, mut most) =
                (i128::MIN, cursor.ceiling.filter(|_| cursor.amounts.is_empty()).unwrap_or(i128::MAX));
            for (factor, rest) in bounds {
                let (rest, size) = (rest.value(position, &cursor.amounts), i128::from(factor.abs()));
                let room = if size > 1 { rest.div_euclid(size) } else { rest };
                if *factor > 0 { least = least.max(-room) } else { most = most.min(room) }
            }
            if least > most {
                alive = cursor.count_down();
                dead_ends += 1;
                if dead_ends.is_multiple_of(POLL_EVERY) {
                    budget.spend(POLL_EVERY)?;
                }
            } else if least.unsigned_abs().max(most.unsigned_abs()) > LARGEST_AMOUNT {
                return Err(overflow());
            } else {
                cursor.amounts.push(Amount { value: most, least });
            }
        }
        Ok(alive)
    }

    /// Writes into `option` the entries that the choice at `cursor` changes.
    pub fn land(&self, position: &[u64], cursor: &Cursor, option: &mut [u64]) -> Result<(), TableError> {
        for (entry, update) in &self.updates {
            option[*entry] = update.value(position, &cursor.amounts).try_into().map_err(|_| overflow())?;
        }
        Ok(())
    }
}

/// The parameters from the outermost loop in. Rows should be long, so those that seem to have few values come first.
fn loop_order(case: &Case, largest: &[u64]) -> Vec<usize> {
    let mut most: BTreeMap<_, _> =
        case.parameters().into_iter().map(|parameter| (parameter, IBig::from(u128::MAX))).collect();
    for bound in case.bounds() {
        if let Ok((parameter, factor)) = case.parameters_in(&bound).exactly_one()
            && *factor < IBig::ZERO
        {
            let helping = bound.terms().filter(|&(_, factor)| *factor > IBig::ZERO);
            let room = helping.map(|(entry, factor)| factor * largest[entry]).sum::<IBig>() + &bound.constant;
            most.entry(parameter).and_modify(|most| *most = most.clone().min(room / -factor));
        }
    }
    most.keys().copied().sorted_by_key(|parameter| &most[parameter]).collect()
}
