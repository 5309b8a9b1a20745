//! Finds a run's descriptions from data, and records each as it comes.

use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use hashbrown::HashSet;
use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::{Form, Formula};
use nimstrata_core::game::Pattern;
use nimstrata_table::Bound;

use super::deepen::{self, Request};
use super::strategy::{self, GaveUp, Problem};
use super::{Assignment, Effort, IfWrong, Session};
use crate::model::partition::{Partition, intersection};
use crate::model::{Depths, Discovery, Event, Finding, RunError, Status, Update};

/// While tables deepen, the run is published at most this often.
const PUBLISHING_PAUSE: Duration = Duration::from_secs(1);

/// What to fit, and to what data.
#[derive(Clone, Copy, Default)]
pub struct Fitting<'a> {
    pub scopes: &'a [Pattern],
    pub max_size: Option<u64>,
    pub hints: &'a [Form],
    pub effort: Effort,
    /// Whether this is a second try: all other descriptions are then rechecked, and none may get worse.
    pub is_rerun: bool,
}

impl Session<'_> {
    /// Describes the run for `discover`: scope by scope, or in one region if there are too many to list.
    pub(super) fn describe_family(&self, fitting: Fitting, budget: &Budget) -> Result<(), RunError> {
        if self.has_described.swap(true, Relaxed) && !fitting.effort.is_timed {
            return Ok(());
        }
        let state = self.state();
        let ((game, family), split) = (state.frame.rules()?, &state.frame.split);
        if !deepen::is_large(game, split) || fitting.max_size.is_some() || fitting.scopes.is_empty() {
            return self.describe(fitting, budget);
        }
        if state.discovery().least_status() > if fitting.effort.is_timed { Status::Unstable } else { Status::Pending } {
            return Ok(());
        }
        let assignment = Assignment { tasks: &[], fitting, if_wrong: IfWrong::Replace };
        let mut finding = Finding::pending(&split.whole(), None, String::new());
        let ending = strategy::conjecture(&Problem::new(self, &state, family, assignment, budget)?, &mut finding);
        let limit =
            if let Err(GaveUp::Stopped(stop)) = ending { Some(stop).filter(|&stop| stop != Stop::Work) } else { None };
        if let Err(reason) = ending {
            finding.status = finding.status.max(if limit.is_some() { Status::Pending } else { Status::Failed });
            finding.evidence.stopped = format!("The search ended because {reason}.");
        }
        let is_better = state.parts().iter().all(|part| part.is_open() && part.finding.status <= finding.status);
        self.record(is_better.then_some(Update::Finding(finding)))?;
        limit.map_or_else(|| self.publish(), |stop| Err(stop.into()))
    }

    /// Describes those of the scopes that are neither proved nor edited, going on from what is known about them.
    pub fn describe(&self, fitting: Fitting, budget: &Budget) -> Result<(), RunError> {
        let (state, settled) = (self.state(), Mutex::new(HashSet::new()));
        let (split, (open, closed)): (_, (Vec<_>, Vec<_>)) =
            (&state.frame.split, state.parts().into_iter().partition(|part| part.is_open()));
        let closed = Partition::covering(split, closed.iter().map(|part| &part.finding.scope));
        let scopes = fitting.scopes.iter().flat_map(|scope| closed.gaps(scope)).collect_vec();
        let asked = Partition::covering(split, &scopes);
        let is_asked = |finding: &Finding| asked.overlapping(&finding.scope).next().is_some();
        let known = open.into_iter().map(|part| part.finding).filter(|finding| finding.status != Status::Pending);
        let earlier = known.filter(|finding| fitting.is_rerun || is_asked(finding)).collect_vec();
        if scopes.is_empty() && earlier.is_empty() {
            return Ok(());
        }

        // On a second try, an old description stays unless it is bettered or refuted.
        let size = |depths: Depths| if let Bound::Size(size) = depths.checked { Some(size) } else { None };
        let is_second_try = |old: &Finding| fitting.is_rerun || old.evidence.depths.map(size) != Some(fitting.max_size);
        let mut standing = Partition::new(split);
        for old in earlier.iter().filter(|old| old.status > Status::Failed && is_second_try(old)) {
            standing.insert(old.scope.clone(), old);
        }
        let better_than = |new: &Finding| -> Vec<Finding> {
            // What was not asked for is refitted only once it is refuted.
            let stays = |old: &Finding| {
                old.merit() > new.merit() && (is_asked(new) || new.evidence.refits <= old.evidence.refits)
            };
            let better = standing.overlapping(&new.scope).filter(|(_, old)| stays(old));
            better
                .filter_map(|(scope, &old)| Some(Finding { scope: intersection(scope, &new.scope)?, ..old.clone() }))
                .collect()
        };

        let on_finding = |new: &Finding| {
            let mut settled = settled.lock().expect("counting does not panic");
            settled.extend(
                (new.status.is_settled() && asked.overlapping(&new.scope).any(|(scope, ())| *scope == new.scope))
                    .then(|| new.scope.clone()),
            );
            (self.events)(Event::Count { done: settled.len() as u64, total: scopes.len() as u64 });
            self.record(std::iter::once(new.clone()).chain(better_than(new)).map(Update::Finding))
        };
        let published = Cell::new(Instant::now());
        let after_table = || match published.get().elapsed() > PUBLISHING_PAUSE {
            true => self.publish().map(|()| published.set(Instant::now())),
            false => Ok(()),
        };
        let request = Request { scopes: &scopes, budget, ..self.request(&state.frame, fitting, &earlier)? };
        for new in deepen::describe(&request, &on_finding, &after_table)? {
            // A description that beat its refit must also stand up to the data that the refit saw.
            for Finding { scope, formula, .. } in better_than(&new) {
                let (Some(formula), earlier) = (formula, std::slice::from_ref(&new)) else { continue };
                if deepen::assess(&Request { earlier, budget: self.budget, ..request }, &scope, &formula)?.status
                    == Status::Failed
                {
                    self.record([Update::Finding(Finding { scope, ..new.clone() })])?;
                }
            }
        }
        self.publish()
    }

    /// Compares edited descriptions with data: the unchecked ones, or on a rerun all that are not proved.
    pub fn check_edits(&self, fitting: Fitting) -> Result<(), RunError> {
        for part in self.state().parts().iter().filter(|part| part.edited_in.is_some()) {
            let Finding { scope, status, formula: Some(formula), .. } = &part.finding else { continue };
            if *status == Status::Pending || (fitting.is_rerun && ![Status::Proved, Status::Failed].contains(status)) {
                let new = self.assess(fitting, scope, formula)?;
                self.record((new.status == Status::Failed || new.status >= *status).then(|| part.replaced_by(new)))?;
            }
        }
        Ok(())
    }

    /// The status of a formula that the user wrote, on data as deep as any that the run has seen.
    pub fn assess(&self, fitting: Fitting, scope: &Pattern, formula: &Formula) -> Result<Finding, RunError> {
        let run = self.state().discovery();
        deepen::assess(&self.request(&run, fitting, &run.findings)?, scope, formula)
    }

    fn request<'a>(
        &'a self,
        frame: &'a Discovery,
        fitting: Fitting<'a>,
        earlier: &'a [Finding],
    ) -> Result<Request<'a>, RunError> {
        let ((game, family), Fitting { scopes, max_size, hints, effort, .. }) = (frame.rules()?, fitting);
        let usual = Request::new(game, family, &frame.split, &self.tables, self.budget);
        Ok(Request { scopes, max_size, hints, earlier, effort, ..usual })
    }
}
