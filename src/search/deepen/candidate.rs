//! What is known about each scope when deepening starts or resumes.

use itertools::Itertools;
use nimstrata_core::game::Pattern;

use super::Request;
use crate::model::partition::Partition;
use crate::model::{Finding, Status};

/// How the reason of a description ends, between its refutation and its refit.
pub const AWAITING_REFIT: &str = "and it has not been fitted again.";

/// Whether a limit ended the work on `finding` between its refutation and its refit.
pub fn is_unfinished(finding: &Finding) -> bool {
    finding.status == Status::Failed && finding.evidence.stopped.ends_with(AWAITING_REFIT)
}

/// A finding that deeper tables may still change.
pub struct Candidate {
    pub finding: Finding,
    /// Whether it is to be fitted afresh, whatever it says now.
    pub is_due: bool,
    /// Whether deeper tables are made for its sake.
    pub is_asked: bool,
}

impl Candidate {
    pub fn fresh(scope: &Pattern) -> Self {
        Self { finding: Finding::pending(scope, None, String::new()), is_due: true, is_asked: true }
    }

    /// Those that a request starts with: its earlier findings, and what they leave of its scopes.
    pub fn all(request: &Request) -> Vec<Self> {
        let earlier = request.earlier.iter().filter(|old| !matches!(old.status, Status::Pending | Status::Proved));
        let resumed = earlier.map(|old| Self::resumed(request, old.clone())).collect_vec();
        let asked = resumed.iter().filter(|each| each.is_asked).map(|each| &each.finding.scope);
        let done = Partition::covering(request.split, asked);
        let rest = request.scopes.iter().flat_map(|scope| done.gaps(scope));
        resumed.into_iter().chain(rest.map(|scope| Self::fresh(&scope))).collect()
    }

    fn resumed(request: &Request, mut finding: Finding) -> Self {
        let is_asked = request.asks_for(&finding);
        let is_same_data = finding.evidence.depths.is_none() || request.goes_on_from(&finding);
        let is_due = is_asked && (request.effort.reruns > 0 || !is_same_data && !finding.status.is_settled());
        if is_unfinished(&finding) {
            // The same table will refute it again, and the run then goes on as if it had never stopped.
            (finding.status, finding.evidence.refits) = (Status::Unstable, finding.evidence.refits.saturating_sub(1));
        }
        Self { finding, is_due, is_asked }
    }

    pub fn is_waiting(&self) -> bool {
        self.is_due || self.is_asked && self.finding.status == Status::Unstable
    }
}
