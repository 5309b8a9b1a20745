//! Tests a decision list by random walks inside each of its rules and just across the boundary.

use std::collections::BTreeMap;

use fastrand::Rng;
use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use rayon::prelude::*;

use super::oracle::{Oracle, Point, nudge};
use super::rules::{Feature, RuleList};

/// The length of a walk.
const WALK: usize = 24;
/// Walks for each rule that must find no miss before a list is settled.
const WALKS_PER_RULE: usize = 100;
/// A rule that has missed this often in one test has shown what is wrong with it.
const MISSES_PER_RULE: usize = 6;

/// A list made ready to decide many points: all its forms are evaluated at once, variable by variable.
struct CompiledList<'a> {
    list: &'a RuleList,
    /// For each variable, its coefficient in each feature that is linear.
    columns: Vec<Vec<i64>>,
    /// The other features, each with its number.
    residues: Vec<(usize, &'a Feature)>,
    /// For each literal of each rule, the number of its feature, its bound, and whether that is a floor.
    rules: Vec<Vec<(usize, i64, bool)>>,
}

impl<'a> CompiledList<'a> {
    fn new(list: &'a RuleList, variables: usize) -> Self {
        let features = list.literals().map(|literal| &literal.feature).sorted().dedup().collect_vec();
        let column = |variable| features.iter().map(|feature| feature.coefficient(variable)).collect();
        let number = |feature| features.partition_point(|&other| other < feature);
        let rules = list.rules.iter().map(|rule| {
            rule.literals.iter().map(|literal| (number(&literal.feature), literal.bound, literal.at_least)).collect()
        });
        let residues = features.iter().copied().enumerate().filter(|(_, each)| matches!(each, Feature::Residue { .. }));
        let (columns, residues) = ((0..variables).map(column).collect(), residues.collect());
        Self { list, columns, residues, rules: rules.collect() }
    }

    /// The rule that decides `point` (one past the last if none does), and its label. `values` is scratch space.
    fn decide(&self, point: &[u64], values: &mut Vec<i64>) -> (usize, bool) {
        values.clear();
        values.resize(self.columns[0].len(), 0);
        for (&count, column) in point.iter().zip(&self.columns).filter(|&(&count, _)| count > 0) {
            values.iter_mut().zip(column).for_each(|(value, coefficient)| *value += coefficient * count as i64);
        }
        self.residues.iter().for_each(|&(number, feature)| values[number] = feature.value(point));
        let holds = |&(feature, bound, at_least): &(usize, i64, bool)| (values[feature] >= bound) == at_least;
        let rule = self.rules.iter().position(|literals| literals.iter().all(holds));
        rule.map_or((self.rules.len(), self.list.otherwise), |rule| (rule, self.list.rules[rule].label))
    }
}

/// The lists of one slice, and the oracle that they should agree with.
pub struct ListTester<'a> {
    /// By the colour of a point, less that of the base.
    lists: BTreeMap<u32, CompiledList<'a>>,
    base_colour: u32,
    open: &'a [usize],
    oracle: &'a Oracle<'a>,
}

/// A colour, and the number of a rule in its list.
type RuleId = Option<(u32, usize)>;

impl<'a> ListTester<'a> {
    pub fn new(
        lists: impl Iterator<Item = (u32, &'a RuleList)>,
        base: &[u64],
        open: &'a [usize],
        oracle: &'a Oracle,
    ) -> Self {
        let lists = lists.map(|(colour, list)| (colour, CompiledList::new(list, oracle.variables()))).collect();
        Self { lists, base_colour: oracle.colour(base), open, oracle }
    }

    /// Walks from `points`. Returns each miss and the point before it.
    pub fn misses(&self, points: &[&Point], rng: &mut Rng, budget: &Budget) -> Result<Vec<Point>, Stop> {
        let places = points.par_iter().map_init(Vec::new, |values, point| self.decide(point, values).0);
        let by_rule = places.collect::<Vec<_>>().into_iter().zip(points.iter().copied()).into_group_map();
        let tasks = by_rule.into_iter().sorted_by_key(|(place, _)| *place).map(|task| (task, rng.fork())).collect_vec();
        let found =
            tasks.into_par_iter().map(|((place, starts), rng)| self.misses_of_rule(place, &starts, rng, budget));
        Ok(found.collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn decide(&self, point: &[u64], values: &mut Vec<i64>) -> (RuleId, bool) {
        let colour = self.oracle.colour(point) ^ self.base_colour;
        let Some(list) = self.lists.get(&colour) else { return (None, false) };
        let (rule, label) = list.decide(point, values);
        (Some((colour, rule)), label)
    }

    fn misses_of_rule(
        &self,
        place: RuleId,
        starts: &[&Point],
        mut rng: Rng,
        budget: &Budget,
    ) -> Result<Vec<Point>, Stop> {
        let (mut found, mut values) = (Vec::new(), Vec::new());
        for _ in 0..WALKS_PER_RULE {
            budget.spend(4 * WALK as u64)?;
            let mut point = starts[rng.usize(..starts.len())].clone();
            let mut next = point.clone();
            for _ in 0..WALK {
                next.clone_from(&point);
                nudge(&mut next, self.open, &mut rng);
                let Some(truth) = (next != point).then(|| self.oracle.label(&next)).flatten() else { continue };
                let (reached, label) = self.decide(&next, &mut values);
                if label != truth {
                    found.extend([point, next]);
                    break;
                } else if reached == place {
                    std::mem::swap(&mut point, &mut next);
                }
            }
            if found.len() >= 2 * MISSES_PER_RULE {
                break;
            }
        }
        Ok(found)
    }
}
