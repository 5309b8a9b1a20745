//! Finds descriptions from data, and saves each as it comes.

use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::error::InputError;
use nimstrata_core::formula::{Form, Formula};
use nimstrata_core::game::Pattern;
use nimstrata_table::Bound;

use super::deepen::{self, Request};
use super::session::{Session, entry_about};
use crate::model::partition::Partition;
use crate::model::{Depths, Discovery, Finding, RunError, Status};
use crate::store::folder::{Entry, Part, Record, State};
use crate::store::saver::Saver;

/// What to fit, and to what data.
#[derive(Clone, Copy, Default)]
pub struct Fitting<'a> {
    pub scopes: &'a [Pattern],
    pub max_size: Option<u64>,
    pub hints: &'a [Form],
    pub effort: u32,
    /// Whether this is a second try: all other descriptions are then rechecked, and none may get worse.
    pub is_rerun: bool,
}

impl Fitting<'_> {
    pub fn request<'a>(&'a self, frame: &'a Discovery, earlier: &'a [Finding]) -> Result<Request<'a>, InputError> {
        let ((game, family), &Self { scopes, max_size, hints, effort, .. }) = (frame.rules()?, self);
        Ok(Request { game, family, split: &frame.split, scopes, max_size, hints, earlier, effort })
    }

    /// Whether this is other than the resumption of the work that found `old`.
    fn is_second_try_at(&self, old: &Finding) -> bool {
        let size = |depths: Depths| if let Bound::Size(size) = depths.checked { Some(size) } else { None };
        self.is_rerun || old.evidence.depths.map(size) != Some(self.max_size)
    }
}

impl Session<'_> {
    /// Describes those of the scopes that are neither proved nor edited, going on from what is saved about them.
    pub fn describe(&self, fitting: Fitting, budget: &Budget) -> Result<(), RunError> {
        let state = self.state()?;
        let scopes = open_scopes(&state, fitting.scopes);
        let mut asked = Partition::new(&state.frame.split);
        scopes.iter().for_each(|scope| asked.insert(scope.clone(), ()));
        let is_relevant = |part: &&Part| fitting.is_rerun || asked.overlapping(&part.finding.scope).next().is_some();
        let known = state.parts.iter().filter(|part| part.is_open() && part.finding.status != Status::Pending);
        let known = known.filter(is_relevant).collect_vec();
        if scopes.is_empty() && known.is_empty() {
            return Ok(());
        }
        let earlier = known.iter().map(|part| part.finding.clone()).collect_vec();
        let mut standing = Partition::new(&state.frame.split);
        for old in earlier.iter().filter(|old| old.status > Status::Failed && fitting.is_second_try_at(old)) {
            standing.insert(old.scope.clone(), old);
        }
        let fitting = Fitting { scopes: &scopes, ..fitting };
        let request = fitting.request(&state.frame, &earlier)?;
        let saver = Saver { folder: &self.folder, frame: &state.frame, standing, asked, events: self.events };
        let (described, held) =
            saver.saving(budget, |budget, save| deepen::describe(&request, &self.tables, budget, save))?;

        // A description that beat its refit stays only if it also stands up to the data that the refit saw.
        for (old, new) in held {
            let Some(formula) = &old.formula else { continue };
            let request = Request { earlier: std::slice::from_ref(&new), ..request };
            if deepen::assess(&request, &new.scope, formula, &self.tables, self.budget)?.status == Status::Failed {
                self.folder.append(&[Entry::Finding(Record::new(&new, &state.frame.variables))])?;
            }
        }
        Ok(described?)
    }

    /// Compares edited descriptions with data: the unchecked ones, or on a rerun all that are not proved.
    pub fn check_edits(&self, fitting: Fitting) -> Result<(), RunError> {
        let state = self.state()?;
        for part in state.parts.iter().filter(|part| part.edited_in.is_some()) {
            let Finding { scope, status, formula: Some(formula), .. } = &part.finding else { continue };
            if *status == Status::Pending || (fitting.is_rerun && ![Status::Proved, Status::Failed].contains(status)) {
                let finding = self.assess(&state, fitting, scope, formula)?;
                if finding.status == Status::Failed || finding.status >= *status {
                    self.folder.append(&[entry_about(part, &finding, &state.frame)])?;
                }
            }
        }
        Ok(())
    }

    /// The status of a formula that the user wrote, on data as deep as any that the run has seen.
    pub fn assess(
        &self,
        state: &State,
        fitting: Fitting,
        scope: &Pattern,
        formula: &Formula,
    ) -> Result<Finding, RunError> {
        let earlier = state.discovery().findings;
        Ok(deepen::assess(&fitting.request(&state.frame, &earlier)?, scope, formula, &self.tables, self.budget)?)
    }
}

/// `scopes` without the subfamilies that are proved or edited.
fn open_scopes(state: &State, scopes: &[Pattern]) -> Vec<Pattern> {
    let mut closed = Partition::new(&state.frame.split);
    state.parts.iter().filter(|part| !part.is_open()).for_each(|part| closed.insert(part.finding.scope.clone(), ()));
    scopes.iter().flat_map(|scope| closed.gaps(scope)).collect()
}
