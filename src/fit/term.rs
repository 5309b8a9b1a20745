//! The search for one conjunction that holds on many wanted points and on no unwanted one.
//!
//! One histogram of a column scores all its thresholds at once. Terms grow greedily from each of the best few first
//! literals, by Quinlan's information gain (FOIL) or by Cohen and Singer's difference of roots (SLIPPER), and are
//! then improved by exchanging literals.

use itertools::Itertools;

use super::feature::{ATOM_COST, Column};
use super::literal::{Literal, Relation, Row, Term, cost};
use crate::budget::{Budget, Stop};

/// A term that needs more literals than this is a list of points, not a description.
const MAX_LITERALS: usize = 40;

/// What makes a literal good.
#[derive(Clone, Copy, PartialEq)]
enum Aim {
    Information,
    Roots,
    /// Keep every wanted point, and drop many unwanted ones.
    KeepAll,
    /// Drop every unwanted point, and keep many wanted ones.
    DropAll,
}

/// The columns that terms may use, and the points that they must avoid.
pub struct Terms<'a> {
    pub columns: &'a [Column],
    pub unwanted: &'a [Row],
    /// How many first literals are followed up.
    pub breadth: usize,
    pub budget: &'a Budget,
}

impl Terms<'_> {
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
        for aim in [Aim::Information, Aim::Roots] {
            for first in self.ranked(wanted, self.unwanted, aim, self.breadth)? {
                found.extend(self.grow(vec![first], wanted, aim)?);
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
        for first in self.ranked(wanted, self.unwanted, Aim::KeepAll, self.breadth)? {
            let Some(term) = self.grow(vec![first], wanted, Aim::KeepAll)? else { break };
            let term = self.pruned(term);
            if best.as_ref().is_none_or(|best| cost(&term) < cost(best)) {
                best = Some(term);
            }
        }
        best.map(|term| self.shortened(term, wanted)).transpose()
    }

    /// `term` with further literals that rid it of unwanted points and keep many of `wanted`.
    pub fn mended(&self, term: Term, wanted: &[Row]) -> Result<Option<Term>, Stop> {
        let grown = self.grow(term, wanted, Aim::Information)?;
        grown.map(|term| self.widened(self.pruned(term), wanted)).transpose()
    }

    /// `term` with literals exchanged for as long as that takes in more of `wanted`, or lowers the cost.
    pub fn widened(&self, mut term: Term, wanted: &[Row]) -> Result<Term, Stop> {
        let (mut index, mut tried) = (0, 0);
        while tried < term.len() {
            let before = (self.passing(&term, wanted).len(), u32::MAX - cost(&term));
            let mut other = term.clone();
            other.remove(index % term.len());
            let (kept, leaks) = (self.passing(&other, wanted), self.passing(&other, self.unwanted));
            let exchange = self.ranked(&kept, &leaks, Aim::DropAll, 1)?.pop();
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
                let literal = self.ranked(wanted, &leaks, Aim::KeepAll, 1)?.pop();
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
    fn grow(&self, mut term: Term, wanted: &[Row], aim: Aim) -> Result<Option<Term>, Stop> {
        let (mut kept, mut leaks) = (self.passing(&term, wanted), self.passing(&term, self.unwanted));
        while !leaks.is_empty() {
            let next = self.ranked(&kept, &leaks, aim, 1)?.pop();
            let Some(literal) = next.filter(|_| term.len() < MAX_LITERALS) else { return Ok(None) };
            (kept, leaks) = (self.passing(&[literal], &kept), self.passing(&[literal], &leaks));
            term.push(literal);
        }
        Ok(Some(term))
    }

    /// `term` without the literals that the others make needless, dearest first.
    fn pruned(&self, mut term: Term) -> Term {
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
        self.budget.spend((self.columns.len() * (wanted.len() + 50) / 100) as u64)?;
        for column in self.columns {
            let ranks = wanted.iter().map(|&row| column.ranks[usize::from(row)]);
            if column.feature.modulus.is_some() {
                let residues = ranks.fold(0_u64, |set, rank| set | 1 << (rank % 64));
                inside.retain(|&row| residues >> (column.ranks[usize::from(row)] % 64) & 1 == 1);
            } else {
                let (low, high) = ranks.fold((u16::MAX, 0), |(low, high), rank| (low.min(rank), high.max(rank)));
                inside.retain(|&row| (low..=high).contains(&column.ranks[usize::from(row)]));
            }
            if inside.is_empty() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The best literals of the best `count` columns, best first. Each keeps a wanted point and drops a leak.
    fn ranked(&self, wanted: &[Row], leaks: &[Row], aim: Aim, count: usize) -> Result<Vec<Literal>, Stop> {
        self.budget.spend((self.columns.len() * (wanted.len() + leaks.len() + 200) / 70) as u64)?;
        let all = [wanted.len() as u32, leaks.len() as u32];
        let mut best: Vec<(f32, Literal)> = Vec::with_capacity(count + 1);
        let mut bins: Vec<[u32; 2]> = Vec::new();
        for (index, column) in self.columns.iter().enumerate() {
            bins.clear();
            bins.resize(column.values.len(), [0; 2]);
            for (side, rows) in [wanted, leaks].into_iter().enumerate() {
                rows.iter().for_each(|&row| bins[usize::from(column.ranks[usize::from(row)])][side] += 1);
            }
            let mut bar = if best.len() == count { best[count - 1].0 } else { 0.0 };
            let mut champion = None;
            each_split(column, &bins, all, |relation, rank, kept| {
                let gain = aim.gain(all, kept);
                if aim.worth(gain, column.cost) > bar {
                    let literal = Literal::new(self.columns, index, relation, rank);
                    if aim.worth(gain, literal.cost) > bar {
                        (bar, champion) = (aim.worth(gain, literal.cost), Some(literal));
                    }
                }
            });
            if let Some(literal) = champion {
                best.insert(best.partition_point(|(worth, _)| *worth >= bar), (bar, literal));
                best.truncate(count);
            }
        }
        Ok(best.into_iter().map(|(_, literal)| literal).collect())
    }
}

/// Offers each literal that could be the best of its column, with the wanted and unwanted points that it keeps.
fn each_split(column: &Column, bins: &[[u32; 2]], all: [u32; 2], mut offer: impl FnMut(Relation, usize, [u32; 2])) {
    let rest = |part: [u32; 2]| [all[0] - part[0], all[1] - part[1]];
    let is_ordered = column.feature.modulus.is_none();
    let mut below = [0; 2];
    let mut previous: Option<usize> = None;
    for (rank, &bin) in bins.iter().enumerate().filter(|(_, bin)| **bin != [0; 2]) {
        if let Some(previous) = previous.filter(|_| is_ordered) {
            let cut = column.natural_cut.clamp(previous + 1, rank);
            if bins[previous][0] > 0 && bin[1] > 0 {
                offer(Relation::Below, cut, below);
            }
            if bins[previous][1] > 0 && bin[0] > 0 {
                offer(Relation::AtLeast, cut, rest(below));
            }
        }
        below = [below[0] + bin[0], below[1] + bin[1]];
        // At either end of an ordered column an inequality says the same.
        if !is_ordered || previous.is_some() && below != all {
            if bin[0] > 0 && bin[1] < all[1] {
                offer(Relation::Equal, rank, bin);
            }
            if bin[0] == 0 && all[0] > 0 || !is_ordered && bin[0] < all[0] && bin[1] > 0 {
                offer(Relation::Unequal, rank, rest(bin));
            }
        }
        previous = Some(rank);
    }
}

impl Aim {
    /// The progress from `all` to `kept`, each a count of wanted and of unwanted points. It is positive if the
    /// literal is of any use.
    fn gain(self, all: [u32; 2], kept: [u32; 2]) -> f32 {
        let ([wanted, leaks], [still_wanted, still_leaks]) =
            (all.map(|count| count as f32), kept.map(|count| count as f32));
        match self {
            Self::KeepAll if kept[0] == all[0] => leaks - still_leaks,
            Self::DropAll if kept[1] == 0 => still_wanted,
            Self::KeepAll | Self::DropAll => 0.0,
            Self::Roots => {
                (still_wanted.sqrt() - still_leaks.sqrt() - wanted.sqrt() + leaks.sqrt()).max(1e-6 * still_wanted)
            }
            Self::Information => {
                // A rational stand-in for the logarithm, which is quicker and the same on every platform.
                let ratio = (still_wanted * (wanted + leaks) / (wanted * (still_wanted + still_leaks))).sqrt();
                still_wanted * ((ratio - 1.0) / (ratio + 1.0)).max(1e-6)
            }
        }
    }

    fn worth(self, gain: f32, cost: u32) -> f32 {
        if self == Self::DropAll { gain - cost as f32 / 512.0 } else { gain / (cost + ATOM_COST) as f32 }
    }
}
