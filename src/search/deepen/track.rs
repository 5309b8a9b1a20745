//! What is known about each scope when deepening starts or resumes.

use nimstrata_core::game::Pattern;
use nimstrata_table::Bound;

use super::Request;
use crate::model::{Evidence, Finding, Status};

/// How the reason of a description ends, between its refutation and its refit.
pub const AWAITING_REFIT: &str = "and it has not been fitted again.";

pub fn is_asked(request: &Request, finding: &Finding) -> bool {
    request.scopes.iter().any(|scope| finding.scope.lies_within(scope))
}

/// A finding on its way up the ladder.
pub struct Track {
    pub finding: Finding,
    /// Whether it is to be fitted afresh, whatever it says now.
    pub is_due: bool,
    /// Whether deeper tables are made for its sake.
    pub is_asked: bool,
}

impl Track {
    pub fn fresh(scope: Pattern) -> Self {
        let finding = Finding { scope, status: Status::Pending, formula: None, evidence: Evidence::default() };
        Self { finding, is_due: true, is_asked: true }
    }

    pub fn is_waiting(&self) -> bool {
        self.is_due || self.is_asked && self.finding.status == Status::Unstable
    }
}

/// The tracks that a request starts with: its earlier findings, and what they leave of its scopes.
pub fn tracks(request: &Request) -> Vec<Track> {
    let earlier = request.earlier.iter().filter(|finding| !matches!(finding.status, Status::Pending | Status::Proved));
    let resumed = earlier.map(|finding| {
        let is_asked = is_asked(request, finding);
        let is_same_data = finding.evidence.depths.is_none_or(|depths| match request.max_size {
            Some(size) => depths.checked == Bound::Size(size),
            None => matches!(depths.checked, Bound::Depth(_)),
        });
        let is_due = is_asked && (request.effort > 0 || !is_same_data && finding.status < Status::Conjectured);
        let mut finding = finding.clone();
        if finding.status == Status::Failed && finding.evidence.stopped.ends_with(AWAITING_REFIT) {
            // The same table will refute it again, and the run then goes on as if it had never stopped.
            (finding.status, finding.evidence.refits) = (Status::Unstable, finding.evidence.refits.saturating_sub(1));
        }
        Track { finding, is_due, is_asked }
    });
    let mut tracks: Vec<Track> = resumed.collect();
    let done: Vec<&Pattern> = tracks.iter().map(|track| &track.finding.scope).collect();
    let rest: Vec<_> = request.scopes.iter().flat_map(|scope| without(request, scope, &done)).collect();
    tracks.extend(rest.into_iter().map(Track::fresh));
    tracks
}

/// The parts of `scope` that no pattern in `done` lies within.
fn without(request: &Request, scope: &Pattern, done: &[&Pattern]) -> Vec<Pattern> {
    let done: Vec<&Pattern> = done.iter().copied().filter(|part| part.lies_within(scope)).collect();
    if done.contains(&scope) {
        return Vec::new();
    }
    let uses = |&variable: &usize| done.iter().filter(|part| part.residues[variable].is_some()).count();
    let free = (0..scope.residues.len()).filter(|&variable| scope.residues[variable].is_none());
    let Some(variable) = free.max_by_key(uses).filter(|variable| uses(variable) > 0) else {
        return vec![scope.clone()];
    };
    let parts = (0..request.split.moduli[variable]).flat_map(|residue| {
        let narrow = |pattern: &Pattern| pattern.with(variable, pattern.residues[variable].or(Some(residue)));
        let done: Vec<Pattern> = done.iter().copied().map(narrow).collect();
        without(request, &narrow(scope), &done.iter().collect::<Vec<_>>())
    });
    parts.collect()
}
