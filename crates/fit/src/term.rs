//! The search for one conjunction that holds on many wanted points and on no unwanted one.
//!
//! Terms grow greedily from each of the best few first literals, by Quinlan's information gain (FOIL) or by Cohen and
//! Singer's difference of roots (SLIPPER), and are then improved by exchanging literals.

use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};

use super::literal::{Literal, Row, Term, cost};
use super::measure::{ATOM_COST, Column};
use super::score::Criterion;

/// A term that needs more literals than this is a list of points, not a description.
const MAX_LITERALS: usize = 40;

/// The columns that terms may use, and the points that they must avoid.
pub struct TermSearch<'a> {
    pub columns: &'a [Column],
    pub unwanted: &'a [Row],
    /// How many first literals are followed up.
    pub breadth: usize,
    pub budget: &'a Budget,
}

impl TermSearch<'_> {
    /// The rows on which `term` holds.
    pub fn passing(&self, term: &[Literal], rows: &[Row]) -> Vec<Row> {
        let mut rows = rows.to_vec();
        term.iter().for_each(|literal| rows.retain(|&row| literal.holds(self.columns, row)));
        rows
    }

    /// A cheap term that holds on many of `wanted`.
    pub fn largest(&self, wanted: &[Row]) -> Result<Option<Term>, Stop> {
        if let Some(term) = self.cheapest(wanted)? {
            return Ok(Some(term));
        }
        let mut found: Vec<Term> = Vec::new();
        for criterion in [Criterion::Information, Criterion::Roots] {
            for first in self.ranked(wanted, self.unwanted, criterion, self.breadth)? {
                found.extend(self.grow(vec![first], wanted, criterion)?);
            }
        }
        let mut best: Option<(f64, Term)> = None;
        for term in found.into_iter().map(|term| self.pruned(term)).update(|term| term.sort()).unique() {
            let term = self.widened(term, wanted)?;
            let worth = self.passing(&term, wanted).len() as f64 / f64::from(cost(&term) + 4 * ATOM_COST);
            if best.as_ref().is_none_or(|(most, _)| worth > *most) {
                best = Some((worth, term));
            }
        }
        Ok(best.map(|(_, term)| term))
    }

    /// A cheap term that holds on all of `wanted`.
    pub fn cheapest(&self, wanted: &[Row]) -> Result<Option<Term>, Stop> {
        if self.unwanted.is_empty() {
            return Ok(Some(Vec::new()));
        }
        if self.hull_holds_unwanted(wanted)? {
            return Ok(None);
        }
        let mut best: Option<Term> = None;
        for first in self.ranked(wanted, self.unwanted, Criterion::KeepAll, self.breadth)? {
            let Some(term) = self.grow(vec![first], wanted, Criterion::KeepAll)? else { break };
            let term = self.pruned(term);
            if best.as_ref().is_none_or(|best| cost(&term) < cost(best)) {
                best = Some(term);
            }
        }
        best.map(|term| self.shortened(term, wanted)).transpose()
    }

    /// `term` with further literals that rid it of unwanted points and keep many of `wanted`.
    pub fn mended(&self, term: Term, wanted: &[Row]) -> Result<Option<Term>, Stop> {
        let grown = self.grow(term, wanted, Criterion::Information)?;
        grown.map(|term| self.widened(self.pruned(term), wanted)).transpose()
    }

    /// `term` with literals exchanged for as long as that takes in more of `wanted`, or lowers the cost.
    pub fn widened(&self, mut term: Term, wanted: &[Row]) -> Result<Term, Stop> {
        let (mut index, mut tried) = (0, 0);
        while tried < term.len() {
            self.budget.spend((term.len() * self.unwanted.len() / 25) as u64)?;
            let before = (self.passing(&term, wanted).len(), u32::MAX - cost(&term));
            let mut other = term.clone();
            other.remove(index % term.len());
            let (kept, leaks) = (self.passing(&other, wanted), self.passing(&other, self.unwanted));
            let exchange = self.ranked(&kept, &leaks, Criterion::DropAll, 1)?.pop();
            let other = exchange.map(|literal| self.pruned([other, vec![literal]].concat()));
            match other.filter(|other| (self.passing(other, wanted).len(), u32::MAX - cost(other)) > before) {
                Some(better) => (term, tried) = (better, 0),
                None => (index, tried) = (index + 1, tried + 1),
            }
        }
        Ok(term)
    }

    /// `term`, which holds on all of `wanted`, with one literal in the place of two wherever that can be.
    pub fn shortened(&self, mut term: Term, wanted: &[Row]) -> Result<Term, Stop> {
        'shorter: loop {
            term = self.widened(term, wanted)?;
            if term.len() > 5 {
                return Ok(term);
            }
            for mut rest in term.iter().copied().combinations(term.len().saturating_sub(2)).filter(|_| term.len() > 1) {
                let leaks = self.passing(&rest, self.unwanted);
                let literal = self.ranked(wanted, &leaks, Criterion::KeepAll, 1)?.pop();
                if let Some(literal) = literal.filter(|&literal| self.passing(&[literal], &leaks).is_empty()) {
                    rest.push(literal);
                    term = self.pruned(rest);
                    continue 'shorter;
                }
            }
            return Ok(term);
        }
    }

    /// Adds literals until no unwanted point is left.
    fn grow(&self, mut term: Term, wanted: &[Row], criterion: Criterion) -> Result<Option<Term>, Stop> {
        let (mut kept, mut leaks) = (self.passing(&term, wanted), self.passing(&term, self.unwanted));
        while !leaks.is_empty() {
            let next = self.ranked(&kept, &leaks, criterion, 1)?.pop();
            let Some(literal) = next.filter(|_| term.len() < MAX_LITERALS) else { return Ok(None) };
            (kept, leaks) = (self.passing(&[literal], &kept), self.passing(&[literal], &leaks));
            term.push(literal);
        }
        Ok(Some(term))
    }

    /// `term` without the literals that the others make needless, dearest first.
    pub fn pruned(&self, mut term: Term) -> Term {
        term.sort_by_key(|literal| (literal.cost, *literal));
        let mut failures = vec![0_u8; self.unwanted.len()];
        let failed =
            |literal: Literal| self.unwanted.iter().map(move |&row| u8::from(!literal.holds(self.columns, row)));
        for &literal in &term {
            failures.iter_mut().zip(failed(literal)).for_each(|(count, fails)| *count += fails);
        }
        for index in (0..term.len()).rev() {
            if failures.iter().zip(failed(term[index])).all(|(&count, fails)| count > fails) {
                failures.iter_mut().zip(failed(term.remove(index))).for_each(|(count, fails)| *count -= fails);
            }
        }
        term
    }

    /// Whether some unwanted point lies, in every column, between the extremes of `wanted`, and in a column of
    /// residues among them. Only an inequation could exclude it, and those are left to the greedy search.
    fn hull_holds_unwanted(&self, wanted: &[Row]) -> Result<bool, Stop> {
        let mut inside = self.unwanted.to_vec();
        self.budget.spend(((self.columns.len() * (wanted.len() + 50) + 2 * inside.len()) / 100) as u64)?;
        for column in self.columns {
            let ranks = wanted.iter().map(|&row| column.ranks[row as usize]);
            if column.measure.modulus.is_some() {
                let residues = ranks.fold(0_u64, |set, rank| set | 1 << (rank % 64));
                inside.retain(|&row| residues >> (column.ranks[row as usize] % 64) & 1 == 1);
            } else {
                let (low, high) = ranks.fold((u16::MAX, 0), |(low, high), rank| (low.min(rank), high.max(rank)));
                inside.retain(|&row| (low..=high).contains(&column.ranks[row as usize]));
            }
            if inside.is_empty() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
