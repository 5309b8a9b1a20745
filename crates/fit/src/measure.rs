//! What an atom measures, and its values on the working set, reduced to ranks.

use itertools::Itertools;
use nimstrata_core::formula::{Atom, Form, Test};
use num_integer::gcd;

use super::Points;
use super::points::value;

/// The price of any atom, before the surcharges for a form or a constant that is not simple.
pub const ATOM_COST: u32 = 100;

/// The price of an atom on a hint, or on the most used of the shared measures.
const FAVOURED_COST: u32 = 60;

/// A form, or its residue.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Measure {
    pub form: Form,
    pub modulus: Option<u32>,
}

impl From<Form> for Measure {
    fn from(form: Form) -> Self {
        Self { form, modulus: None }
    }
}

impl Measure {
    /// What `atom` measures, unless its modulus is too large to search with.
    pub fn of(atom: &Atom) -> Option<Self> {
        let modulus = match atom.test {
            Test::Congruent { modulus, .. } => Some(u32::try_from(modulus).ok()?),
            _ => None,
        };
        Some(Self { form: atom.form.clone(), modulus })
    }

    /// The value at each of `points`, or none if the form is too large to evaluate there.
    pub(crate) fn values(&self, points: &Points) -> Vec<i64> {
        let is_safe = points.can_evaluate(&self.form) || matches!(self.form.terms(), [(_, 1)]);
        let values = points.iter().take_while(|_| is_safe).map(|(point, _)| value(&self.form, point));
        values.map(|value| self.modulus.map_or(value, |modulus| value.rem_euclid(modulus.into()))).collect()
    }

    /// A steep form can mimic two simple atoms within the edge of the data, so it must cost about as much as two.
    fn cost(&self) -> u32 {
        let sizes = self.form.terms().iter().map(|term| term.1.unsigned_abs());
        let steepness: u32 = sizes.filter(|&size| size > 1).map(|size| 20 + 10 * size.ilog2()).sum();
        let steepness = if steepness == 0 { 0 } else { (80 + steepness).min(300) };
        let support = self.form.terms().len().min(16) as u32;
        let form = if support == 1 { 0 } else { 10 + 4 * support + steepness };
        ATOM_COST + form + self.modulus.map_or(0, |modulus| 4 * modulus.min(8))
    }
}

/// The spacing of each variable's values in the data: 2 within a parity subfamily, and 0 for a constant.
#[derive(Clone, Debug)]
pub struct Spacings {
    pub steps: Vec<u64>,
}

impl Spacings {
    pub fn of(points: &Points) -> Self {
        let step = |variable: usize| {
            let offsets = points.iter().map(|(point, _)| point[variable].abs_diff(points.point(0)[variable]));
            offsets.fold(0, |step, offset| if step == 1 { step } else { gcd(step, offset) })
        };
        Self { steps: (0..points.variables()).map(step).collect() }
    }

    /// The spacing of the values of `form`.
    pub fn step(&self, form: &Form) -> u64 {
        let steps =
            form.terms().iter().map(|&(variable, factor)| self.steps[variable].checked_mul(factor.unsigned_abs()));
        steps.fold(0, |all, step| gcd(all, step.unwrap_or(1)))
    }
}

/// One measure on the working set.
#[derive(Clone, Debug)]
pub struct Column {
    pub measure: Measure,
    pub cost: u32,
    /// The values that occur, in rising order.
    pub values: Vec<i64>,
    /// For each point, the index of its value.
    pub ranks: Vec<u16>,
    /// The rank of the first positive value. A cut just below it is the most natural one.
    pub natural_cut: usize,
    /// Whether the least and the greatest of the values are the last that there can be.
    pub has_ends: [bool; 2],
    step: i128,
}

impl Column {
    /// The column of the `raw` values, which lie `step` apart, unless all are equal. Its `favour` is a percentage.
    pub fn new(measure: &Measure, raw: &[i64], favour: u32, step: u64) -> Option<Self> {
        let (values, ranks) = rank(raw)?;
        Some(Self {
            measure: measure.clone(),
            cost: measure.cost() - (measure.cost() - FAVOURED_COST) * favour / 100,
            natural_cut: values.partition_point(|&value| value <= 0),
            values,
            ranks,
            has_ends: [false; 2],
            step: step.max(1).into(),
        })
    }

    pub fn with_ends(self, has_ends: [bool; 2]) -> Self {
        Self { has_ends, ..self }
    }

    /// The two neighbouring values, nearest to 0, between which a cut below `rank` can be drawn.
    pub fn cut(&self, rank: usize) -> (i128, i128) {
        let (low, high) = (i128::from(self.values[rank - 1]), i128::from(self.values[rank]));
        let below = if low >= 0 {
            low
        } else if high <= self.step {
            high - self.step
        } else {
            -(-low).rem_euclid(self.step)
        };
        (below, below + self.step)
    }

    /// The price of a comparison with the value of `rank`, or with a cut below it. Large constants cost more,
    /// because they are more often the edge of the data than the edge of a region.
    pub fn price(&self, rank: usize, is_cut: bool) -> u32 {
        let value = self.values[rank];
        let (distance, surcharge) = match self.measure.modulus {
            Some(_) => return self.cost,
            None if !is_cut => (value.unsigned_abs(), if value == 0 { 3 } else { 60 }),
            None if value < 0 => (value.unsigned_abs(), 0),
            None => (self.values[rank - 1].max(0).unsigned_abs(), 0),
        };
        self.cost + 5 * (u64::BITS - distance.leading_zeros()).min(6) + surcharge
    }
}

/// The distinct values and the index of each item among them, unless all are equal.
fn rank(raw: &[i64]) -> Option<(Vec<i64>, Vec<u16>)> {
    let (least, greatest) = (*raw.iter().min()?, *raw.iter().max()?);
    if least == greatest {
        return None;
    }
    let span = greatest.abs_diff(least);
    if span >= (8 * raw.len() as u64).min(u16::MAX.into()) {
        let values = raw.iter().copied().sorted_unstable().dedup().collect_vec();
        let ranks = raw.iter().map(|value| values.partition_point(|other| other < value) as u16).collect();
        return (values.len() <= u16::MAX.into()).then_some((values, ranks));
    }
    let mut slots = vec![0_u16; span as usize + 1];
    raw.iter().for_each(|&value| slots[(value - least) as usize] = 1);
    let mut values = Vec::new();
    for (offset, slot) in slots.iter_mut().enumerate().filter(|(_, slot)| **slot == 1) {
        *slot = values.len() as u16;
        values.push(least + offset as i64);
    }
    Some((values, raw.iter().map(|&value| slots[(value - least) as usize]).collect()))
}
