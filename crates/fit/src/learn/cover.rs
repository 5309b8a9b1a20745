//! Finds a short decision list for labelled points: again and again, the pure rule that settles most for its price.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};

use super::features::{Cut, FeatureTable, PricedFeature, Tally, part};
use super::oracle::Point;
use super::rules::{ListRule, RuleList};

/// How many unfinished rules the search keeps at each length.
const BEAM: usize = 4;
/// How much better than a rule of the previous list a new one must be. Without this, lists never settle.
const REPLACEMENT_MARGIN: f64 = 1.15;

/// A conjunction, with the unsettled points at which it holds.
#[derive(Clone)]
struct DraftRule {
    cuts: Vec<Cut>,
    label: bool,
    price: f64,
    covered: FixedBitSet,
}

impl DraftRule {
    fn worth(&self) -> f64 {
        self.covered.count_ones(..) as f64 / self.price
    }
}

struct RuleSearch<'a> {
    levels: FeatureTable<'a>,
    /// The points that no rule has settled yet.
    unsettled: Tally,
    budget: &'a Budget,
}

/// A list that gets every point right, or `None` if `choices` cannot tell the points apart.
/// To `patch` is to keep every rule of `previous` that is still right, and to search only when none is.
pub fn cover(
    points: &[(&Point, bool)],
    choices: &[PricedFeature],
    previous: &RuleList,
    patch: bool,
    budget: &Budget,
) -> Result<Option<RuleList>, Stop> {
    let levels = FeatureTable::new(points, choices);
    let mut search = RuleSearch { unsettled: levels.tally(levels.everything.clone()), levels, budget };
    let draft = |rule: &ListRule| Some(search.draft(search.levels.cuts_of(rule)?, rule.label));
    let mut known = previous.rules.iter().filter_map(draft).collect_vec();
    let mut rules = Vec::new();
    let otherwise = loop {
        let mut labels = [previous.otherwise, !previous.otherwise].into_iter();
        if let Some(label) = labels.find(|&label| search.levels.all_are(label, &search.unsettled.points)) {
            break label;
        }
        known.iter_mut().for_each(|draft| draft.covered.intersect_with(&search.unsettled.points));
        known.retain(|draft| !draft.covered.is_clear());
        let Some(rule) = search.next_rule(&known, patch)? else { return Ok(None) };
        let left = part(&search.unsettled.points, &rule.covered, false);
        search.unsettled = search.levels.tally_within(&search.unsettled, left);
        rules.push(rule);
    };
    search.prune(&mut rules, otherwise)?;
    let rule = |draft: DraftRule| ListRule {
        literals: draft.cuts.into_iter().sorted().map(|cut| search.levels.literal(cut)).collect(),
        label: draft.label,
    };
    Ok(Some(RuleList { rules: rules.into_iter().map(rule).collect(), otherwise }))
}

impl RuleSearch<'_> {
    fn draft(&self, cuts: Vec<Cut>, label: bool) -> DraftRule {
        let covered = self.levels.passing(&cuts, &self.unsettled.points);
        DraftRule { price: cuts.iter().map(|&cut| self.levels.price(cut)).sum(), cuts, label, covered }
    }

    fn is_pure(&self, draft: &DraftRule) -> bool {
        self.levels.all_are(draft.label, &draft.covered)
    }

    /// The best of the `known` rules that is pure, or a better one.
    fn next_rule(&self, known: &[DraftRule], patch: bool) -> Result<Option<DraftRule>, Stop> {
        let (pure, impure): (Vec<_>, Vec<_>) = known.iter().partition(|draft| self.is_pure(draft));
        let rated = pure.into_iter().map(|draft| (draft.worth(), draft));
        let mut best = rated.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, draft)| draft.clone());
        if patch && best.is_some() {
            return Ok(best);
        }
        let mut to_beat = best.as_ref().map_or(0.0, |draft| draft.worth() * REPLACEMENT_MARGIN);
        for label in [false, true] {
            // The first rule that broke may need no more than one further literal.
            let nearly = impure.first().copied().filter(|draft| draft.label == label);
            if let Some(draft) = self.search(label, nearly, to_beat)? {
                (to_beat, best) = (draft.worth(), Some(draft));
            }
        }
        Ok(best)
    }

    /// The best pure rule for `label` that a beam search finds, if it is worth more than `to_beat`.
    fn search(&self, label: bool, nearly: Option<&DraftRule>, mut to_beat: f64) -> Result<Option<DraftRule>, Stop> {
        let (levels, unsettled) = (&self.levels, &self.unsettled.points);
        let prior = (levels.labelled(label, unsettled).count_ones(..) as f64 / unsettled.count_ones(..) as f64).ln();
        let mut best = None;
        let mut beam = vec![(Vec::new(), self.unsettled.clone())];
        beam.extend(
            nearly.map(|draft| (draft.cuts.clone(), levels.tally_within(&self.unsettled, draft.covered.clone()))),
        );
        while !beam.is_empty() {
            let mut promising = Vec::new();
            let mut pure: Option<(f64, &[Cut], Cut)> = None;
            for draft @ (cuts, tally) in &beam {
                self.budget.spend(20 + (tally.points.count_ones(..) * levels.choices.len() / 256) as u64)?;
                let paid: f64 = cuts.iter().map(|&cut| levels.price(cut)).sum();
                levels.for_each_cut(tally, label, |cut, right, wrong| {
                    let price = paid + levels.price(cut);
                    let worth = right / price;
                    if wrong == 0.0 && pure.is_none_or(|(best, ..)| worth > best) {
                        pure = Some((worth, cuts, cut));
                    } else if wrong > 0.0 && worth > to_beat * 0.7 {
                        let gain = right * ((right / (right + wrong)).ln() - prior) / (price + 4.0);
                        promising.push((gain, draft, cut));
                    }
                });
            }
            if let Some((_, cuts, cut)) = pure {
                let rule = self.trimmed([cuts, &[cut]].concat(), label);
                if rule.worth() > to_beat {
                    (to_beat, best) = (rule.worth(), Some(rule));
                }
            }
            // Drafts that differ only in their constants count once, so a few more than the beam are ranked.
            let ranked = promising.into_iter().k_largest_by(16 * BEAM, |a, b| a.0.total_cmp(&b.0));
            let distinct = ranked.unique_by(|(_, (cuts, _), cut)| {
                cuts.iter().chain([cut]).map(|cut| (cut.choice, cut.at_least)).sorted().collect_vec()
            });
            let extended = distinct.take(BEAM).map(|(_, (cuts, tally), cut)| {
                ([cuts, &[cut][..]].concat(), levels.tally_within(tally, levels.passing(&[cut], &tally.points)))
            });
            beam = extended.collect();
        }
        Ok(best)
    }

    /// The pure rule `cuts` without the cuts that later ones made needless.
    fn trimmed(&self, mut cuts: Vec<Cut>, label: bool) -> DraftRule {
        for index in (0..cuts.len() - 1).rev() {
            let cut = cuts.remove(index);
            if !self.levels.all_are(label, &self.levels.passing(&cuts, &self.unsettled.points)) {
                cuts.insert(index, cut);
            }
        }
        self.draft(cuts, label)
    }

    /// Drops the rules whose points the rest of the list gets right too, dearest first.
    fn prune(&self, rules: &mut Vec<DraftRule>, otherwise: bool) -> Result<(), Stop> {
        let levels = &self.levels;
        self.budget.spend((levels.everything.len() * rules.len().pow(2) / 1024) as u64)?;
        let passing = rules.iter().map(|rule| levels.passing(&rule.cuts, &levels.everything)).collect_vec();
        let mut alive = vec![true; rules.len()];
        for rule in (0..rules.len()).sorted_by_key(|&rule| Reverse(rules[rule].cuts.len())) {
            let mut own = passing[rule].clone();
            (0..rule).filter(|&earlier| alive[earlier]).for_each(|earlier| own.difference_with(&passing[earlier]));
            let later_are_right = (rule + 1..rules.len()).filter(|&later| alive[later]).all(|later| {
                let is_right = levels.all_are(rules[later].label, &part(&own, &passing[later], true));
                own.difference_with(&passing[later]);
                is_right
            });
            alive[rule] = !(later_are_right && levels.all_are(otherwise, &own));
        }
        let mut alive = alive.into_iter();
        rules.retain(|_| alive.next() == Some(true));
        Ok(())
    }
}
