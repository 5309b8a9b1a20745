//! Fits one rule to ever deeper tables until it predicts one, and mends it where a proof refutes it.

use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::{Atom, Builder, Formula};
use nimstrata_fit::Points;
use nimstrata_fit::orbits::OrbitFitter;
use nimstrata_notation::formula::Outlined;
use nimstrata_prove::find_point;
use nimstrata_table::TableError;

use super::rule::Rule;
use super::series::OrbitSeries;
use crate::search::effort;

/// A rule in short forms gets this share of the work. It is quick where it works at all.
const PLAIN_SHARE: u64 = 4;

/// A rule that is right on all the tables that it has met.
pub struct Conjecture<'c> {
    pub rule: Rule<'c>,
    pub formula: Formula,
    /// The index of the last table that it was fitted on.
    pub fitted_on: usize,
}

/// The tables of one game.
pub struct RuleFitter<'a> {
    pub series: OrbitSeries<'a>,
    pub variables: Vec<String>,
    pub(super) hints: &'a [Atom],
    pub(super) work: u64,
    pub(super) budget: &'a Budget,
}

impl RuleFitter<'_> {
    /// What becomes of `rule` when it is fitted to each table that refutes it, unless it grows past `most_atoms`.
    pub(super) fn conjecture<'c>(
        &self,
        mut rule: Rule<'c>,
        most_atoms: u64,
    ) -> Result<Option<Conjecture<'c>>, TableError> {
        let (budget, mut fitted_on) = (&self.allowance(&rule), None);
        for index in 0.. {
            let Some(table) = self.series.get(index)? else { break };
            if index > 0 && rule.count_misses(&table.positions, budget)? == 0 {
                break;
            } else if !self.refit(&mut rule, &table.positions, most_atoms, budget)? {
                return Ok(None);
            }
            fitted_on = Some(index);
        }
        Ok(fitted_on.and_then(|fitted_on| self.worded(rule, fitted_on, most_atoms)))
    }

    /// `conjecture`, fitted again with `truths`, which are the least positions of their orbits.
    pub fn mended<'c>(
        &self,
        conjecture: Conjecture<'c>,
        truths: &Points,
        most_atoms: u64,
    ) -> Result<Option<Conjecture<'c>>, TableError> {
        let (Conjecture { mut rule, fitted_on, .. }, mut positions) = (conjecture, truths.clone());
        for table in self.series.get(fitted_on + 1)?.or(self.series.get(fitted_on)?).iter() {
            table.positions.iter().for_each(|(position, is_p)| positions.push(position, is_p));
        }
        let (is_refuted, budget) = (rule.count_misses(truths, self.budget)? > 0, &self.allowance(&rule));
        let is_mended = is_refuted && self.refit(&mut rule, &positions, most_atoms, budget)?;
        Ok(is_mended.then(|| self.worded(rule, fitted_on, most_atoms)).flatten())
    }

    /// Fits the top layer of `rule` at each place where it misses `positions`. It says whether all are now right.
    pub(super) fn refit(
        &self,
        rule: &mut Rule,
        positions: &Points,
        most_atoms: u64,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let mut is_right = true;
        for (index, (_, columns)) in rule.coordinates.places.iter().enumerate() {
            let (points, earlier) = (rule.points(positions, index, budget)?, &rule.top[index]);
            if earlier.misses(&points, columns, budget)?.is_empty() {
                continue;
            }
            let most_atoms = most_atoms.saturating_sub(rule.atom_count() - earlier.atom_count()).max(most_atoms / 4);
            let fitter = OrbitFitter { columns, is_rich: rule.is_rich, hints: self.hints, most_atoms, budget };
            let found = fitter.fit(&points, Some(earlier).filter(|earlier| earlier.atom_count() > 0))?;
            is_right &= found.is_ok();
            rule.top[index] = found.unwrap_or_else(|part| part);
        }
        Ok(is_right)
    }

    /// `rule` without what mends only few positions of the first table.
    pub(super) fn simplified<'c>(&self, rule: &Rule<'c>) -> Result<Rule<'c>, TableError> {
        let (mut simple, Some(table)) = (rule.clone(), self.series.get(0)?) else { return Ok(rule.clone()) };
        for (index, (top, (_, columns))) in simple.top.iter_mut().zip(&rule.coordinates.places).enumerate() {
            *top = top.simplified(&rule.points(&table.positions, index, self.budget)?, columns, self.budget)?;
        }
        Ok(simple)
    }

    fn allowance(&self, rule: &Rule) -> Budget {
        self.budget.with_work(if rule.is_rich { self.work } else { self.work / PLAIN_SHARE })
    }

    fn worded<'c>(&self, rule: Rule<'c>, fitted_on: usize, most_atoms: u64) -> Option<Conjecture<'c>> {
        let formula = (rule.atom_count() <= most_atoms).then(|| rule.formula(&self.variables))??;
        let formula = self.bare(&rule, &formula).unwrap_or(formula);
        (formula.atom_count() <= most_atoms).then_some(Conjecture { rule, formula, fitted_on })
    }

    /// `rule` with no sorting and no `up to`, if it is symmetric as it stands and so says the same as `formula`.
    fn bare(&self, rule: &Rule, formula: &Formula) -> Option<Formula> {
        let coordinates = &rule.coordinates.bare();
        let (bare, mut builder) = (Rule { coordinates, ..rule.clone() }.formula(&self.variables)?, Builder::default());
        let [one, other] = [formula, &bare].map(|each| builder.import(each));
        let (differ, budget) = (builder.differ(one, other), &self.budget.with_work(effort::BARE_RULE_WORK));
        (find_point(&builder.finish(differ), self.variables.len(), budget) == Ok(None)).then_some(bare)
    }
}
