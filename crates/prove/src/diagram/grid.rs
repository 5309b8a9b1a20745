//! Divides each axis into cells on which every atom, before and after every move, is constant.

use std::collections::BTreeSet;

use dashu_int::IBig;
use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_core::formula::Linear;

use crate::Undecided;
use crate::query::{Goal, Image, Query, Reading, read};
use crate::verdict::Meter;

/// The limits of the checker.
const MOST_LINES: usize = 1 << 10;
const MOST_CELLS: i128 = 1 << 12;
const FARTHEST: i128 = 1 << 72;
const HEAVIEST: i128 = 1 << 40;

/// A congruence takes a node for each residue and variable, so larger moduli are left to clause learning.
const LARGEST_MODULUS: i128 = 256;

/// Forms carry residues only if this is enough for all their variables.
const LARGEST_SHARED_MODULUS: i128 = 12;

/// Stands for no bound. It is far beyond every cut, and can still be moved without overflow.
pub const ENDLESS: i128 = 1 << 100;

pub fn value(number: &IBig) -> Result<i128, Undecided> {
    i128::try_from(number).ok().filter(|value| (1 - FARTHEST..FARTHEST).contains(value)).ok_or(Undecided::TooLarge)
}

pub fn weight(number: &IBig) -> Result<i128, Undecided> {
    Some(value(number)?).filter(|weight| weight.abs() < HEAVIEST).ok_or(Undecided::TooLarge)
}

/// The values with one residue, from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub residue: i128,
    pub low: i128,
    pub high: i128,
}

/// An axis. Its cells are in order of residue, and then of value.
pub struct Line {
    pub form: Linear,
    pub variable: Option<usize>,
    pub modulus: i128,
    pub cells: Vec<Cell>,
    /// What a step away from 0 is taken to add to the size of a point.
    pub cost: u64,
}

impl Line {
    pub fn locate(&self, value: i128) -> usize {
        let residue = value.rem_euclid(self.modulus);
        self.cells.partition_point(|cell| cell.residue < residue || cell.residue == residue && cell.high < value)
    }
}

impl Cell {
    /// The member that is nearest to 0, roughly.
    pub fn member(&self) -> i128 {
        self.residue.clamp(self.low, self.high)
    }
}

pub struct Grid {
    pub lines: Vec<Line>,
    levels: HashMap<Linear, usize>,
    pub level_of_variable: Vec<usize>,
}

impl Grid {
    /// A grid with a line for each of `forms`, which include all the variables.
    pub fn new(query: &Query, forms: &[Linear], meter: &mut Meter) -> Result<Self, Undecided> {
        if forms.len() > MOST_LINES {
            return Err(Undecided::TooLarge);
        }
        let levels: HashMap<Linear, usize> = forms.iter().cloned().zip(0..).collect();
        let level_of_variable = (0..query.sizes.len()).map(|variable| levels[&Linear::variable(variable)]).collect();
        let line = |form: &Linear| {
            let cost = form.terms().map(|(variable, _)| query.sizes[variable]).min().unwrap_or(0);
            Line { form: form.clone(), variable: form.as_variable(), modulus: 1, cells: Vec::new(), cost }
        };
        let mut grid = Self { lines: forms.iter().map(line).collect(), levels, level_of_variable };
        let thresholds = grid.read_atoms(query)?;
        grid.share_modulus();

        let mut cuts = thresholds.clone();
        for leaf in query.goal.leaves() {
            meter.spend(forms.len() / 4)?;
            match leaf {
                Goal::Lands { image, .. } => {
                    for (level, step) in grid.steps(image)? {
                        cuts[level].extend(thresholds[level].iter().map(|threshold| threshold - step));
                    }
                }
                Goal::Holds(inequality) if !inequality.is_constant() => {
                    let (form, bound, _) = inequality.clone().threshold();
                    cuts[grid.level(&form).ok_or(Undecided::TooLarge)?].insert(value(&bound)?);
                }
                _ => {}
            }
        }
        for (line, cuts) in grid.lines.iter_mut().zip(cuts) {
            line.cells = cells(&cuts, line.modulus, line.variable.is_some())?;
        }
        Ok(grid)
    }

    /// Sets the moduli of the variables, and returns the thresholds of each line.
    fn read_atoms(&mut self, query: &Query) -> Result<Vec<BTreeSet<i128>>, Undecided> {
        let mut thresholds = vec![BTreeSet::new(); self.lines.len()];
        for atom in query.region.atoms() {
            match read(atom, &Image::new()) {
                Reading::Divisible(sum, modulus) => {
                    for (level, _) in self.over_levels(&sum) {
                        self.lines[level].modulus = common_multiple(self.lines[level].modulus, modulus.into())?;
                    }
                }
                Reading::Bounds(bounds) => {
                    for (form, bound, _) in bounds.into_iter().map(Linear::threshold) {
                        let bound = value(&bound)?;
                        match self.level(&form) {
                            Some(level) => thresholds[level].extend([bound]),
                            None => self.over_levels(&form).for_each(|(level, _)| thresholds[level].extend(1..=bound)),
                        }
                    }
                }
            }
        }
        Ok(thresholds)
    }

    /// Gives the forms, and the variables in them, one modulus, so that a lemma can tie their residues together.
    fn share_modulus(&mut self) {
        let forms = self.lines.iter().enumerate().filter(|(_, line)| line.variable.is_none());
        let with_variables = |(level, line): (usize, &Line)| {
            self.over_levels(&line.form).map(|(level, _)| level).chain([level]).collect_vec()
        };
        let involved = forms.flat_map(with_variables).collect_vec();
        let shared = involved.iter().try_fold(1, |shared, &level| common_multiple(shared, self.lines[level].modulus));
        if let Ok(shared @ ..=LARGEST_SHARED_MODULUS) = shared {
            involved.into_iter().for_each(|level| self.lines[level].modulus = shared);
        }
    }

    pub fn has_forms(&self) -> bool {
        self.lines.len() > self.level_of_variable.len()
    }

    /// The first level of a variable that occurs in a form.
    pub fn first_coupled(&self) -> usize {
        let forms = self.lines.iter().filter(|line| line.variable.is_none());
        forms.flat_map(|line| self.over_levels(&line.form)).map(|(level, _)| level).min().unwrap_or(0)
    }

    pub fn level(&self, form: &Linear) -> Option<usize> {
        self.levels.get(form).copied()
    }

    /// The terms of an expression, each with the level of its variable, from the lowest line up.
    pub fn over_levels(&self, sum: &Linear) -> impl Iterator<Item = (usize, IBig)> + use<> {
        sum.terms().map(|(variable, factor)| (self.level_of_variable[variable], factor.clone())).sorted().rev()
    }

    /// The lines that a shift moves, and by how much.
    pub fn steps(&self, image: &Image) -> Result<Vec<(usize, i128)>, Undecided> {
        let mut steps = Vec::new();
        for (level, line) in self.lines.iter().enumerate() {
            if line.variable.is_none_or(|variable| image.contains_key(&variable)) {
                let parts = image.iter().map(|(&variable, moved)| line.form.coefficient(variable) * &moved.constant);
                steps.extend(Some((level, value(&parts.sum())?)).filter(|&(_, step)| step != 0));
            }
        }
        Ok(steps)
    }

    /// The weight of each line in the identity that a combination of lines gives.
    pub fn identity(&self, combination: &Linear) -> Result<Vec<i128>, Undecided> {
        let mut weights = vec![IBig::ZERO; self.lines.len()];
        for (level, factor) in combination.terms() {
            weights[level] += factor;
            self.over_levels(&self.lines[level].form).for_each(|(part, times)| weights[part] -= times * factor);
        }
        weights.iter().map(weight).collect()
    }
}

fn common_multiple(known: i128, other: i128) -> Result<i128, Undecided> {
    let mut multiples = (1..).map(|times| times * other).take_while(|&multiple| multiple <= LARGEST_MODULUS);
    multiples.find(|multiple| multiple % known == 0).ok_or(Undecided::TooLarge)
}

fn cells(cuts: &BTreeSet<i128>, modulus: i128, natural: bool) -> Result<Vec<Cell>, Undecided> {
    let floor = if natural { 0 } else { -ENDLESS };
    let edges = [floor].into_iter().chain(cuts.range(floor + 1..).copied()).chain([ENDLESS + 1]).collect_vec();
    if (edges.len() as i128 - 1) * modulus > MOST_CELLS {
        return Err(Undecided::TooLarge);
    }
    let cell = |(residue, (&from, &until)): (i128, (&i128, &i128))| Cell {
        residue,
        low: if from == -ENDLESS { from } else { from + (residue - from).rem_euclid(modulus) },
        high: if until > ENDLESS { ENDLESS } else { until - 1 - (until - 1 - residue).rem_euclid(modulus) },
    };
    let all = (0..modulus).cartesian_product(edges.iter().tuple_windows()).map(cell);
    Ok(all.filter(|cell| cell.low <= cell.high).collect())
}
