//! The loop over depths: recheck every description on the new table, and refit those that it refutes.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::data::{Comparison, Data};
use super::fitter::Fitter;
use super::ladder::{Extent, Ladder};
use super::verdict::Trial;
use super::{DeepenError, Request};
use crate::budget::{Budget, Stop};
use crate::game::Pattern;
use crate::region::Formula;
use crate::run::{Depths, Evidence, Finding, Status, Tables};
use crate::table::{Bound, Table};

/// The misses that a finding records.
const MISSES_SHOWN: usize = 10;
/// After this many refutations a description is said to keep changing.
const RESTLESS: u32 = 2;
/// With a time limit, scopes that failed are tried again with this much more effort.
const MOST_RETRIES: u32 = 2;

/// Describes the scopes of `request`, and rechecks its earlier findings on whatever deeper data that takes.
///
/// `on_finding` is told of each change. A finding replaces the earlier ones that it overlaps, and a scope may come
/// back in parts.
///
/// # Errors
/// A limit of `budget` ended the work, or a table is past a stated limit.
pub fn describe(
    request: &Request,
    tables: &Tables,
    budget: &Budget,
    on_finding: &(dyn Fn(Finding) + Sync),
) -> Result<(), DeepenError> {
    let mut findings = deepen(request, tables, budget, on_finding)?;
    for effort in (1..=MOST_RETRIES).map(|more| request.effort + more).filter(|_| budget.time_left().is_some()) {
        let failed = findings.iter().filter(|finding| finding.status == Status::Failed && is_asked(request, finding));
        let scopes: Vec<Pattern> = failed.map(|finding| finding.scope.clone()).collect();
        if !scopes.is_empty() {
            let again = Request { scopes: &scopes, earlier: &findings, effort, ..*request };
            findings = deepen(&again, tables, budget, on_finding)?;
        }
    }
    Ok(())
}

fn is_within(part: &Pattern, whole: &Pattern) -> bool {
    part.residues.iter().zip(&whole.residues).all(|(part, whole)| whole.is_none() || part == whole)
}

fn is_asked(request: &Request, finding: &Finding) -> bool {
    request.scopes.iter().any(|scope| is_within(&finding.scope, scope))
}

/// A finding on its way up the ladder.
struct Track {
    finding: Finding,
    /// Whether it is to be fitted afresh, whatever it says now.
    is_due: bool,
    /// Whether deeper tables are made for its sake.
    is_asked: bool,
}

impl Track {
    fn fresh(scope: Pattern) -> Self {
        let finding = Finding { scope, status: Status::Pending, formula: None, evidence: Evidence::default() };
        Self { finding, is_due: true, is_asked: true }
    }

    fn is_waiting(&self) -> bool {
        self.is_due || self.is_asked && self.finding.status == Status::Unstable
    }
}

fn tracks(request: &Request) -> Vec<Track> {
    let earlier = request.earlier.iter().filter(|finding| !matches!(finding.status, Status::Pending | Status::Proved));
    let resumed = earlier.map(|finding| {
        let is_asked = is_asked(request, finding);
        let is_same_data = finding.evidence.depths.is_none_or(|depths| match request.max_size {
            Some(size) => depths.checked == Bound::Size(size),
            None => matches!(depths.checked, Bound::Depth(_)),
        });
        let is_due = is_asked && (request.effort > 0 || !is_same_data && finding.status < Status::Conjectured);
        Track { finding: finding.clone(), is_due, is_asked }
    });
    let mut tracks: Vec<Track> = resumed.collect();
    let done: Vec<&Pattern> = tracks.iter().map(|track| &track.finding.scope).collect();
    let rest: Vec<_> = request.scopes.iter().flat_map(|scope| without(request, scope, &done)).collect();
    tracks.extend(rest.into_iter().map(Track::fresh));
    tracks
}

/// The parts of `scope` that no pattern in `done` lies within.
fn without(request: &Request, scope: &Pattern, done: &[&Pattern]) -> Vec<Pattern> {
    let done: Vec<&Pattern> = done.iter().copied().filter(|part| is_within(part, scope)).collect();
    if done.contains(&scope) {
        return Vec::new();
    }
    let uses = |&variable: &usize| done.iter().filter(|part| part.residues[variable].is_some()).count();
    let free = (0..scope.residues.len()).filter(|&variable| scope.residues[variable].is_none());
    let Some(variable) = free.max_by_key(uses).filter(|variable| uses(variable) > 0) else {
        return vec![scope.clone()];
    };
    let parts = (0..request.split.moduli[variable]).flat_map(|residue| {
        let narrow = |pattern: &Pattern| {
            let mut narrowed = pattern.clone();
            narrowed.residues[variable].get_or_insert(residue);
            narrowed
        };
        let done: Vec<Pattern> = done.iter().copied().map(narrow).collect();
        without(request, &narrow(scope), &done.iter().collect::<Vec<_>>())
    });
    parts.collect()
}

fn deepen(
    request: &Request,
    tables: &Tables,
    budget: &Budget,
    on_finding: &(dyn Fn(Finding) + Sync),
) -> Result<Vec<Finding>, DeepenError> {
    let mut tracks = tracks(request);
    let mut ladder = Ladder::new(request, tables, budget)?;
    let variables = request.game.variables(request.family);
    while let Some(table) = ladder.next(tracks.iter().any(Track::is_waiting))? {
        let stage = Stage { request, ladder: &ladder, table: &table, variables: &variables, budget, on_finding };
        tracks.par_iter_mut().with_max_len(1).try_for_each(|track| stage.recheck(track))?;
        if tracks.iter().any(|track| stage.refits(track)) {
            let fitter = Fitter::new(request, budget).sharing(&table)?;
            tracks = stage.refit_all(tracks, &fitter)?;
        }
    }
    for track in tracks.iter_mut().filter(|track| track.finding.status == Status::Pending) {
        track.finding.status = Status::Failed;
        track.finding.evidence.stopped = "Even the smallest table needs more than the allowance of work.".to_owned();
        on_finding(track.finding.clone());
    }
    Ok(tracks.into_iter().map(|track| track.finding).collect())
}

/// The work on one table.
struct Stage<'a> {
    request: &'a Request<'a>,
    ladder: &'a Ladder<'a>,
    table: &'a Table,
    variables: &'a [String],
    budget: &'a Budget,
    on_finding: &'a (dyn Fn(Finding) + Sync),
}

impl Stage<'_> {
    /// Whether this table lies below `bound` on the same ladder.
    fn is_below(&self, bound: Bound) -> bool {
        size_of_kind(bound) == size_of_kind(self.table.bound()) && self.table.bound() < bound
    }

    /// Whether the table is the inner part of the data of a given size, which only prepares the test.
    fn is_rehearsal(&self) -> bool {
        self.request.max_size.is_some_and(|size| self.table.bound() != Bound::Size(size))
    }

    /// A description is never fitted on shallower data than the one that it replaces.
    fn refits(&self, track: &Track) -> bool {
        let fitted = track.finding.evidence.depths.map(|depths| depths.fitted);
        track.is_due && (self.request.max_size.is_some() || fitted.is_none_or(|bound| !self.is_below(bound)))
    }

    fn recheck(&self, track: &mut Track) -> Result<(), Stop> {
        let Finding { scope, status, formula: Some(formula), evidence } = &mut track.finding else { return Ok(()) };
        let bound = self.table.bound();
        let is_old = evidence.depths.is_some_and(|depths| depths.checked == bound || self.is_below(depths.checked));
        if track.is_due || is_old || self.is_rehearsal() || *status == Status::Failed {
            return Ok(());
        }
        let started = Instant::now();
        let data = Data::new(self.table, self.request.split, scope);
        let comparison = data.compare(formula, self.budget)?;
        spend(evidence, "check", started.elapsed());
        if !comparison.misses.is_empty() {
            evidence.refits += 1;
            // Recorded in case the run ends before the refit does.
            let stopped = format!("The data of {bound} refuted it, and it has not been fitted again.");
            let refuted =
                Evidence { misses: shown(comparison), stopped, depths: None, tested_on: None, ..evidence.clone() };
            (*status, *evidence) = (Status::Failed, refuted);
            (track.is_due, track.is_asked) = (true, true);
            return Ok(());
        }
        let Some(depths) = &mut evidence.depths else { return Ok(()) };
        let Some(fitted) = self.ladder.table(depths.fitted).filter(|fitted| fitted.bound() < bound) else {
            return Ok(());
        };
        depths.checked = bound;
        let extent = Extent::of(fitted);
        let shell = data.points.select((0..data.points.len()).filter(|&row| !extent.holds(data.points.point(row))));
        (*status, evidence.stopped) = trial(self.request, formula, self.variables, &data, &shell);
        evidence.tested_on = Some(in_words(&data, &comparison));
        evidence.tested_points = match comparison.is_complete {
            true => data.count.saturating_sub(evidence.fitted_points).max(shell.len() as u64),
            false => shell.len() as u64,
        };
        self.announce(&mut track.finding);
        Ok(())
    }

    fn refit_all(&self, tracks: Vec<Track>, fitter: &Fitter) -> Result<Vec<Track>, Stop> {
        let each = tracks.into_par_iter().with_max_len(1).map(|track| match self.refits(&track) {
            true => self.refit(track, fitter),
            false => Ok(vec![track]),
        });
        Ok(each.collect::<Result<Vec<_>, Stop>>()?.into_iter().flatten().collect())
    }

    fn refit(&self, track: Track, fitter: &Fitter) -> Result<Vec<Track>, Stop> {
        let started = Instant::now();
        let Finding { scope, evidence: old, .. } = track.finding;
        let mut data = Data::new(self.table, self.request.split, &scope);
        let (formula, comparison) = fitter.fit(&mut data)?;
        let bound = self.table.bound();
        let mut evidence = Evidence { refits: old.refits, times: old.times, ..Evidence::default() };
        spend(&mut evidence, "fit", started.elapsed());
        let is_exact = comparison.misses.is_empty();
        let parts = if is_exact { Vec::new() } else { fitter.parts(&data) };
        if !parts.is_empty() {
            let part = |scope| Track {
                finding: Finding { evidence: evidence.clone(), ..Track::fresh(scope).finding },
                is_due: true,
                is_asked: true,
            };
            return self.refit_all(parts.into_iter().map(part).collect(), fitter);
        }
        evidence.fitted_on = Some(in_words(&data, &comparison));
        evidence.fitted_points = if comparison.is_complete { data.count } else { data.points.len() as u64 };
        evidence.depths = Some(Depths { fitted: bound, checked: bound });
        evidence.misses = shown(comparison);
        evidence.stopped = untested(is_exact, evidence.refits, bound, data.count);
        let status = if is_exact { Status::Unstable } else { Status::Failed };
        let mut finding = Finding { status, formula: Some(formula), evidence, scope: scope.clone() };
        self.announce(&mut finding);
        // What fails on the inner part of the data still gets its best attempt on the whole.
        Ok(vec![Track { finding, is_due: !is_exact && self.is_rehearsal(), is_asked: true }])
    }

    fn announce(&self, finding: &mut Finding) {
        if !self.is_rehearsal() {
            finding.evidence.times.retain(|(phase, _)| phase != "shared tables");
            spend(&mut finding.evidence, "shared tables", self.ladder.time);
            (self.on_finding)(finding.clone());
        }
    }
}

fn size_of_kind(bound: Bound) -> std::mem::Discriminant<Bound> {
    std::mem::discriminant(&bound)
}

/// The status that `formula` earns by being right on `shell`, a part of `data` that it never saw.
pub(super) fn trial(
    request: &Request,
    formula: &Formula,
    variables: &[String],
    data: &Data,
    shell: &crate::fit::Points,
) -> (Status, String) {
    let unbounded: Vec<usize> = (request.game.token_places().iter().len()..variables.len()).collect();
    Trial { formula, variables, all: &data.points, shell, unbounded: &unbounded, natural: true }.verdict()
}

pub(super) fn in_words(data: &Data, comparison: &Comparison) -> String {
    let bound = data.table.bound();
    if comparison.is_complete { bound.to_string() } else { format!("a sample of {bound}") }
}

pub(super) fn shown(mut comparison: Comparison) -> Vec<crate::run::Miss> {
    comparison.misses.truncate(MISSES_SHOWN);
    comparison.misses
}

/// Why a description that was just fitted is not conjectured, should no deeper table follow.
fn untested(is_exact: bool, refits: u32, bound: Bound, positions: u64) -> String {
    let state = match is_exact {
        true if positions == 0 => format!("There is no position within {bound}."),
        true => format!("It matches the data of {bound}, but no deeper data has tested it."),
        false => format!("No description within the allowed length and work matches the data of {bound}."),
    };
    match refits {
        0 => state,
        1..RESTLESS => format!("{state} The description before it was refuted by deeper data."),
        _ => format!(
            "The pattern keeps changing as the data grows: deeper data refuted {refits} descriptions in turn. {state}"
        ),
    }
}

pub(super) fn spend(evidence: &mut Evidence, phase: &str, time: Duration) {
    match evidence.times.iter_mut().find(|(known, _)| known == phase) {
        Some((_, total)) => *total += time,
        None => evidence.times.push((phase.to_owned(), time)),
    }
}
