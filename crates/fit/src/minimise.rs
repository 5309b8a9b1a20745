//! A cheap union of terms that holds on every wanted point.
//!
//! Terms are taken greedily. Then, as in the Espresso logic minimiser, each is rebuilt around the points that only it
//! covers, and pairs are merged.

use std::cmp::Reverse;

use itertools::Itertools;
use nimstrata_core::budget::Stop;

use super::literal::{RankTest, Row, Term, cost};
use super::term::TermSearch;

fn total(terms: &[Term]) -> u32 {
    terms.iter().map(|term| cost(term)).sum()
}

impl TermSearch<'_> {
    /// Completes `start`, whose terms may be wrong, to a cover of `wanted`. It gives up past the cost `limit`.
    pub fn minimised(&self, start: Vec<Term>, wanted: &[Row], limit: u32) -> Result<Option<Vec<Term>>, Stop> {
        let (mut terms, broken): (Vec<_>, Vec<_>) =
            start.into_iter().partition(|term| self.passing(term, self.unwanted).is_empty());
        for term in broken {
            terms.extend(self.mended(term, &self.uncovered(&terms, wanted))?);
        }
        if !self.complete(&mut terms, wanted, limit)? {
            return Ok(None);
        }
        self.polish(&mut terms, wanted)?;
        Ok(Some(terms))
    }

    /// Makes a cover of `wanted` cheaper for as long as it can. If the budget stops it, the cover is still right.
    pub fn polish(&self, terms: &mut Vec<Term>, wanted: &[Row]) -> Result<(), Stop> {
        loop {
            let before = total(terms);
            self.rebuild_each(terms, wanted)?;
            self.merge_pairs(terms, wanted)?;
            if total(terms) >= before {
                return Ok(());
            }
        }
    }

    /// Raises each lower bound to the highest that another term has, as far as it loses no wanted point. One threshold
    /// for many terms is then written once.
    pub fn share_thresholds(&self, terms: &mut [Term], wanted: &[Row]) {
        let bounds = terms.concat().into_iter().filter(|literal| literal.relation == RankTest::AtLeast).collect_vec();
        for term in terms {
            let rows = self.passing(term, wanted);
            for literal in term.iter_mut().filter(|literal| literal.relation == RankTest::AtLeast) {
                let others = bounds.iter().filter(|other| other.column == literal.column);
                let loose = others.filter(|other| rows.iter().all(|&row| other.holds(self.columns, row)));
                *literal = *loose.max_by_key(|other| other.rank).unwrap_or(literal);
            }
        }
    }

    /// The rows on which no term holds.
    pub fn uncovered<'t>(&self, terms: impl IntoIterator<Item = &'t Term>, rows: &[Row]) -> Vec<Row> {
        let mut rows = rows.to_vec();
        for term in terms {
            rows.retain(|&row| !term.iter().all(|literal| literal.holds(self.columns, row)));
        }
        rows
    }

    fn complete(&self, terms: &mut Vec<Term>, wanted: &[Row], limit: u32) -> Result<bool, Stop> {
        let mut left = self.uncovered(&*terms, wanted);
        while !left.is_empty() {
            if total(terms) >= limit {
                return Ok(false);
            }
            let Some(term) = self.largest(&left)? else { return Ok(false) };
            left = self.uncovered([&term], &left);
            terms.push(term);
        }
        Ok(total(terms) <= limit)
    }

    /// Drops the terms that cover nothing of their own, and makes the others cheaper and wider.
    fn rebuild_each(&self, terms: &mut Vec<Term>, wanted: &[Row]) -> Result<(), Stop> {
        terms.sort_by_cached_key(|term| Reverse(self.passing(term, wanted).len()));
        for index in (0..terms.len()).rev() {
            let old = terms[index].clone();
            let own = self.uncovered(terms[..index].iter().chain(&terms[index + 1..]), &self.passing(&old, wanted));
            if own.is_empty() {
                terms.remove(index);
                continue;
            }
            let fresh = self.cheapest(&own)?.filter(|fresh| cost(fresh) < cost(&old));
            let term = fresh.map_or_else(|| self.shortened(old, &own), Ok)?;
            let wider = self.widened(term.clone(), wanted)?;
            let is_better = cost(&wider) <= cost(&term) && self.uncovered([&wider], &own).is_empty();
            terms[index] = if is_better { wider } else { term };
        }
        Ok(())
    }

    fn merge_pairs(&self, terms: &mut Vec<Term>, wanted: &[Row]) -> Result<(), Stop> {
        'merged: loop {
            let covered = terms.iter().map(|term| self.passing(term, wanted)).collect_vec();
            let mut owners = vec![0_u16; wanted.iter().max().map_or(0, |&row| row as usize + 1)];
            covered.iter().flatten().for_each(|&row| owners[row as usize] += 1);
            for (first, second) in (0..terms.len()).flat_map(|second| (0..second).map(move |first| (first, second))) {
                let rows = covered[first].iter().merge(&covered[second]).dedup_with_count();
                let own = rows.filter(|&(count, &row)| usize::from(owners[row as usize]) == count);
                let own = own.map(|(_, &row)| row).collect_vec();
                let merged = if own.is_empty() { None } else { self.cheapest(&own)? };
                if let Some(merged) = merged.filter(|term| cost(term) < cost(&terms[first]) + cost(&terms[second])) {
                    terms[first] = merged;
                    terms.remove(second);
                    continue 'merged;
                }
            }
            return Ok(());
        }
    }
}
