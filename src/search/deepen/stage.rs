//! The work on one table: rechecking descriptions on it, and fitting new ones to it.

use std::cmp::Ordering;
use std::time::Instant;

use nimstrata_core::budget::{Budget, Stop};
use nimstrata_table::{Bound, Table};
use rayon::prelude::*;

use super::Request;
use super::data::Data;
use super::fitter::Fitter;
use super::ladder::{Extent, Ladder};
use super::track::{AWAITING_REFIT, Track};
use crate::model::{Depths, Evidence, Finding, Status};

/// After this many refutations a description is given up.
const HOPELESS: u32 = 7;

/// One rung of the ladder.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub request: &'a Request<'a>,
    pub ladder: &'a Ladder<'a>,
    pub table: &'a Table,
    pub budget: &'a Budget,
    /// `None` if what is fitted here is only a trial, which the next table will judge at once.
    pub on_finding: Option<&'a (dyn Fn(Finding) + Sync)>,
}

impl Stage<'_> {
    /// How deep this table is beside `bound`. A size and a depth cannot be compared.
    fn beside(&self, bound: Bound) -> Option<Ordering> {
        match (self.table.bound(), bound) {
            (Bound::Size(own), Bound::Size(other)) | (Bound::Depth(own), Bound::Depth(other)) => Some(own.cmp(&other)),
            _ => None,
        }
    }

    fn beside_fit(&self, track: &Track) -> Option<Ordering> {
        self.beside(track.finding.evidence.depths?.fitted)
    }

    /// Whether this table holds more than the description of `track` was fitted on.
    pub fn follows_fit_of(&self, track: &Track) -> bool {
        self.request.max_size.is_none() && self.beside_fit(track) == Some(Ordering::Greater)
    }

    /// A description is not replaced by one fitted on less data, unless the user chose the data.
    pub fn suffices_for(&self, track: &Track) -> bool {
        self.request.max_size.is_some() || self.beside_fit(track) != Some(Ordering::Less)
    }

    /// Compares a description with this table if it is new to it. One that is refuted becomes due for a refit.
    pub fn recheck(&self, track: &mut Track) -> Result<(), Stop> {
        let Finding { scope, status, formula: Some(formula), evidence } = &mut track.finding else { return Ok(()) };
        let bound = self.table.bound();
        let is_old = evidence.depths.and_then(|depths| self.beside(depths.checked)).is_some_and(Ordering::is_le);
        if track.is_due || is_old || self.on_finding.is_none() || *status == Status::Failed {
            return Ok(());
        }
        let started = Instant::now();
        let data = Data::new(self.table, self.request.split, scope);
        let comparison = data.compare(formula, self.budget)?;
        evidence.spend("check", started.elapsed());
        if !comparison.misses.is_empty() {
            // A run that ends before the refit must not go on showing a description that is known to be wrong.
            evidence.refits += 1;
            (evidence.misses, evidence.tested_on, evidence.tested_points) = (comparison.smallest(), None, 0);
            (*status, track.is_asked) = (Status::Failed, true);
            track.is_due = evidence.refits < HOPELESS * (1 + self.request.effort);
            evidence.stopped = match track.is_due {
                true => format!("The data of {bound} refuted it, {AWAITING_REFIT}"),
                false => format!("{} The last was refuted by {bound}.", keeps_changing(evidence.refits)),
            };
            self.announce(&mut track.finding);
            return Ok(());
        }
        let Some(depths) = &mut evidence.depths else { return Ok(()) };
        let Some(fitted) = self.ladder.table(depths.fitted).filter(|fitted| fitted.bound() < bound) else {
            return Ok(());
        };
        depths.checked = bound;
        let extent = Extent::of(fitted);
        let shell = data.points.select((0..data.points.len()).filter(|&row| !extent.holds(data.points.point(row))));
        (*status, evidence.stopped) = data.verdict(self.request, formula, &shell);
        let unseen = comparison.points.saturating_sub(evidence.fitted_points).max(shell.len() as u64);
        (evidence.tested_on, evidence.tested_points) = (Some(comparison.data), unseen);
        self.announce(&mut track.finding);
        Ok(())
    }

    /// Refits the tracks that are due and `chosen`.
    pub fn refit(&self, tracks: Vec<Track>, chosen: impl Fn(&Track) -> bool) -> Result<Vec<Track>, Stop> {
        let (due, mut rest): (Vec<_>, Vec<_>) = tracks.into_iter().partition(|track| track.is_due && chosen(track));
        if !due.is_empty() {
            rest.extend(self.refit_all(due, &Fitter::new(self.request, self.budget).sharing(self.table)?)?);
        }
        Ok(rest)
    }

    fn refit_all(&self, tracks: Vec<Track>, fitter: &Fitter) -> Result<Vec<Track>, Stop> {
        let each = tracks.into_par_iter().with_max_len(1).map(|track| self.refit_one(track.finding, fitter));
        Ok(each.collect::<Result<Vec<_>, Stop>>()?.into_iter().flatten().collect())
    }

    fn refit_one(&self, old: Finding, fitter: &Fitter) -> Result<Vec<Track>, Stop> {
        let started = Instant::now();
        let mut data = Data::new(self.table, self.request.split, &old.scope);
        let (formula, comparison) = fitter.fit(&mut data, old.formula.filter(|_| self.request.effort == 0))?;
        let mut evidence = Evidence { refits: old.evidence.refits, times: old.evidence.times, ..Evidence::default() };
        evidence.spend("fit", started.elapsed());
        let is_exact = comparison.misses.is_empty();
        let mut parts: Vec<_> = fitter.parts(&data).into_iter().filter(|_| !is_exact).map(Track::fresh).collect();
        if !parts.is_empty() {
            parts.iter_mut().for_each(|part| part.finding.evidence = evidence.clone());
            return self.refit_all(parts, fitter);
        }
        let bound = self.table.bound();
        evidence.depths = Some(Depths { fitted: bound, checked: bound });
        evidence.stopped = untested(is_exact, &evidence, bound, data.count);
        evidence.misses = comparison.smallest();
        (evidence.fitted_on, evidence.fitted_points) = (Some(comparison.data), comparison.points);
        let status = if is_exact { Status::Unstable } else { Status::Failed };
        let mut finding = Finding { scope: old.scope, status, formula: Some(formula), evidence };
        self.announce(&mut finding);
        // A trial that fails still gets its best attempt on the next table.
        Ok(vec![Track { finding, is_due: !is_exact && self.on_finding.is_none(), is_asked: true }])
    }

    fn announce(&self, finding: &mut Finding) {
        if let Some(on_finding) = self.on_finding {
            finding.evidence.times.retain(|(phase, _)| phase != "shared tables");
            finding.evidence.spend("shared tables", self.ladder.time);
            on_finding(finding.clone());
        }
    }
}

/// Why a description that was just fitted is not conjectured, should no deeper table follow.
fn untested(is_exact: bool, evidence: &Evidence, bound: Bound, positions: u64) -> String {
    let state = match is_exact {
        true if positions == 0 => format!("There is no position within {bound}."),
        true => format!("It matches the data of {bound}, but no deeper data has tested it."),
        false => format!("No description within the allowed length and work matches the data of {bound}."),
    };
    match evidence.refits {
        0 => state,
        refits if evidence.keeps_changing() => format!("{} {state}", keeps_changing(refits)),
        _ => format!("{state} The description before it was refuted by deeper data."),
    }
}

fn keeps_changing(refits: u32) -> String {
    format!("The pattern keeps changing as the data grows: deeper data refuted {refits} descriptions in turn.")
}
