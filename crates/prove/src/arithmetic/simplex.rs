//! Exact simplex for bounds on linear forms, which can be added and taken back.
//!
//! This is the method of Dutertre and de Moura, with Bland's rule. There are few variables and many forms, so it keeps
//! no tableau, only the inverse of the matrix of tight forms, in integers over one denominator (Edmonds, Bareiss).

use dashu_int::IBig;
use dashu_int::ops::{DivEuclid, Gcd};
use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_check::Poller;
use nimstrata_core::formula::Linear;

use crate::verdict::Undecided;

/// The caller's name for an assumption.
pub type Tag = usize;

/// The tag of the bound that makes a variable a natural number. Proofs leave it out.
const NATURAL: Tag = usize::MAX;

/// Assumptions with positive multipliers, whose sum is absurd.
pub type Conflict = Vec<(Tag, IBig)>;

#[derive(Clone)]
struct Bound {
    value: IBig,
    tag: Tag,
}

struct Row {
    terms: Vec<(usize, IBig)>,
    /// The lower bound, then the upper.
    bounds: [Option<Bound>; 2],
}

const LOWER: usize = 0;
const UPPER: usize = 1;

/// A row that is held at a value, and how the point moves for each unit of that value.
struct Tight {
    row: usize,
    value: IBig,
    direction: Vec<IBig>,
}

pub struct Simplex {
    rows: Vec<Row>,
    row_of: HashMap<Linear, usize>,
    /// As many as there are variables.
    tight: Vec<Tight>,
    numerators: Vec<IBig>,
    denominator: IBig,
    /// The bounds that were replaced, by row and side.
    trail: Vec<(usize, usize, Option<Bound>)>,
    /// Whether the point is known to be within all bounds.
    settled: bool,
}

impl Simplex {
    pub fn new(variables: usize, naturals: usize) -> Self {
        let mut this = Self {
            rows: Vec::new(),
            row_of: HashMap::new(),
            tight: Vec::new(),
            numerators: Vec::new(),
            denominator: IBig::ONE,
            trail: Vec::new(),
            settled: true,
        };
        this.widen(variables);
        this.rows[..naturals]
            .iter_mut()
            .for_each(|row| row.bounds[LOWER] = Some(Bound { value: 0.into(), tag: NATURAL }));
        this
    }

    /// Adds variables with no bounds, until there are `variables`.
    pub fn widen(&mut self, variables: usize) {
        for variable in self.numerators.len()..variables {
            self.numerators.push(IBig::ZERO);
            self.tight.iter_mut().for_each(|tight| tight.direction.push(IBig::ZERO));
            let mut direction = vec![IBig::ZERO; variable];
            direction.push(self.denominator.clone());
            let row = self.row(Linear::variable(variable));
            self.tight.push(Tight { row, value: IBig::ZERO, direction });
        }
    }

    /// The row of a form with no constant.
    pub fn row(&mut self, form: Linear) -> usize {
        *self.row_of.entry(form).or_insert_with_key(|form| {
            let terms = form.terms().map(|(variable, coefficient)| (variable, coefficient.clone())).collect();
            self.rows.push(Row { terms, bounds: [None, None] });
            self.rows.len() - 1
        })
    }

    /// The current point, times the denominator.
    pub fn numerators(&self) -> &[IBig] {
        &self.numerators
    }

    pub fn denominator(&self) -> &IBig {
        &self.denominator
    }

    pub fn reaches(&self, row: usize, bound: &IBig) -> bool {
        self.rows[row].at(&self.numerators) >= bound * &self.denominator
    }

    /// The forms that are bounded on both sides, the narrowest first.
    pub fn bounded_forms(&self) -> Vec<Linear> {
        let widths = self.rows.iter().filter_map(|row| {
            let [lower, upper] = &row.bounds;
            Some((&upper.as_ref()?.value - &lower.as_ref()?.value, &row.terms))
        });
        widths.sorted().map(|(_, terms)| Linear::from_terms(terms.iter().cloned())).collect()
    }

    /// The number to give [`Self::undo`] to take back all later assumptions.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for (row, side, bound) in self.trail.drain(mark..).rev() {
            self.rows[row].bounds[side] = bound;
        }
    }

    /// Assumes each of `facts`, with its index for a tag, and settles.
    pub fn settle_with(&mut self, facts: &[Linear], poller: &mut Poller) -> Result<Result<(), Conflict>, Undecided> {
        let told = facts.iter().enumerate().try_for_each(|(tag, fact)| self.assume(fact.clone(), tag));
        if told.is_ok() { self.settle(poller) } else { Ok(told) }
    }

    pub fn assume(&mut self, inequality: Linear, tag: Tag) -> Result<(), Conflict> {
        if inequality.is_constant() {
            return if inequality.constant < IBig::ZERO { Err(vec![(tag, IBig::ONE)]) } else { Ok(()) };
        }
        let (form, bound, holds) = inequality.threshold();
        let row = self.row(form);
        self.assume_threshold(row, &bound, holds, tag)
    }

    /// Assumes that `(row >= bound) == holds`.
    pub fn assume_threshold(&mut self, row: usize, bound: &IBig, holds: bool, tag: Tag) -> Result<(), Conflict> {
        let (side, value) = if holds { (LOWER, bound.clone()) } else { (UPPER, bound - IBig::ONE) };
        let beyond = |other: &IBig| if holds { value > *other } else { value < *other };
        let bounds = &self.rows[row].bounds;
        if bounds[side].as_ref().is_some_and(|old| !beyond(&old.value)) {
            return Ok(());
        }
        if let Some(opposite) = bounds[1 - side].as_ref().filter(|opposite| beyond(&opposite.value)) {
            return Err(tidy(vec![(tag, IBig::ONE), (opposite.tag, IBig::ONE)]));
        }
        self.trail.push((row, side, self.rows[row].bounds[side].replace(Bound { value, tag })));
        self.settled = self.settled && self.broken_side(row).is_none();
        Ok(())
    }

    /// Moves the point within all bounds, or shows that no rational point is.
    pub fn settle(&mut self, poller: &mut Poller) -> Result<Result<(), Conflict>, Undecided> {
        if self.settled {
            return Ok(Ok(()));
        }
        for slot in 0..self.tight.len() {
            if let Some(side) = self.broken_side(self.tight[slot].row) {
                self.hold_at_bound(slot, side);
            }
        }
        while let Some((row, side)) = (0..self.rows.len()).find_map(|row| Some((row, self.broken_side(row)?))) {
            poller.tick(8 + 2 * (self.rows.len() + self.tight.len().pow(2)))?;
            let rates: Vec<IBig> = self.tight.iter().map(|tight| self.rows[row].at(&tight.direction)).collect();
            // The bound that a tight row would run into if it moved so as to mend the broken one.
            let blocker = |slot: usize| {
                let tight = &self.tight[slot];
                let towards = if rates[slot] > IBig::ZERO { 1 - side } else { side };
                self.rows[tight.row].bounds[towards].as_ref().filter(|bound| bound.value == tight.value)
            };
            let involved = (0..rates.len()).filter(|&slot| !rates[slot].is_zero());
            let free = involved.clone().filter(|&slot| blocker(slot).is_none());
            let Some(slot) = free.min_by_key(|&slot| self.tight[slot].row) else {
                let blockers =
                    involved.filter_map(|slot| Some((blocker(slot)?.tag, &rates[slot] * rates[slot].signum())));
                let broken = self.rows[row].bounds[side].iter().map(|bound| (bound.tag, self.denominator.clone()));
                return Ok(Err(tidy(blockers.chain(broken).collect())));
            };
            self.pivot(slot, row, &rates);
            self.hold_at_bound(slot, side);
        }
        self.settled = true;
        Ok(Ok(()))
    }

    /// An integer form whose value at the point has the same fractional part as `variable`, and which the tight bounds
    /// keep from falling. Splitting on it is Gomory's cut.
    pub fn cutting_form(&self, variable: usize) -> Linear {
        self.tight.iter().fold(Linear::variable(variable), |form, tight| {
            let (row, rate) = (&self.rows[tight.row], &tight.direction[variable]);
            let at_upper = row.bounds[UPPER].as_ref().is_some_and(|bound| bound.value == tight.value);
            let whole =
                if at_upper { (-rate).div_euclid(&self.denominator) } else { -rate.div_euclid(&self.denominator) };
            form.plus_times(whole, &Linear::from_terms(row.terms.iter().cloned()))
        })
    }

    fn broken_side(&self, row: usize) -> Option<usize> {
        let row = &self.rows[row];
        let [lower, upper] = &row.bounds;
        lower.as_ref().or(upper.as_ref())?;
        let value = row.at(&self.numerators);
        if lower.as_ref().is_some_and(|bound| value < &bound.value * &self.denominator) {
            return Some(LOWER);
        }
        upper.as_ref().is_some_and(|bound| value > &bound.value * &self.denominator).then_some(UPPER)
    }

    /// Puts a tight row at one of its bounds, and finds the point again.
    fn hold_at_bound(&mut self, slot: usize, side: usize) {
        if let Some(bound) = &self.rows[self.tight[slot].row].bounds[side] {
            self.tight[slot].value = bound.value.clone();
        }
        self.numerators.fill(IBig::ZERO);
        for tight in self.tight.iter().filter(|tight| !tight.value.is_zero()) {
            let moving = self.numerators.iter_mut().zip(&tight.direction).filter(|(_, step)| !step.is_zero());
            moving.for_each(|(entry, step)| *entry += step * &tight.value);
        }
    }

    /// Makes `row` tight in the place of `slot`. Every division is exact.
    fn pivot(&mut self, slot: usize, row: usize, rates: &[IBig]) {
        let sign = rates[slot].signum();
        let denominator = &rates[slot] * &sign;
        let entering: Vec<IBig> = self.tight[slot].direction.iter().map(|step| step * &sign).collect();
        for (tight, rate) in self.tight.iter_mut().zip(rates) {
            if rate.is_zero() && denominator == self.denominator {
                continue;
            }
            for (step, along) in tight.direction.iter_mut().zip(&entering) {
                if !(step.is_zero() && along.is_zero()) {
                    *step = (&*step * &denominator - along * rate) / &self.denominator;
                }
            }
        }
        (self.tight[slot].row, self.tight[slot].direction, self.denominator) = (row, entering, denominator);
    }
}

impl Row {
    fn at(&self, vector: &[IBig]) -> IBig {
        let terms = self.terms.iter().filter(|(variable, _)| !vector[*variable].is_zero());
        terms.map(|(variable, coefficient)| coefficient * &vector[*variable]).sum()
    }
}

fn tidy(mut conflict: Conflict) -> Conflict {
    conflict.retain(|&(tag, _)| tag != NATURAL);
    let common = conflict.iter().fold(IBig::ZERO, |common, (_, multiplier)| common.gcd(multiplier).into());
    conflict.iter_mut().for_each(|(_, multiplier)| *multiplier /= &common);
    conflict
}
