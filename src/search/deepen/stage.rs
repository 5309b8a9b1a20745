//! The work on one table: rechecking descriptions on it, and fitting new ones to it.

use std::cmp::Ordering;
use std::time::Instant;

use nimstrata_table::{Bound, Table};
use rayon::prelude::*;

use super::candidate::{AWAITING_REFIT, Candidate};
use super::data::Data;
use super::fitter::{Fitter, tried};
use super::series::TableSeries;
use super::{OnFinding, Request};
use crate::model::{Depths, Evidence, Finding, RunError, SHARED_TABLES, Status};
use crate::search::effort;

/// One table of the series.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub request: &'a Request<'a>,
    pub series: &'a TableSeries<'a>,
    pub table: &'a Table,
    /// `None` if what is fitted here is only a trial, which the next table will judge at once.
    pub on_finding: Option<OnFinding<'a>>,
}

impl Stage<'_> {
    /// How deep this table is beside `bound`. A size and a depth cannot be compared.
    fn beside(&self, bound: Bound) -> Option<Ordering> {
        match (self.table.bound(), bound) {
            (Bound::Size(own), Bound::Size(other)) | (Bound::Depth(own), Bound::Depth(other)) => Some(own.cmp(&other)),
            _ => None,
        }
    }

    fn beside_fit(&self, candidate: &Candidate) -> Option<Ordering> {
        self.beside(candidate.finding.evidence.depths?.fitted)
    }

    /// Whether this table holds more than the description of `candidate` was fitted on.
    pub fn follows_fit_of(&self, candidate: &Candidate) -> bool {
        self.request.max_size.is_none() && self.beside_fit(candidate) == Some(Ordering::Greater)
    }

    /// A description is not replaced by one fitted on less data, unless the user chose the data.
    pub fn suffices_for(&self, candidate: &Candidate) -> bool {
        self.request.max_size.is_some() || self.beside_fit(candidate) != Some(Ordering::Less)
    }

    pub fn recheck_all(&self, candidates: &mut [Candidate]) -> Result<(), RunError> {
        candidates.par_iter_mut().with_max_len(1).try_for_each(|candidate| self.recheck(candidate))
    }

    /// Compares a description with this table if it is new to it. One that is refuted becomes due for a refit.
    fn recheck(&self, candidate: &mut Candidate) -> Result<(), RunError> {
        let Finding { scope, status, formula: Some(formula), evidence } = &mut candidate.finding else { return Ok(()) };
        let bound = self.table.bound();
        let is_old = evidence.depths.and_then(|depths| self.beside(depths.checked)).is_some_and(Ordering::is_le);
        if candidate.is_due || is_old || self.on_finding.is_none() || *status == Status::Failed {
            return Ok(());
        }
        let started = Instant::now();
        let data = Data::new(self.request, self.table, scope);
        let comparison = data.compare(formula)?;
        evidence.spend("check", started.elapsed());
        if !comparison.misses.is_empty() {
            // A run that ends before the refit must not go on showing a description that is known to be wrong.
            evidence.refits += 1;
            (evidence.misses, evidence.tested_on, evidence.tested_points) = (comparison.smallest(), None, 0);
            (*status, candidate.is_asked) = (Status::Failed, true);
            candidate.is_due = evidence.refits < effort::REFUTATIONS * (1 + self.request.effort.reruns);
            evidence.stopped = match candidate.is_due {
                true => format!("The data of {bound} refuted it, {AWAITING_REFIT}"),
                false => format!("{} The last was refuted by {bound}.", keeps_changing(evidence.refits)),
            };
            return self.announce(&mut candidate.finding);
        }
        let Some(depths) = &mut evidence.depths else { return Ok(()) };
        let Some(fitted) = self.series.table(depths.fitted).filter(|fitted| fitted.bound() < bound) else {
            return Ok(());
        };
        depths.checked = bound;
        let shell = data.beyond(fitted);
        (*status, evidence.stopped) = data.verdict(formula, &shell);
        let unseen = comparison.points.saturating_sub(evidence.fitted_points).max(shell.len() as u64);
        (evidence.tested_on, evidence.tested_points) = (Some(comparison.data), unseen);
        self.announce(&mut candidate.finding)
    }

    /// Refits the candidates that are due and `chosen`.
    pub fn refit(
        &self,
        candidates: Vec<Candidate>,
        chosen: impl Fn(&Candidate) -> bool,
    ) -> Result<Vec<Candidate>, RunError> {
        let (due, mut rest): (Vec<_>, Vec<_>) =
            candidates.into_iter().partition(|candidate| candidate.is_due && chosen(candidate));
        if !due.is_empty() {
            rest.extend(self.refit_all(due, &Fitter::new(self.request).sharing(self.table)?)?);
        }
        Ok(rest)
    }

    fn refit_all(&self, candidates: Vec<Candidate>, fitter: &Fitter) -> Result<Vec<Candidate>, RunError> {
        let each =
            candidates.into_par_iter().with_max_len(1).map(|candidate| self.refit_one(candidate.finding, fitter));
        Ok(each.collect::<Result<Vec<_>, RunError>>()?.into_iter().flatten().collect())
    }

    fn refit_one(&self, old: Finding, fitter: &Fitter) -> Result<Vec<Candidate>, RunError> {
        let started = Instant::now();
        let mut data = Data::new(self.request, self.table, &old.scope);
        let (formula, comparison) = fitter.fit(&mut data, old.formula.filter(|_| self.request.effort.reruns == 0))?;
        let mut evidence = Evidence { refits: old.evidence.refits, times: old.evidence.times, ..Evidence::default() };
        evidence.spend("fit", started.elapsed());
        let is_exact = comparison.misses.is_empty();
        let mut parts: Vec<_> = fitter.parts(&data).iter().filter(|_| !is_exact).map(Candidate::fresh).collect();
        if !parts.is_empty() {
            parts.iter_mut().for_each(|part| part.finding.evidence.refits = evidence.refits);
            parts[0].finding.evidence.times = evidence.times;
            return self.refit_all(parts, fitter);
        }
        let bound = self.table.bound();
        evidence.depths = Some(Depths { fitted: bound, checked: bound });
        let outcome = match is_exact {
            true if data.count == 0 => format!("There is no position within {bound}."),
            true => format!("It matches the data of {bound}, but no deeper data has tested it."),
            false => format!("No description matches the data of {bound}. {}", tried(&fitter.options_for(&old.scope))),
        };
        evidence.stopped = after_refits(outcome, &evidence);
        evidence.misses = comparison.smallest();
        (evidence.fitted_on, evidence.fitted_points) = (Some(comparison.data), comparison.points);
        let status = if is_exact { Status::Unstable } else { Status::Failed };
        let mut finding = Finding { scope: old.scope, status, formula: Some(formula), evidence };
        self.announce(&mut finding)?;
        // A trial that fails still gets its best attempt on the next table.
        Ok(vec![Candidate { finding, is_due: !is_exact && self.on_finding.is_none(), is_asked: true }])
    }

    fn announce(&self, finding: &mut Finding) -> Result<(), RunError> {
        let Some(on_finding) = self.on_finding else { return Ok(()) };
        finding.evidence.times.retain(|(phase, _)| phase != SHARED_TABLES);
        finding.evidence.spend(SHARED_TABLES, self.series.time);
        on_finding(finding)
    }
}

/// `state`, which is about a new description, with what became of those before it.
fn after_refits(state: String, evidence: &Evidence) -> String {
    match evidence.refits {
        0 => state,
        refits if evidence.keeps_changing() => format!("{} {state}", keeps_changing(refits)),
        _ => format!("{state} The description before it was refuted by deeper data."),
    }
}

fn keeps_changing(refits: u32) -> String {
    format!("The pattern keeps changing as the data grows: deeper data refuted {refits} descriptions in turn.")
}
