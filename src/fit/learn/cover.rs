//! Finds a short decision list for labelled points: again and again, the pure rule that settles most for its price.

use std::cmp::Reverse;

use itertools::Itertools;

use super::oracle::Point;
use super::rules::{Feature, Literal, Rule, RuleList};
use crate::budget::{Budget, Stop};

/// How many unfinished rules the search keeps at each length.
const BEAM: usize = 4;
/// The value of a feature is stored as its distance above `-REACH`, and cut off at both ends.
const REACH: i64 = 31;
const LEVELS: usize = 2 * REACH as usize + 2;
/// How much better than a rule of the previous list a new one must be. Without this, lists never settle.
const LOYALTY: f64 = 1.15;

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
struct Cut {
    choice: usize,
    level: u8,
    at_least: bool,
}

/// A conjunction, with the unsettled points at which it holds.
#[derive(Clone)]
struct Draft {
    cuts: Vec<Cut>,
    label: bool,
    price: f64,
    covered: Vec<u32>,
}

impl Draft {
    fn worth(&self) -> f64 {
        self.covered.len() as f64 / self.price
    }
}

/// The level of every feature at every point.
struct Levels<'a> {
    choices: &'a [Choice],
    rows: Vec<u8>,
    labels: Vec<bool>,
    budget: &'a Budget,
}

/// A list that gets every point right, or `None` if `choices` cannot tell the points apart.
/// To `patch` is to keep every rule of `previous` that is still right, and to search only when none is.
pub fn cover(
    points: &[(Point, bool)],
    choices: &[Choice],
    previous: &RuleList,
    patch: bool,
    budget: &Budget,
) -> Result<Option<RuleList>, Stop> {
    let level = |choice: &Choice, point: &Point| (choice.feature.value(point).clamp(-REACH, REACH + 1) + REACH) as u8;
    let rows = points.iter().flat_map(|(point, _)| choices.iter().map(move |choice| level(choice, point))).collect();
    let levels = Levels { choices, rows, labels: points.iter().map(|&(_, label)| label).collect(), budget };
    let mut known = previous.rules.iter().filter_map(|rule| Some((levels.cuts_of(rule)?, rule.label))).collect_vec();

    let mut unsettled = (0..points.len() as u32).collect_vec();
    let mut rules = Vec::new();
    while !unsettled.iter().map(|&point| levels.label(point)).all_equal() {
        let kept = known.iter().map(|(cuts, label)| levels.draft(cuts.clone(), *label, &unsettled));
        let (pure, impure): (Vec<_>, Vec<_>) = kept.partition(|draft| levels.is_pure(draft));
        known.retain(|(cuts, _)| {
            pure.iter().chain(&impure).any(|draft| draft.cuts == *cuts && !draft.covered.is_empty())
        });
        let mut best = pure.into_iter().max_by(|a, b| a.worth().total_cmp(&b.worth()));
        let mut to_beat = best.as_ref().map_or(0.0, |draft| draft.worth() * LOYALTY);
        let labels: &[bool] = if patch && best.is_some() { &[] } else { &[false, true] };
        for &label in labels {
            // The first rule that broke may need no more than one further literal.
            let nearly = impure.iter().find(|draft| !draft.covered.is_empty()).filter(|draft| draft.label == label);
            if let Some(draft) = levels.search(label, nearly, &unsettled, to_beat)? {
                (to_beat, best) = (draft.worth(), Some(draft));
            }
        }
        let Some(draft) = best else { return Ok(None) };
        unsettled.retain(|&point| !levels.all_hold(&draft.cuts, point));
        rules.push((draft.cuts, draft.label));
    }
    let otherwise = unsettled.first().map_or(previous.otherwise, |&point| levels.label(point));
    levels.prune(&mut rules, otherwise)?;
    let rule = |(cuts, label): (Vec<Cut>, bool)| Rule {
        literals: cuts.into_iter().sorted().map(|cut| levels.literal(cut)).collect(),
        label,
    };
    Ok(Some(RuleList { rules: rules.into_iter().map(rule).collect(), otherwise }))
}

impl Levels<'_> {
    fn row(&self, point: u32) -> &[u8] {
        &self.rows[point as usize * self.choices.len()..][..self.choices.len()]
    }

    fn label(&self, point: u32) -> bool {
        self.labels[point as usize]
    }

    fn all_hold(&self, cuts: &[Cut], point: u32) -> bool {
        let row = self.row(point);
        cuts.iter().all(|cut| (row[cut.choice] >= cut.level) == cut.at_least)
    }

    fn literal(&self, cut: Cut) -> Literal {
        let feature = self.choices[cut.choice].feature.clone();
        Literal { feature, bound: i64::from(cut.level) - REACH, at_least: cut.at_least }
    }

    fn cuts_of(&self, rule: &Rule) -> Option<Vec<Cut>> {
        let cut = |literal: &Literal| {
            let choice = self.choices.iter().position(|choice| choice.feature == literal.feature)?;
            let allowed = (1 - self.choices[choice].reach..=self.choices[choice].reach).contains(&literal.bound);
            allowed.then(|| Cut { choice, level: (literal.bound + REACH) as u8, at_least: literal.at_least })
        };
        rule.literals.iter().map(cut).collect()
    }

    fn price(&self, cut: Cut) -> f64 {
        let distance = (f64::from(cut.level) - REACH as f64 - 0.5).abs() - 0.5;
        self.choices[cut.choice].price * (1.0 + 0.1 * distance + 0.03 * distance * distance)
    }

    fn draft(&self, cuts: Vec<Cut>, label: bool, among: &[u32]) -> Draft {
        let covered = among.iter().copied().filter(|&point| self.all_hold(&cuts, point)).collect();
        Draft { price: cuts.iter().map(|&cut| self.price(cut)).sum(), cuts, label, covered }
    }

    fn is_pure(&self, draft: &Draft) -> bool {
        !draft.covered.is_empty() && draft.covered.iter().all(|&point| self.label(point) == draft.label)
    }

    /// The best pure rule for `label` that a beam search finds, if it is worth more than `to_beat`.
    fn search(
        &self,
        label: bool,
        nearly: Option<&Draft>,
        unsettled: &[u32],
        mut to_beat: f64,
    ) -> Result<Option<Draft>, Stop> {
        let prior = unsettled.iter().filter(|&&point| self.label(point) == label).count() as f64;
        let prior = (prior / unsettled.len() as f64).ln();
        let mut best = None;
        let mut beam = vec![self.draft(Vec::new(), label, unsettled)];
        beam.extend(nearly.cloned());
        while !beam.is_empty() {
            let mut promising = Vec::new();
            let mut pure: Option<(f64, &Draft, Cut)> = None;
            for draft in &beam {
                self.budget.spend(20 + (draft.covered.len() * self.choices.len() / 64) as u64)?;
                self.for_each_cut(draft, |cut, right, wrong| {
                    let price = draft.price + self.price(cut);
                    let worth = right / price;
                    if wrong == 0.0 && pure.is_none_or(|(best, ..)| worth > best) {
                        pure = Some((worth, draft, cut));
                    } else if wrong > 0.0 && worth > to_beat * 0.7 {
                        let gain = right * ((right / (right + wrong)).ln() - prior) / (price + 4.0);
                        promising.push((gain, draft, cut));
                    }
                });
            }
            if let Some((_, draft, cut)) = pure {
                let rule = self.trimmed([&draft.cuts[..], &[cut]].concat(), label, unsettled);
                if rule.worth() > to_beat {
                    (to_beat, best) = (rule.worth(), Some(rule));
                }
            }
            promising.sort_by(|a, b| b.0.total_cmp(&a.0));
            let extended = promising
                .into_iter()
                .unique_by(|&(_, draft, cut)| {
                    let cuts = draft.cuts.iter().chain([&cut]);
                    cuts.map(|cut| (cut.choice, cut.at_least)).sorted().collect_vec()
                })
                .map(|(_, draft, cut)| self.draft([&draft.cuts[..], &[cut]].concat(), label, &draft.covered));
            beam = extended.take(BEAM).collect();
        }
        Ok(best)
    }

    /// Visits each cut that removes a wrong point from `draft`, with the numbers of right and wrong ones that it keeps.
    fn for_each_cut(&self, draft: &Draft, mut visit: impl FnMut(Cut, f64, f64)) {
        let mut counts = vec![[[0u32; LEVELS]; 2]; self.choices.len()];
        let mut total = [0u32; 2];
        for &point in &draft.covered {
            let side = usize::from(self.label(point) != draft.label);
            total[side] += 1;
            for (counts, &level) in counts.iter_mut().zip(self.row(point)) {
                counts[side][usize::from(level) % LEVELS] += 1;
            }
        }
        for (choice, counts) in counts.iter().enumerate() {
            let reach = self.choices[choice].reach.min(REACH);
            let first = (REACH + 1 - reach) as usize;
            let mut below = counts.map(|counts| counts[..first - 1].iter().sum::<u32>());
            for level in first..=(REACH + reach) as usize {
                below = [0, 1].map(|side| below[side] + counts[side][level - 1]);
                for (at_least, [right, wrong]) in [(false, below), (true, [0, 1].map(|side| total[side] - below[side]))]
                {
                    if right > 0 && wrong < total[1] {
                        visit(Cut { choice, level: level as u8, at_least }, right.into(), wrong.into());
                    }
                }
            }
        }
    }

    /// The pure rule `cuts` without the cuts that later ones made needless.
    fn trimmed(&self, mut cuts: Vec<Cut>, label: bool, unsettled: &[u32]) -> Draft {
        for index in (0..cuts.len() - 1).rev() {
            let cut = cuts.remove(index);
            if unsettled.iter().any(|&point| self.label(point) != label && self.all_hold(&cuts, point)) {
                cuts.insert(index, cut);
            }
        }
        self.draft(cuts, label, unsettled)
    }

    /// Drops the rules whose points the rest of the list gets right too, dearest first.
    fn prune(&self, rules: &mut Vec<(Vec<Cut>, bool)>, otherwise: bool) -> Result<(), Stop> {
        self.budget.spend((self.labels.len() * rules.len() / 8) as u64)?;
        let mut alive = vec![true; rules.len()];
        let next_rule = |alive: &[bool], from: usize, point: u32| {
            (from..rules.len()).find(|&rule| alive[rule] && self.all_hold(&rules[rule].0, point))
        };
        let mut deciding = (0..self.labels.len() as u32).map(|point| next_rule(&alive, 0, point)).collect_vec();
        for rule in (0..rules.len()).sorted_by_key(|&rule| Reverse(rules[rule].0.len())) {
            let own = deciding.iter().positions(|&deciding| deciding == Some(rule));
            let heirs = own.map(|point| (point, next_rule(&alive, rule + 1, point as u32))).collect_vec();
            if heirs.iter().all(|&(point, heir)| heir.map_or(otherwise, |heir| rules[heir].1) == self.labels[point]) {
                alive[rule] = false;
                for (point, heir) in heirs {
                    deciding[point] = heir;
                }
            }
        }
        let mut alive = alive.into_iter();
        rules.retain(|_| alive.next() == Some(true));
        Ok(())
    }
}
