//! A cheap union of terms that holds on every wanted point.
//!
//! Terms are taken greedily. Then, as in the Espresso logic minimiser, each is rebuilt around the points that only it
//! covers, and pairs are merged.

use std::cmp::Reverse;

use itertools::Itertools;
use nimstrata_core::budget::Stop;

use super::literal::{Row, Term, cost};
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
        loop {
            let before = total(&terms);
            self.rebuild_each(&mut terms, wanted)?;
            self.merge_pairs(&mut terms, wanted)?;
            if total(&terms) >= before {
                return Ok(Some(terms));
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
            let old = terms.remove(index);
            let own = self.uncovered(&*terms, wanted);
            if own.is_empty() {
                continue;
            }
            let fresh = self.cheapest(&own)?.filter(|fresh| cost(fresh) < cost(&old));
            let term = fresh.map_or_else(|| self.shortened(old, &own), Ok)?;
            let wider = self.widened(term.clone(), wanted)?;
            let is_better = cost(&wider) <= cost(&term) && self.uncovered([&wider], &own).is_empty();
            terms.insert(index, if is_better { wider } else { term });
        }
        Ok(())
    }

    fn merge_pairs(&self, terms: &mut Vec<Term>, wanted: &[Row]) -> Result<(), Stop> {
        'merged: loop {
            let covered = terms.iter().map(|term| self.passing(term, wanted)).collect_vec();
            let mut owners = vec![0_u16; wanted.iter().max().map_or(0, |&row| usize::from(row) + 1)];
            covered.iter().flatten().for_each(|&row| owners[usize::from(row)] += 1);
            for (first, second) in (0..terms.len()).flat_map(|second| (0..second).map(move |first| (first, second))) {
                let rows = covered[first].iter().merge(&covered[second]).dedup_with_count();
                let own = rows.filter(|&(count, &row)| usize::from(owners[usize::from(row)]) == count);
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
