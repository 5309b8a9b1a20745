//! The region above one base, in the open variables: a decision list for each colour, and the points that shaped it.

use std::collections::BTreeMap;

use fastrand::Rng;
use hashbrown::HashSet;
use itertools::Itertools;
use rayon::prelude::*;

use super::cover::{Choice, cover};
use super::oracle::{Oracle, Point, nudge, rng_for};
use super::rules::{Feature, RuleList};
use crate::budget::{Budget, Stop};

/// Random points that a slice starts from.
const SEEDS: usize = 600;
/// The length of a walk that tests a rule.
const WALK: usize = 24;
/// Walks for each rule that must find no miss before a slice is settled.
const WALKS_PER_RULE: usize = 100;
/// A rule that has missed this often in one test has shown what is wrong with it.
const MISSES_PER_RULE: usize = 6;
/// A list of more rules than this is patched, up to [`MOST_PATCHES`] times in a row, rather than made anew.
const SHORT_LIST: usize = 10;
const MOST_PATCHES: u32 = 4;

pub struct Slice {
    base: Point,
    rng: Rng,
    seen: HashSet<Point>,
    parts: BTreeMap<u32, Part>,
    /// Points that have been added since the boundary near them was last probed.
    pub fresh: Vec<Point>,
    /// Whether the lists have survived a test since they last changed.
    pub settled: bool,
}

/// The points of one colour.
#[derive(Default)]
struct Part {
    points: Vec<(Point, bool)>,
    list: RuleList,
    broken: bool,
    /// How often the list has been patched since it was last made anew.
    patches: u32,
}

impl Part {
    /// Makes the list right with the first of `menus` that suffices, and says whether one does.
    fn mend(&mut self, menus: &[Vec<Choice>], budget: &Budget) -> Result<bool, Stop> {
        if !self.broken {
            return Ok(true);
        }
        // Patching is quick, but it makes a list longer each time.
        let patch = self.list.rules.len() > SHORT_LIST && self.patches < MOST_PATCHES;
        self.patches = if patch { self.patches + 1 } else { 0 };
        let mut lists = menus.iter().map(|menu| cover(&self.points, menu, &self.list, patch, budget));
        let Some(list) = lists.find_map(Result::transpose).transpose()? else { return Ok(false) };
        (self.list, self.broken) = (list, false);
        Ok(true)
    }
}

impl Slice {
    pub fn new(base: Point, open: &[usize], oracle: &Oracle) -> Self {
        let rng = rng_for(&base);
        let mut slice =
            Self { base, rng, seen: HashSet::new(), parts: BTreeMap::new(), fresh: Vec::new(), settled: false };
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

    fn colour(&self, point: &[u64], oracle: &Oracle) -> u32 {
        oracle.colour(point) ^ oracle.colour(&self.base)
    }

    /// Takes `point` into the data.
    pub fn add(&mut self, point: Point, oracle: &Oracle) {
        let Some(label) = oracle.label(&point) else { return };
        if !self.seen.insert(point.clone()) {
            return;
        }
        let part = self.parts.entry(self.colour(&point, oracle)).or_default();
        part.broken |= part.list.decide(&point).1 != label;
        self.settled &= !part.broken;
        part.points.push((point.clone(), label));
        self.fresh.push(point);
    }

    /// Marks the lists that use a form for refitting, after the forms have changed.
    pub fn reconsider(&mut self) {
        for part in self.parts.values_mut().filter(|part| !part.list.rules.is_empty()) {
            (part.broken, part.patches) = (true, MOST_PATCHES);
            self.settled = false;
        }
    }

    /// Refits the broken lists with the first of `menus` that suffices, then looks for points that they get wrong.
    /// Returns false if no menu suffices.
    pub fn improve(
        &mut self,
        menus: &[Vec<Choice>],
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
            for point in self.misses(open, oracle, budget)? {
                self.add(point, oracle);
            }
        }
        Ok(true)
    }

    /// Walks at random inside each rule and just across its boundary. Returns each miss and the point before it.
    fn misses(&mut self, open: &[usize], oracle: &Oracle, budget: &Budget) -> Result<Vec<Point>, Stop> {
        let mut rng = self.rng.fork();
        let decide = |point: &[u64]| {
            let colour = self.colour(point, oracle);
            let (rule, label) = self.parts.get(&colour).map_or((0, false), |part| part.list.decide(point));
            ((colour, rule), label)
        };
        let by_rule = self.points().map(|point| (decide(point).0, point)).sorted().chunk_by(|&(rule, _)| rule);
        let mut found = Vec::new();
        for (rule, starts) in &by_rule {
            let starts = starts.map(|(_, point)| point).collect_vec();
            let enough = found.len() + 2 * MISSES_PER_RULE;
            for _ in 0..WALKS_PER_RULE {
                budget.spend(4 * WALK as u64)?;
                let mut point = starts[rng.usize(..starts.len())].clone();
                let mut next = point.clone();
                for _ in 0..WALK {
                    next.clone_from(&point);
                    nudge(&mut next, open, &mut rng);
                    let Some(truth) = oracle.label(&next) else { continue };
                    let (reached, label) = decide(&next);
                    if label != truth {
                        found.extend([point, next]);
                        break;
                    } else if reached == rule {
                        std::mem::swap(&mut point, &mut next);
                    }
                }
                if found.len() >= enough {
                    break;
                }
            }
        }
        Ok(found)
    }
}

/// What rules may test, from the plainest menu to the richest. A richer one is used only where the data demands it.
pub fn menus(forms: &[(Feature, f64)], open: &[usize], oracle: &Oracle) -> Vec<Vec<Choice>> {
    let menu = |(reach, moduli): (i64, &[u64])| {
        let variables = open.iter().map(|&variable| {
            let affordable = oracle.depth.checked_div(oracle.costs[variable]);
            let reach = affordable.map_or(reach, |copies| (reach * copies as i64 / 16).clamp(2, reach));
            Choice { feature: Feature::Variable(variable), reach, price: 1.0 }
        });
        let forms = forms.iter().map(|(form, price)| Choice { feature: form.clone(), reach: reach + 1, price: *price });
        let residues = itertools::iproduct!(open, moduli).flat_map(|(&variable, &modulus)| {
            let feature = move |residue| Feature::Residue { variable, residue, modulus };
            let residues = if modulus == 2 { 1..2 } else { 0..modulus };
            residues.map(move |residue| Choice { feature: feature(residue), reach: 1, price: modulus as f64 })
        });
        variables.chain(forms).chain(residues).collect()
    };
    [(4, &[2][..]), (6, &[2, 3, 4]), (10, &[2, 3, 4, 5])].into_iter().map(menu).collect()
}
