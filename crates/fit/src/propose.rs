//! New measures, suggested by the points and by the description so far.

use fastrand::Rng;
use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};

use super::dnf::Dnf;
use super::forms::FormList;
use super::invariants::invariants;
use super::literal::{Literal, Row};
use super::measure::{Column, Measure};
use super::points::value;
use super::{Points, lp, sketch};

/// Only this many terms, and this many fusions, are looked at in one round.
const MAX_TERMS: usize = 6;
const MAX_FUSIONS: usize = 8;
/// The points of each label that a sketch is fitted to.
const SKETCH_POINTS: usize = 2_500;

/// A description of the working set.
pub struct Proposer<'a> {
    pub working: &'a Points,
    pub columns: &'a [Column],
    pub dnf: &'a Dnf,
    pub forms: &'a FormList<'a>,
    pub budget: &'a Budget,
}

impl Proposer<'_> {
    fn passing(&self, literals: &[Literal], is_p: bool) -> Vec<&[i64]> {
        let holds = |row: usize| literals.iter().all(|literal| literal.holds(self.columns, row as Row));
        let rows = (0..self.working.len()).filter(|&row| self.working.is_p(row) == is_p && holds(row));
        rows.map(|row| self.working.point(row)).collect()
    }

    /// The equations and congruences that hold on all of one label, or on all of one term.
    pub fn invariants(&self, moduli: &[u8]) -> Vec<Measure> {
        let terms = self.dnf.terms.iter().take(MAX_TERMS).map(|term| self.passing(term, self.dnf.is_p));
        let sets = [true, false].map(|is_p| self.passing(&[], is_p)).into_iter().chain(terms);
        let primes = moduli.iter().copied().filter(|&modulus| modulus > 1 && (2..modulus).all(|by| modulus % by != 0));
        let primes = primes.map(Some).chain([None]).collect_vec();
        let telling = sets.filter(|points| points.len() > 2 * self.working.variables());
        telling.cartesian_product(primes).flat_map(|(points, prime)| invariants(&points, prime)).collect()
    }

    /// Forms from the LP that make atoms redundant: one in the place of the whole description, of the inequalities
    /// of a term, or of two atoms of a term.
    pub fn fusions(&self) -> Result<Vec<Measure>, Stop> {
        let mut fusions: Vec<(&[Literal], Vec<Literal>)> = vec![(&[], Vec::new())];
        let terms = self.dnf.terms.iter().take(MAX_TERMS).filter(|term| term.len() > 1);
        for term in terms.clone() {
            let is_congruence = |literal: &Literal| self.columns[literal.column].measure.modulus.is_some();
            let congruences = term.iter().copied().filter(is_congruence).collect_vec();
            if !congruences.is_empty() {
                fusions.push((&[], congruences.clone()));
            }
            fusions.push((term, congruences));
        }
        for term in terms {
            let rests = term.iter().copied().combinations(term.len() - 2).take(MAX_FUSIONS);
            fusions.extend(rests.map(|rest| (&term[..], rest)));
        }
        let mut measures = Vec::new();
        for (term, kept) in fusions.into_iter().unique().take(MAX_FUSIONS) {
            self.budget.spend(lp::WORK)?;
            let inside = self.passing(if term.is_empty() { &kept } else { term }, self.dnf.is_p);
            let separator = lp::separate(&inside, &self.passing(&kept, !self.dnf.is_p));
            measures.extend(separator.and_then(|form| self.forms.primitive(&form)));
        }
        Ok(measures)
    }

    /// The slopes of the facets of `points`: of all of them, or on odd attempts within each class of the
    /// congruence that the description leans on most.
    pub fn facets(&self, points: &Points, attempt: u64) -> Result<Vec<Measure>, Stop> {
        let mut random = Rng::with_seed(attempt);
        let used = self.dnf.literals().map(|literal| &self.columns[literal.column].measure);
        let congruences = used.filter(|measure| measure.modulus.is_some()).sorted().dedup_with_count();
        let split = congruences.max().map(|(_, measure)| measure).filter(|_| attempt % 2 == 1);
        let class = |index: &usize| {
            split.and_then(|by| Some(value(&by.form, points.point(*index)).rem_euclid(by.modulus?.into()))).unwrap_or(0)
        };
        let mut measures = Vec::new();
        for (_, mut indices) in (0..points.len()).into_group_map_by(class).into_iter().sorted() {
            random.shuffle(&mut indices);
            let labelled = |is_p| indices.iter().copied().filter(move |&index| points.is_p(index) == is_p);
            let sides = [true, false].map(|is_p| labelled(is_p).take(SKETCH_POINTS).collect_vec());
            if sides.iter().any(|side| side.len() <= points.variables()) {
                continue;
            }
            let sample = points.select(sides.concat());
            for (is_p, terms) in [true, false].into_iter().cartesian_product([1, 3]) {
                let found = sketch::facets(&sample, is_p, terms, &mut random, self.budget)?;
                measures.extend(found.iter().filter_map(|form| self.forms.primitive(form)));
            }
        }
        Ok(measures)
    }
}
