//! Grundy values of variables that no move ties to another, for entries of any size.
//!
//! Such a variable is a game of its own. Its values often repeat up to an added constant, and that is proved like any
//! region: beside a Nim heap `y`, the position `x` is P exactly when `y` is its value.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::{Builder, Form, Formula, Linear, Test};
use nimstrata_core::game::{Convention, Game, Kind, Rule, VectorRules, WrittenMove, WrittenRules};
use nimstrata_prove::{Prover, Verdict};
use nimstrata_table::VectorSearch;

use super::position::{vector_rules, whole_family};
use crate::model::Proof;

/// A search is quicker than a proof for an entry up to this.
const SMALL_ENTRY: u64 = 200;

/// The variables of one game whose values are proved so far.
#[derive(Default)]
pub struct LoneVariables {
    proved: BTreeMap<usize, Arc<Values>>,
    /// The games that were tried, each with the work that it got and what came of that. Many variables may play alike.
    tried: Vec<(Kind, u64, Option<Arc<Values>>)>,
}

/// Values to the end of the first period. Each later period repeats it, `rise` higher than the one before.
pub struct Values {
    first: Vec<u64>,
    start: usize,
    rise: u64,
}

impl LoneVariables {
    /// Tries, with so much `work` for each, to prove the values of the lone variables that are large in `entries`.
    /// Says whether any of those has proved values.
    pub fn prove_for(&mut self, game: &Game, entries: &[u64], work: u64, budget: &Budget) -> bool {
        let open =
            (0..entries.len()).filter(|at| entries[*at] > SMALL_ENTRY && !self.proved.contains_key(at)).collect_vec();
        let rules = (!open.is_empty()).then(|| vector_rules(game));
        for (variable, kind) in open.into_iter().filter_map(|at| Some((at, beside_a_nim_heap(rules.as_ref()?, at)?))) {
            let is_enough =
                |(known, had, values): &(Kind, u64, Option<_>)| *known == kind && (values.is_some() || *had >= work);
            let attempt = self.tried.iter().position(is_enough).unwrap_or_else(|| {
                let pair = Game::new(String::new(), kind.clone(), Some(Convention::Normal));
                self.tried.push((kind.clone(), work, Values::prove(&pair, work, budget).map(Arc::new)));
                self.tried.len() - 1
            });
            self.proved.extend(self.tried[attempt].2.clone().map(|values| (variable, values)));
        }
        self.proved.keys().any(|&variable| entries[variable] > SMALL_ENTRY)
    }

    /// What the proved variables add to the Grundy value, and `entries` with those at 0.
    pub fn split_off(&self, entries: &[u64]) -> Option<(u64, Vec<u64>)> {
        let (mut sum, mut rest) = (0, entries.to_vec());
        for (&variable, values) in &self.proved {
            sum ^= values.at(std::mem::take(&mut rest[variable]))? ^ values.first[0];
        }
        Some((sum, rest))
    }

    /// Where `rule` must lead to win from `entries`, whose Grundy value is `total`, if it moves a proved variable.
    pub fn target(&self, rule: &Rule, entries: &[u64], total: u64) -> Option<Formula> {
        let (&variable, values) = self.proved.iter().find(|(variable, _)| rule.updates.contains_key(variable))?;
        values.formula(&Linear::variable(variable), &Linear::number(values.at(entries[variable])? ^ total))
    }
}

impl Values {
    fn prove(pair: &Game, work: u64, budget: &Budget) -> Option<Self> {
        let allowance = || budget.with_work(work);
        let mut search = VectorSearch::new(&vector_rules(pair), Convention::Normal, &allowance()).ok()?;
        let searching = allowance();
        let values = (0..work.isqrt() / 4).map_while(|entry| search.grundy(&[entry, 0], &searching).ok()).collect_vec();
        let guess = Self::guess(&values)?;
        let region = guess.formula(&Linear::variable(0), &Linear::variable(1))?;
        let Verdict::Proved(certificate) = Prover::new(pair, &whole_family(pair)).attempt(&region, &allowance()) else {
            return None;
        };
        let theorem = Proof::check(pair, certificate, budget).ok()?.theorem;
        (*theorem.formula() == region && *theorem.family() == whole_family(pair)).then_some(guess)
    }

    /// The shortest pattern that `values` follow, if it ends in their first half.
    fn guess(values: &[u64]) -> Option<Self> {
        let with_period = |period: usize| {
            let rises = values.iter().zip(&values[period..]).map(|(low, high)| high.checked_sub(*low)).collect_vec();
            let rise = (*rises.last()?)?;
            let start = rises.iter().rposition(|&other| other != Some(rise)).map_or(0, |last| last + 1);
            (start + period <= values.len() / 2).then(|| Self { first: values[..start + period].to_vec(), start, rise })
        };
        (1..=values.len() / 2).filter_map(with_period).min_by_key(|guess| guess.first.len())
    }

    fn period(&self) -> u64 {
        (self.first.len() - self.start) as u64
    }

    /// The value of `entry`, unless it exceeds 64 bits.
    fn at(&self, entry: u64) -> Option<u64> {
        let periods = entry.saturating_sub(self.start as u64) / self.period();
        self.first[(entry - periods * self.period()) as usize].checked_add(periods.checked_mul(self.rise)?)
    }

    /// The statement that `entry` has the Grundy value `value`.
    fn formula(&self, entry: &Linear, value: &Linear) -> Option<Formula> {
        let (mut builder, mut cases, period) = (Builder::default(), Vec::new(), self.period());
        for (index, &first) in self.first.iter().enumerate() {
            let (past, above) = (entry.clone().plus(-(index as i64)), value.clone().plus(-i128::from(first)));
            let mut tests = vec![(past.clone(), Test::Equals(0)), (above.clone(), Test::Equals(0))];
            if index >= self.start {
                let on_the_line = above.times(period).plus_times(-i128::from(self.rise), &past);
                let in_the_class = Test::Congruent { residue: 0, modulus: period };
                tests = vec![(past.clone(), Test::AtLeast(0)), (past, in_the_class), (on_the_line, Test::Equals(0))];
            }
            let all = tests.iter().map(|(sum, test)| builder.compare(sum, *test)).collect::<Option<Vec<_>>>()?;
            cases.push(builder.and(all));
        }
        let root = builder.or(cases);
        Some(builder.finish(root))
    }
}

/// The game on `variable` and a Nim heap, if no move ties `variable` to another.
fn beside_a_nim_heap(rules: &VectorRules, variable: usize) -> Option<Kind> {
    let mut builder = Builder::default();
    let is_lower = builder.atom(Form::from_terms([(1, 1), (2, -1)]), Test::AtLeast(1));
    let (when, set) = (builder.finish(is_lower), [(1, Linear::variable(2))].into());
    let mut moves = vec![WrittenMove { choose: vec![String::new()], when, set }];
    for rule in rules.moves.iter().filter(|rule| entries_of(rule, rules.variables).contains(&variable)) {
        entries_of(rule, rules.variables).all(|entry| entry == variable).then_some(())?;
        let parameters = (0..rule.parameters).map(|index| (rules.variables + index, Linear::variable(2 + index)));
        let image = parameters.chain([(variable, Linear::variable(0))]).collect();
        let mut all = rule.condition.iter().map(|condition| builder.import_at(condition, &image)).collect_vec();
        all.extend(rule.bounds.iter().map(|bound| builder.compare(&bound.substitute(&image), Test::AtLeast(0))));
        let root = builder.and(all.into_iter().collect::<Option<Vec<_>>>()?);
        let (choose, when) = (vec![String::new(); rule.parameters], builder.finish(root));
        moves.push(WrittenMove { choose, when, set: [(0, rule.updates.get(&variable)?.substitute(&image))].into() });
    }
    let [domain, terminal] = [true, false].map(Formula::constant);
    let pair = WrittenRules { variables: vec!["x".to_owned(), "y".to_owned()], domain, terminal, moves };
    (rules.domain.is_none() && rules.places.is_none()).then_some(Kind::Written(pair)).filter(Kind::is_well_formed)
}

/// The entries of the position that `rule` reads or changes.
fn entries_of(rule: &Rule, variables: usize) -> impl Iterator<Item = usize> {
    let sums = rule.bounds.iter().chain(rule.updates.values()).flat_map(|sum| sum.terms().map(|term| term.0));
    let atoms =
        rule.condition.iter().flat_map(Formula::atoms).flat_map(|atom| atom.form.terms().iter().map(|term| term.0));
    sums.chain(atoms).chain(rule.updates.keys().copied()).filter(move |&entry| entry < variables)
}
