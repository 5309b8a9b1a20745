//! Cuts each axis of a diagram into cells, so finely that every atom of an obligation is constant on each cell.

use std::collections::BTreeSet;

use dashu_int::IBig;
use hashbrown::{HashMap, HashSet};
use nimstrata_core::formula::Linear;

use super::obligation::{Condition, Image, Meaning, Obligation, meaning};
use super::rejection::Poller;
use super::{Axis, Rejection};

/// Diagrams are walked by recursion, one call for each axis.
const MOST_AXES: usize = 1 << 10;
pub const MOST_CELLS: usize = 1 << 12;
const LARGEST_COUNT: i128 = 64;

/// Cuts and shifts are below 2^72 and weights below 2^40, so that a weighted sum over all axes fits 128 bits.
const VALUE_BITS: u32 = 72;
pub const WEIGHT_BITS: u32 = 40;

pub fn small(number: &IBig, bits: u32) -> Result<i128, Rejection> {
    i128::try_from(number).ok().filter(|number| number.unsigned_abs() < 1 << bits).ok_or(Rejection::TooLarge)
}

/// The values of one residue from `least` to `most`, both of which are among them.
#[derive(Clone, Copy)]
pub struct Cell {
    pub residue: i128,
    pub least: Option<i128>,
    pub most: Option<i128>,
}

impl Cell {
    pub fn sample(&self) -> i128 {
        self.least.or(self.most).unwrap_or(self.residue)
    }
}

/// An axis and its cells, in order of residue and then of value.
pub struct Level {
    pub form: Linear,
    pub modulus: i128,
    pub cells: Vec<Cell>,
}

/// The inequality `(sum >= bound) == holds`. The sum is one level, or a count: positive multiples of the levels of
/// variables, each of which is cut at every value up to the bound.
pub struct Threshold {
    pub sum: Linear,
    pub bound: i128,
    pub holds: bool,
}

/// For each level, the cell that each of its cells goes to, or nothing if they all stay.
pub type Moved = Vec<Vec<usize>>;

pub struct Axes {
    pub naturals: usize,
    pub levels: Vec<Level>,
    level_of: HashMap<Linear, usize>,
}

impl Axes {
    pub fn new(obligation: &Obligation, axes: &[Axis], poller: &mut Poller) -> Result<Self, Rejection> {
        if axes.len() > MOST_AXES {
            return Err(Rejection::TooLarge);
        }
        let valid = |axis: &Axis| axis.modulus > 0 && axis.form.constant.is_zero();
        if !axes.iter().all(|axis| valid(axis) && axis.form.is_over(obligation.naturals)) {
            return Err(Rejection::BadAxes);
        }
        let uncut = |axis: &Axis| Level { form: axis.form.clone(), modulus: axis.modulus.into(), cells: Vec::new() };
        let level_of = axes.iter().map(|axis| axis.form.clone()).zip(0..).collect();
        let mut this = Self { naturals: obligation.naturals, levels: axes.iter().map(uncut).collect(), level_of };

        let mut thresholds = vec![BTreeSet::new(); axes.len()];
        for atom in obligation.region.atoms() {
            let Meaning::Bounds(bounds) = meaning((&atom.form).into(), atom.test) else { continue };
            for inequality in bounds {
                poller.tick(16 * inequality.terms().len())?;
                let Threshold { sum, bound, .. } = this.threshold(inequality)?;
                let first = if sum.as_variable().is_some() { bound } else { 1 };
                sum.terms().for_each(|(level, _)| thresholds[level].extend(first..=bound));
            }
        }
        let mut cuts = thresholds.clone();
        let (mut conditions, mut images) = (vec![&obligation.condition], HashSet::new());
        while let Some(condition) = conditions.pop() {
            poller.tick(axes.len())?;
            match condition {
                Condition::All(parts) | Condition::Any(parts) => conditions.extend(parts),
                Condition::NonNegative(inequality) if inequality.is_constant() => {}
                Condition::NonNegative(inequality) => {
                    let Threshold { sum, bound, .. } = this.threshold(inequality.clone())?;
                    cuts[sum.as_variable().ok_or(Rejection::BadAxes)?].insert(bound);
                }
                Condition::Holds(..) => return Err(Rejection::BadAxes),
                Condition::Region(image, _) if !images.insert(image) => {}
                Condition::Region(image, _) => {
                    for (level, shift) in this.shifts(image)?.into_iter().enumerate().filter(|&(_, by)| by != 0) {
                        poller.tick(thresholds[level].len())?;
                        cuts[level].extend(thresholds[level].iter().map(|bound| bound - shift));
                    }
                }
            }
        }
        this.levels.iter_mut().zip(cuts).try_for_each(|(level, cuts)| level.cut(cuts))?;
        Ok(this)
    }

    pub fn level_of(&self, form: &Linear) -> Result<usize, Rejection> {
        self.level_of.get(form).copied().ok_or(Rejection::BadAxes)
    }

    pub fn threshold(&self, inequality: Linear) -> Result<Threshold, Rejection> {
        let (form, bound, holds) = inequality.threshold();
        let bound = small(&bound, VALUE_BITS)?;
        let can_count = bound <= LARGEST_COUNT && form.terms().all(|(_, coefficient)| *coefficient > IBig::ZERO);
        let sum = match self.level_of(&form) {
            Err(_) if can_count => self.in_levels(&form)?,
            level => Linear::variable(level?),
        };
        Ok(Threshold { sum, bound, holds })
    }

    /// How much each axis grows from a point to its image, which must be the same at every point.
    pub fn shifts(&self, image: &Image) -> Result<Vec<i128>, Rejection> {
        if image.iter().any(|(&variable, value)| !value.terms().eq([(variable, &IBig::ONE)])) {
            return Err(Rejection::BadAxes);
        }
        let growth = |form: &Linear| {
            form.terms().filter_map(|(index, factor)| Some(factor * &image.get(&index)?.constant)).sum()
        };
        self.levels.iter().map(|level| small(&growth(&level.form), VALUE_BITS)).collect()
    }

    /// Where `shifts` take a sample of each cell. The cuts ensure that the region treats the rest of the cell alike.
    pub fn moved(&self, shifts: impl IntoIterator<Item = i128>) -> Moved {
        let moved = self.levels.iter().zip(shifts).map(|(level, shift)| match shift {
            0 => Vec::new(),
            _ => level.cells.iter().map(|cell| level.cell_of(cell.sample() + shift)).collect(),
        });
        moved.collect()
    }

    /// Whether there are axes beside the variables.
    pub fn has_forms(&self) -> bool {
        self.levels.len() > self.naturals
    }

    /// Rewrites an expression in variables as one in the levels of those variables.
    pub fn in_levels(&self, expression: &Linear) -> Result<Linear, Rejection> {
        let term =
            |(variable, factor): (usize, &IBig)| Ok((self.level_of(&Linear::variable(variable))?, factor.clone()));
        let terms: Result<Vec<_>, Rejection> = expression.terms().map(term).collect();
        Ok(Linear::from_terms(terms?).plus(expression.constant.clone()))
    }

    /// An expression in levels that is 0 at every point: `combination`, less the same written in variables.
    pub fn identity(&self, combination: &Linear) -> Result<Linear, Rejection> {
        let mut in_variables = Linear::number(combination.constant.clone());
        for (level, weight) in combination.terms() {
            let level = self.levels.get(level).ok_or(Rejection::BadAxes)?;
            in_variables = in_variables.plus_times(weight.clone(), &level.form);
        }
        Ok(combination.clone().plus_times(-1, &self.in_levels(&in_variables)?))
    }
}

impl Level {
    /// Whether the axis is a single variable, and so never negative.
    pub fn is_variable(&self) -> bool {
        self.form.as_variable().is_some()
    }

    /// Starts a new cell at each cut.
    fn cut(&mut self, cuts: BTreeSet<i128>) -> Result<(), Rejection> {
        let mut starts = vec![self.is_variable().then_some(0)];
        starts.extend(cuts.into_iter().filter(|&cut| cut > 0 || !self.is_variable()).map(Some));
        if starts.len() as i128 * self.modulus > MOST_CELLS as i128 {
            return Err(Rejection::TooLarge);
        }
        for residue in 0..self.modulus {
            for (index, start) in starts.iter().enumerate() {
                let end = starts.get(index + 1).copied().flatten().map(|next| next - 1);
                let least = start.map(|start| start + (residue - start).rem_euclid(self.modulus));
                let most = end.map(|end| end - (end - residue).rem_euclid(self.modulus));
                if least.zip(most).is_none_or(|(least, most)| least <= most) {
                    self.cells.push(Cell { residue, least, most });
                }
            }
        }
        Ok(())
    }

    /// The cell that holds `value`. A negative value of a variable gets the first cell of its residue.
    pub fn cell_of(&self, value: i128) -> usize {
        let residue = value.rem_euclid(self.modulus);
        self.cells.partition_point(|cell| (cell.residue, cell.most.unwrap_or(i128::MAX)) < (residue, value))
    }
}
