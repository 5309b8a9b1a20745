//! A finding of a run, with where it comes from.

use std::path::PathBuf;

use nimstrata_core::game::Pattern;

use super::{Finding, Status, Update};

/// What holds for some subfamilies of a run.
#[derive(Clone, Debug)]
pub struct Part {
    pub finding: Finding,
    /// The scope that it was recorded for. A later finding or an edit may have taken some of that.
    pub origin: Pattern,
    /// The edited region file that its description comes from.
    pub edited_in: Option<PathBuf>,
}

impl Part {
    pub(super) fn new(finding: Finding) -> Self {
        Self { origin: finding.scope.clone(), finding, edited_in: None }
    }

    /// The part as if it had been recorded for `scope`, which lies inside it.
    pub fn cut_to(&self, scope: &Pattern) -> Self {
        let finding = Finding { scope: scope.clone(), ..self.finding.clone() };
        Self { edited_in: self.edited_in.clone(), ..Self::new(finding) }
    }

    /// Whether the run may look for another description of it.
    pub fn is_open(&self) -> bool {
        self.finding.status != Status::Proved && self.edited_in.is_none()
    }

    /// Whether its description is the user's, and nothing is on record about it.
    pub fn is_unchecked_edit(&self) -> bool {
        self.edited_in.is_some() && self.finding.status == Status::Pending
    }

    /// The update that puts `finding` in its place: one about the user's edit, if the part is one.
    pub fn replaced_by(&self, finding: Finding) -> Update {
        if self.edited_in.is_some() { Update::Edit(finding) } else { Update::Finding(finding) }
    }
}
