//! The loop over depths: recheck every description on the new table, and refit those that it refutes.

use nimstrata_core::budget::Budget;
use nimstrata_core::game::Pattern;
use rayon::prelude::*;

use super::ladder::Ladder;
use super::stage::Stage;
use super::track::{self, Track, is_asked};
use super::{DeepenError, Request};
use crate::model::{Finding, Status};
use crate::store::Tables;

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

/// The final findings of `request`.
pub(super) fn quietly(request: &Request, tables: &Tables, budget: &Budget) -> Result<Vec<Finding>, DeepenError> {
    deepen(request, tables, budget, &drop)
}

fn deepen(
    request: &Request,
    tables: &Tables,
    budget: &Budget,
    on_finding: &(dyn Fn(Finding) + Sync),
) -> Result<Vec<Finding>, DeepenError> {
    let mut tracks = track::tracks(request);
    let mut ladder = Ladder::new(request, tables, budget)?;
    let mut previous = None;
    while let Some(table) = ladder.next(tracks.iter().any(Track::is_waiting))? {
        // The inner part of data of a given size only prepares the test, so nothing is announced about it.
        let is_rehearsal = request.max_size.is_some() && previous.is_none();
        let on_finding = (!is_rehearsal).then_some(on_finding);
        let stage = Stage { request, ladder: &ladder, table: &table, budget, on_finding };
        let recheck =
            |tracks: &mut Vec<Track>| tracks.par_iter_mut().with_max_len(1).try_for_each(|track| stage.recheck(track));
        recheck(&mut tracks)?;
        // A description that was fitted two tables ago gets a second chance on the last one, which keeps this
        // table held out, and may save making the next.
        if let Some(table) = previous.as_deref() {
            let again = Stage { table, on_finding: None, ..stage };
            tracks = again.refit(tracks, |track| again.follows_fit_of(track))?;
            recheck(&mut tracks)?;
        }
        tracks = stage.refit(tracks, |track| stage.suffices_for(track))?;
        previous = Some(table);
    }
    for Track { finding, .. } in tracks.iter_mut().filter(|track| track.finding.status == Status::Pending) {
        finding.status = Status::Failed;
        finding.evidence.stopped = "Even the smallest table needs more than the allowance of work.".to_owned();
        on_finding(finding.clone());
    }
    Ok(tracks.into_iter().map(|track| track.finding).collect())
}
