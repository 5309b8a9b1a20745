//! The region above one base, in the open variables: a decision list for each colour, and the points that shaped it.

use std::collections::BTreeMap;

use fastrand::Rng;
use hashbrown::HashSet;
use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use rayon::prelude::*;

use super::cover::cover;
use super::facets::Coefficients;
use super::features::PricedFeature;
use super::oracle::{Oracle, Point, rng_for};
use super::rules::{Feature, RuleList, Threshold};
use super::walk::ListTester;

/// Random points that a slice starts from.
const SEEDS: usize = 600;
/// A list of more rules than this is patched, and made anew only when its data has grown by [`GROWTH`] per cent.
const SHORT_LIST: usize = 10;
const GROWTH: usize = 3;

#[derive(Default)]
pub struct Slice {
    base: Point,
    rng: Rng,
    seen: HashSet<Point>,
    parts: BTreeMap<u32, ColourList>,
    /// Points that have been added since the boundary near them was last probed.
    pub fresh: Vec<Point>,
    /// Whether the lists have survived a test since they last changed.
    pub settled: bool,
}

/// The points of one colour.
#[derive(Default)]
struct ColourList {
    points: Vec<(Point, bool)>,
    supposed: BTreeMap<Point, bool>,
    list: RuleList,
    broken: bool,
    /// The number of points from which on the list is made anew rather than patched.
    renew_at: usize,
}

impl ColourList {
    /// Makes the list right with the first of `menus` that suffices, and says whether one does.
    fn mend(&mut self, menus: &[Vec<PricedFeature>], budget: &Budget) -> Result<bool, Stop> {
        if !self.broken {
            return Ok(true);
        }
        // A patch makes a list longer. A new list is shorter, but it has new faults for the walks to find.
        let patch = self.list.rules.len() > SHORT_LIST && self.points.len() < self.renew_at;
        if !patch {
            self.renew_at = self.points.len() * (100 + GROWTH) / 100;
        }
        let known = self.points.iter().map(|(point, label)| (point, *label));
        let points = known.chain(self.supposed.iter().map(|(point, label)| (point, *label))).collect_vec();
        let mut lists = menus.iter().map(|menu| cover(&points, menu, &self.list, patch, budget));
        let Some(list) = lists.find_map(Result::transpose).transpose()? else { return Ok(false) };
        (self.list, self.broken) = (list, false);
        Ok(true)
    }
}

impl Slice {
    pub fn new(base: Point, open: &[usize], oracle: &Oracle) -> Self {
        let mut slice = Self { rng: rng_for(&base), base, ..Self::default() };
        for _ in 0..if open.is_empty() { 1 } else { SEEDS } {
            let point = oracle.sample(&slice.base, open, &mut slice.rng);
            slice.add(point, oracle);
        }
        slice
    }

    /// The list for each colour that the open variables give.
    pub fn lists(&self) -> impl Iterator<Item = (u32, &RuleList)> {
        self.parts.iter().map(|(&colour, part)| (colour, &part.list))
    }

    pub fn points(&self) -> impl Iterator<Item = &Point> {
        self.parts.values().flat_map(|part| part.points.iter().map(|(point, _)| point))
    }

    /// The list that must give `point` its `label`. It is marked as broken if it does not.
    fn part_for(&mut self, point: &[u64], label: bool, oracle: &Oracle) -> &mut ColourList {
        let part = self.parts.entry(oracle.colour(point) ^ oracle.colour(&self.base)).or_default();
        part.broken |= part.list.label(point) != label;
        self.settled &= !part.broken;
        part
    }

    /// Takes `point` into the data.
    pub fn add(&mut self, point: Point, oracle: &Oracle) {
        if let Some(label) = oracle.label(&point).filter(|_| self.seen.insert(point.clone())) {
            self.part_for(&point, label, oracle).points.push((point.clone(), label));
            self.fresh.push(point);
        }
    }

    /// Takes `point` into the data with `label`, unless the oracle knows better.
    pub fn suppose(&mut self, point: Point, label: bool, oracle: &Oracle) {
        match oracle.label(&point) {
            Some(_) => self.add(point, oracle),
            None => drop(self.part_for(&point, label, oracle).supposed.insert(point, label)),
        }
    }

    /// Forgets what was supposed, and has the lists tested again.
    pub fn deepen(&mut self) {
        self.parts.values_mut().for_each(|part| part.supposed.clear());
        self.settled = false;
    }

    /// Has the lists mended that use a form which is no longer among `forms`.
    pub fn keep_to(&mut self, forms: &[Coefficients]) {
        let is_gone = |literal: &Threshold| matches!(&literal.feature, Feature::Form(form) if !forms.contains(form));
        for part in self.parts.values_mut().filter(|part| part.list.literals().any(is_gone)) {
            (part.broken, self.settled) = (true, false);
        }
    }

    /// Has the lists made anew, after the prices have changed.
    pub fn reconsider(&mut self) {
        for part in self.parts.values_mut().filter(|part| !part.list.rules.is_empty()) {
            (part.broken, part.renew_at, self.settled) = (true, 0, false);
        }
    }

    /// Refits the broken lists with the first of `menus` that suffices, then looks for points that they get wrong.
    /// Returns false if no menu suffices.
    pub fn improve(
        &mut self,
        menus: &[Vec<PricedFeature>],
        open: &[usize],
        test: bool,
        oracle: &Oracle,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let mended = self.parts.par_iter_mut().map(|(_, part)| part.mend(menus, budget));
        if mended.collect::<Result<Vec<_>, _>>()?.contains(&false) {
            return Ok(false);
        }
        self.settled = true;
        if test && !open.is_empty() {
            let mut rng = self.rng.fork();
            let tester = ListTester::new(self.lists(), &self.base, open, oracle);
            for point in tester.misses(&self.points().collect_vec(), &mut rng, budget)? {
                self.add(point, oracle);
            }
        }
        Ok(true)
    }
}

/// What rules may test, from the plainest menu to the richest. A richer one is used only where the data demands it.
pub fn menus(forms: &[(Feature, f64)], open: &[usize], oracle: &Oracle) -> Vec<Vec<PricedFeature>> {
    let menu = |(reach, moduli): (i64, &[u64])| {
        let variables = open.iter().map(|&variable| {
            let affordable = oracle.depth.checked_div(oracle.costs[variable]);
            let reach = affordable.map_or(reach, |copies| (reach * copies as i64 / 16).clamp(2, reach));
            PricedFeature { feature: Feature::Variable(variable), reach, price: 1.0 }
        });
        let forms =
            forms.iter().map(|(form, price)| PricedFeature { feature: form.clone(), reach: reach + 1, price: *price });
        let residues = itertools::iproduct!(open, moduli).flat_map(|(&variable, &modulus)| {
            let feature = move |residue| Feature::Residue { variable, residue, modulus };
            let residues = if modulus == 2 { 1..2 } else { 0..modulus };
            residues.map(move |residue| PricedFeature { feature: feature(residue), reach: 1, price: modulus as f64 })
        });
        variables.chain(forms).chain(residues).collect()
    };
    [(4, &[2][..]), (6, &[2, 3, 4]), (10, &[2, 3, 4, 5])].into_iter().map(menu).collect()
}
