//! The value of every feature at every labelled point, stored so that rules are quick to apply and to score.

use itertools::Itertools;

use super::oracle::Point;
use super::rules::{Feature, Literal, Rule};

/// The value of a feature is stored as its distance above `-REACH`, and cut off at both ends.
const REACH: i64 = 15;
const LEVELS: usize = 2 * REACH as usize + 2;

/// A feature, and the bounds that a rule may put on it.
#[derive(Clone, Debug)]
pub struct Choice {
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

/// Some of the points, as bits.
#[derive(Clone)]
pub struct Subset(Vec<u64>);

impl Subset {
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    /// Keeps the points that are in `other`, or those that are not.
    pub fn keep(&mut self, other: &Self, inside: bool) {
        let flip = if inside { 0 } else { u64::MAX };
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= other ^ flip);
    }

    pub fn part(&self, other: &Self, inside: bool) -> Self {
        let mut part = self.clone();
        part.keep(other, inside);
        part
    }

    fn points(&self) -> impl Iterator<Item = usize> {
        let bits = |word: u64| std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        let in_word = move |(index, &word): (usize, &u64)| {
            bits(word).take_while(|&rest| rest != 0).map(move |rest| 64 * index + rest.trailing_zeros() as usize)
        };
        self.0.iter().enumerate().flat_map(in_word)
    }
}

/// Some points, and for each label and each choice, how many of them are at each level.
#[derive(Clone)]
pub struct Tally {
    pub points: Subset,
    counts: [Vec<[u32; LEVELS]>; 2],
}

pub struct Levels<'a> {
    pub choices: &'a [Choice],
    rows: Vec<u8>,
    /// For each choice and each level, the points that are at least there.
    reaching: Vec<Vec<Subset>>,
    /// The points that are labelled true.
    inside: Subset,
    pub everything: Subset,
}

impl<'a> Levels<'a> {
    pub fn new(points: &[(&Point, bool)], choices: &'a [Choice]) -> Self {
        let level = |choice: &Choice, point| (choice.feature.value(point).clamp(-REACH, REACH + 1) + REACH) as u8;
        let rows = points.iter().flat_map(|(point, _)| choices.iter().map(|choice| level(choice, point))).collect_vec();
        let (mut inside, mut everything) = (vec![0; points.len().div_ceil(64)], vec![0; points.len().div_ceil(64)]);
        let mut reaching = vec![vec![Subset(inside.clone()); LEVELS]; choices.len()];
        for (point, &(_, label)) in points.iter().enumerate() {
            let (word, bit) = (point / 64, 1 << (point % 64));
            everything[word] |= bit;
            inside[word] |= if label { bit } else { 0 };
            for (sets, &level) in reaching.iter_mut().zip(&rows[point * choices.len()..]) {
                sets[usize::from(level)].0[word] |= bit;
            }
        }
        for sets in &mut reaching {
            let mut higher = vec![0; inside.len()];
            for word in sets.iter_mut().rev().flat_map(|set| set.0.iter_mut().enumerate()) {
                higher[word.0] |= *word.1;
                *word.1 = higher[word.0];
            }
        }
        Self { choices, rows, reaching, inside: Subset(inside), everything: Subset(everything) }
    }

    /// The points of `among` at which all of `cuts` hold.
    pub fn passing(&self, cuts: &[Cut], among: &Subset) -> Subset {
        let mut left = among.clone();
        cuts.iter().for_each(|cut| left.keep(&self.reaching[cut.choice][usize::from(cut.level)], cut.at_least));
        left
    }

    pub fn labelled(&self, label: bool, among: &Subset) -> Subset {
        among.part(&self.inside, label)
    }

    pub fn all_are(&self, label: bool, among: &Subset) -> bool {
        self.labelled(!label, among).is_empty()
    }

    pub fn tally(&self, points: Subset) -> Tally {
        let counts = [false, true].map(|label| {
            let mut counts = vec![[0; LEVELS]; self.choices.len()];
            for point in self.labelled(label, &points).points() {
                for (counts, &level) in counts.iter_mut().zip(&self.rows[point * self.choices.len()..]) {
                    counts[usize::from(level) % LEVELS] = u32::wrapping_add(counts[usize::from(level) % LEVELS], 1);
                }
            }
            counts
        });
        Tally { points, counts }
    }

    /// The tally of `points`, which are among those of `whole`. If they are most of them, it counts the others.
    pub fn tally_within(&self, whole: &Tally, points: Subset) -> Tally {
        let others = whole.points.part(&points, false);
        if points.len() <= others.len() {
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
        for (choice, Choice { reach, .. }) in self.choices.iter().enumerate() {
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

    pub fn literal(&self, cut: Cut) -> Literal {
        let feature = self.choices[cut.choice].feature.clone();
        Literal { feature, bound: i64::from(cut.level) - REACH, at_least: cut.at_least }
    }

    /// The cuts of `rule`, if all its literals are among the choices.
    pub fn cuts_of(&self, rule: &Rule) -> Option<Vec<Cut>> {
        let cut = |literal: &Literal| {
            let choice = self.choices.iter().position(|choice| choice.feature == literal.feature)?;
            let allowed = (1 - self.choices[choice].reach..=self.choices[choice].reach).contains(&literal.bound);
            allowed.then(|| Cut { choice, level: (literal.bound + REACH) as u8, at_least: literal.at_least })
        };
        rule.literals.iter().map(cut).collect()
    }
}
