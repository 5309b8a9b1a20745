//! The value of every feature at every labelled point, stored so that rules are quick to apply and to score.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::oracle::Point;
use super::rules::{Feature, ListRule, Threshold};

/// The value of a feature is stored as its distance above `-REACH`, and cut off at both ends.
const REACH: i64 = 15;
const LEVELS: usize = 2 * REACH as usize + 2;

/// A feature, and the bounds that a rule may put on it.
#[derive(Clone, Debug)]
pub struct PricedFeature {
    pub feature: Feature,
    /// The largest constant. A small one keeps the edge of the data from being taken for an edge of the region.
    pub reach: i64,
    pub price: f64,
}

/// A literal in terms of the table of levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cut {
    pub choice: usize,
    level: u8,
    pub at_least: bool,
}

/// The points of `among` that are in `set`, or those that are not.
pub fn part(among: &FixedBitSet, set: &FixedBitSet, inside: bool) -> FixedBitSet {
    let mut part = among.clone();
    if inside {
        part.intersect_with(set)
    } else {
        part.difference_with(set)
    }
    part
}

/// Some points, and for each label and each choice, how many of them are at each level.
#[derive(Clone)]
pub struct Tally {
    pub points: FixedBitSet,
    counts: [Vec<[u32; LEVELS]>; 2],
}

pub struct FeatureTable<'a> {
    pub choices: &'a [PricedFeature],
    rows: Vec<u8>,
    /// For each choice and each level, the points that are at least there.
    reaching: Vec<Vec<FixedBitSet>>,
    /// The points that are labelled true.
    inside: FixedBitSet,
    pub everything: FixedBitSet,
}

impl<'a> FeatureTable<'a> {
    pub fn new(points: &[(&Point, bool)], choices: &'a [PricedFeature]) -> Self {
        let level =
            |choice: &PricedFeature, point| (choice.feature.value(point).clamp(-REACH, REACH + 1) + REACH) as u8;
        let rows = points.iter().flat_map(|(point, _)| choices.iter().map(|choice| level(choice, point))).collect_vec();
        let none = FixedBitSet::with_capacity(points.len());
        let (mut inside, mut everything) = (none.clone(), none.clone());
        everything.insert_range(..);
        let mut reaching = vec![vec![none; LEVELS]; choices.len()];
        for (point, &(_, label)) in points.iter().enumerate() {
            inside.set(point, label);
            for (sets, &level) in reaching.iter_mut().zip(&rows[point * choices.len()..]) {
                sets[usize::from(level)].insert(point);
            }
        }
        for (choice, level) in (0..choices.len()).cartesian_product((1..LEVELS).rev()) {
            let (lower, higher) = reaching[choice].split_at_mut(level);
            lower[level - 1].union_with(&higher[0]);
        }
        Self { choices, rows, reaching, inside, everything }
    }

    /// The points of `among` at which all of `cuts` hold.
    pub fn passing(&self, cuts: &[Cut], among: &FixedBitSet) -> FixedBitSet {
        let mut left = among.clone();
        for cut in cuts {
            let reaching = &self.reaching[cut.choice][usize::from(cut.level)];
            if cut.at_least { left.intersect_with(reaching) } else { left.difference_with(reaching) }
        }
        left
    }

    pub fn labelled(&self, label: bool, among: &FixedBitSet) -> FixedBitSet {
        part(among, &self.inside, label)
    }

    pub fn all_are(&self, label: bool, among: &FixedBitSet) -> bool {
        if label { among.is_subset(&self.inside) } else { among.is_disjoint(&self.inside) }
    }

    pub fn tally(&self, points: FixedBitSet) -> Tally {
        let counts = [false, true].map(|label| {
            let mut counts = vec![[0; LEVELS]; self.choices.len()];
            for point in self.labelled(label, &points).ones() {
                for (counts, &level) in counts.iter_mut().zip(&self.rows[point * self.choices.len()..]) {
                    counts[usize::from(level) % LEVELS] = u32::wrapping_add(counts[usize::from(level) % LEVELS], 1);
                }
            }
            counts
        });
        Tally { points, counts }
    }

    /// The tally of `points`, which are among those of `whole`. If they are most of them, it counts the others.
    pub fn tally_within(&self, whole: &Tally, points: FixedBitSet) -> Tally {
        let others = part(&whole.points, &points, false);
        if points.count_ones(..) <= others.count_ones(..) {
            return self.tally(points);
        }
        let mut counts = self.tally(others).counts;
        for (counts, totals) in counts.iter_mut().zip(&whole.counts) {
            let pairs = counts.as_flattened_mut().iter_mut().zip(totals.as_flattened());
            pairs.for_each(|(count, total)| *count = total.wrapping_sub(*count));
        }
        Tally { points, counts }
    }

    /// Visits each cut that removes from `tally` a point without `label`, with the numbers of points with and without
    /// it that the cut keeps.
    pub fn for_each_cut(&self, tally: &Tally, label: bool, mut visit: impl FnMut(Cut, f64, f64)) {
        for (choice, PricedFeature { reach, .. }) in self.choices.iter().enumerate() {
            let counts = [label, !label].map(|side| &tally.counts[usize::from(side)][choice]);
            let total = counts.map(|counts| counts.iter().sum::<u32>());
            let first = (REACH + 1 - reach.min(&REACH)) as usize;
            let mut below = counts.map(|counts| counts[..first - 1].iter().sum::<u32>());
            for level in first..LEVELS - first {
                below = [0, 1].map(|side| below[side] + counts[side][level - 1]);
                let above = [0, 1].map(|side| total[side] - below[side]);
                for (at_least, [right, wrong]) in [(false, below), (true, above)] {
                    if right > 0 && wrong < total[1] {
                        visit(Cut { choice, level: level as u8, at_least }, right.into(), wrong.into());
                    }
                }
            }
        }
    }

    pub fn price(&self, cut: Cut) -> f64 {
        let distance = (f64::from(cut.level) - REACH as f64 - 0.5).abs() - 0.5;
        self.choices[cut.choice].price * (1.0 + 0.1 * distance + 0.03 * distance * distance)
    }

    pub fn literal(&self, cut: Cut) -> Threshold {
        let feature = self.choices[cut.choice].feature.clone();
        Threshold { feature, bound: i64::from(cut.level) - REACH, at_least: cut.at_least }
    }

    /// The cuts of `rule`, if all its literals are among the choices.
    pub fn cuts_of(&self, rule: &ListRule) -> Option<Vec<Cut>> {
        let cut = |literal: &Threshold| {
            let choice = self.choices.iter().position(|choice| choice.feature == literal.feature)?;
            let allowed = (1 - self.choices[choice].reach..=self.choices[choice].reach).contains(&literal.bound);
            allowed.then(|| Cut { choice, level: (literal.bound + REACH) as u8, at_least: literal.at_least })
        };
        rule.literals.iter().map(cut).collect()
    }
}
