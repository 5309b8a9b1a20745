//! Builds the diagram of a region.

use dashu_int::IBig;
use dashu_int::ops::RemEuclid;
use itertools::Itertools;
use nimstrata_core::formula::{Formula, Linear, Node};

use super::grid::{Cell, Grid, value, weight};
use super::store::{ALL, Id, NONE, Shift, Store};
use crate::Undecided;
use crate::query::{Image, Reading, read};
use crate::verdict::Meter;

/// A grid, and diagrams over it.
pub struct Space {
    pub grid: Grid,
    pub store: Store,
    shifts: u32,
}

impl Space {
    pub fn new(grid: Grid) -> Self {
        Self { store: Store::new(grid.lines.iter().map(|line| line.cells.len()).collect()), grid, shifts: 0 }
    }

    pub fn region(&mut self, formula: &Formula, meter: &mut Meter) -> Result<Id, Undecided> {
        let still = Shift::default();
        let mut ids: Vec<Id> = Vec::with_capacity(formula.nodes().len());
        for node in formula.nodes() {
            let operands = node.operands().iter().map(|&operand| ids[operand]);
            // From the lowest operand up, each step adds nodes on top and copies none.
            let upwards = || operands.clone().sorted_by_key(|&id| self.store.level(id)).rev();
            let id = match node {
                Node::Constant(value) => Id::from(*value),
                Node::Atom(atom) => self.atom(read(atom, &Image::new()), meter)?,
                Node::Not(operand) => self.store.select(&still, [ids[*operand], NONE, ALL], meter)?,
                Node::And(_) => upwards().try_fold(ALL, |all, id| self.store.and(id, all, meter))?,
                Node::Or(_) => upwards().try_fold(NONE, |any, id| self.store.or(id, any, meter))?,
                Node::If(operands) => self.store.select(&still, operands.map(|operand| ids[operand]), meter)?,
            };
            ids.push(id);
        }
        Ok(ids[formula.root()])
    }

    pub fn shift(&mut self, image: &Image) -> Result<Shift, Undecided> {
        let mut cells = Vec::new();
        for (level, step) in self.grid.steps(image)? {
            let line = &self.grid.lines[level];
            cells.resize(level, Vec::new());
            cells.push(line.cells.iter().map(|cell| line.locate(cell.member() + step) as u16).collect());
        }
        self.shifts += 1;
        Ok(Shift { cells, number: self.shifts })
    }

    fn atom(&mut self, reading: Reading, meter: &mut Meter) -> Result<Id, Undecided> {
        match reading {
            Reading::Bounds(bounds) => bounds.into_iter().try_fold(ALL, |all, bound| {
                let holding = self.inequality(bound)?;
                self.store.and(holding, all, meter)
            }),
            Reading::Divisible(sum, modulus) => {
                let reduce = |number: &IBig| value(&number.rem_euclid(IBig::from(modulus)).into());
                let terms = self.grid.over_levels(&sum).map(|(level, factor)| Ok((level, reduce(&factor)?)));
                let terms = terms.collect::<Result<Vec<_>, Undecided>>()?;
                meter.spend(terms.len() * (modulus * modulus) as usize / 8)?;
                Ok(self.congruence(&terms, reduce(&sum.constant)?, modulus.into()))
            }
        }
    }

    /// Where `constant` plus the terms, which run from the lowest line up, is a multiple of `modulus`.
    pub fn congruence(&mut self, terms: &[(usize, i128)], constant: i128, modulus: i128) -> Id {
        let ends = (0..modulus).map(|sum| Id::from(sum == 0)).collect();
        self.automaton(terms, ends, |sum| sum.rem_euclid(modulus))[constant as usize]
    }

    pub fn inequality(&mut self, inequality: Linear) -> Result<Id, Undecided> {
        if inequality.is_constant() {
            return Ok(Id::from(inequality.constant >= IBig::ZERO));
        }
        let (form, bound, holds) = inequality.threshold();
        let bound = value(&bound)?;
        if let Some(level) = self.grid.level(&form) {
            return Ok(self.cells(level, |cell| (cell.low >= bound) == holds));
        }
        let terms = self.grid.over_levels(&form).map(|(level, factor)| Ok((level, weight(&factor)?)));
        let terms = terms.collect::<Result<Vec<_>, Undecided>>()?;
        let enough = bound.max(0);
        let ends = (0..=enough).map(|sum| Id::from((sum == enough) == holds)).collect();
        Ok(self.automaton(&terms, ends, |sum| sum.min(enough))[0])
    }

    /// Adds up the terms, with `reduce` keeping the sum an index into `ends`. Returns a diagram for each first sum.
    fn automaton(&mut self, terms: &[(usize, i128)], ends: Vec<Id>, reduce: impl Fn(i128) -> i128) -> Vec<Id> {
        terms.iter().fold(ends, |below, &(level, factor)| {
            let cells = &self.grid.lines[level].cells;
            let next = |sum: usize, cell: &Cell| below[reduce(sum as i128 + factor * cell.member()) as usize];
            (0..below.len()).map(|sum| self.store.make(level, cells.iter().map(|cell| next(sum, cell)))).collect()
        })
    }

    pub fn cells(&mut self, level: usize, wanted: impl Fn(&Cell) -> bool) -> Id {
        self.store.make(level, self.grid.lines[level].cells.iter().map(|cell| Id::from(wanted(cell))))
    }
}
