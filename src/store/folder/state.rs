//! What a run folder says: its findings, where each comes from, and its theorem.

use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use nimstrata_check::Theorem;
use nimstrata_core::formula::Formula;
use nimstrata_core::game::Pattern;

use super::regions::{Region, Touch};
use super::{Damage, Entry};
use crate::model::partition::intersection;
use crate::model::{Discovery, Event, Events, Evidence, Finding, Proof, Status};

/// What a run folder says.
pub struct State {
    /// The run's game, variables, split and progress, with no findings.
    pub frame: Discovery,
    /// They are disjoint, in rising order, and cover the family.
    pub parts: Vec<Part>,
    pub proof: Option<Arc<Proof>>,
    /// Whether a proof was already sought with the default effort, in vain.
    pub proof_exhausted: bool,
    pub damage: Vec<Damage>,
    pub(super) all_heaps: bool,
    pub(super) regions: Vec<Region>,
    /// The entries of the journal that still matter, other than the texts of region files.
    pub(super) entries: Vec<Entry>,
}

/// A finding, and where it comes from.
#[derive(Clone, Debug)]
pub struct Part {
    pub finding: Finding,
    /// The scope that it was recorded for. A later finding or an edit may have taken some of that.
    pub origin: Pattern,
    /// The edited region file that its description comes from.
    pub edited_in: Option<PathBuf>,
    /// Why the checker turned down the certificate that is saved for it.
    pub rejection: Option<String>,
    /// Whether the checker accepted a certificate for the formula. To be proved, a region file must also show it.
    pub(super) certified: bool,
}

impl Part {
    /// The part as if it had been recorded for `scope`, which lies inside it.
    pub fn cut_to(&self, scope: &Pattern) -> Self {
        Self {
            origin: scope.clone(),
            finding: Finding { scope: scope.clone(), ..self.finding.clone() },
            ..self.clone()
        }
    }

    /// Whether the run may look for another description of it.
    pub fn is_open(&self) -> bool {
        self.finding.status != Status::Proved && self.edited_in.is_none()
    }

    /// Whether its description is the user's, and nothing is on record about it.
    pub fn is_unchecked_edit(&self) -> bool {
        self.edited_in.is_some() && self.finding.status == Status::Pending
    }

    pub(super) fn pending(scope: &Pattern, formula: Option<Formula>, stopped: String) -> Self {
        let evidence = Evidence { stopped, ..Evidence::default() };
        Self::new(Finding { scope: scope.clone(), status: Status::Pending, formula, evidence })
    }

    pub(super) fn new(finding: Finding) -> Self {
        Self { origin: finding.scope.clone(), finding, edited_in: None, rejection: None, certified: false }
    }
}

impl State {
    pub fn discovery(&self) -> Discovery {
        Discovery { findings: self.parts.iter().map(|part| part.finding.clone()).collect(), ..self.frame.clone() }
    }

    pub fn theorem(&self) -> Option<&Theorem> {
        self.proof.as_ref().map(|proof| &proof.theorem)
    }

    pub fn warn_of_damage(&self, events: Events) {
        self.damage.iter().for_each(|damage| events(Event::Warning(damage.to_string())));
    }

    /// The status of the least trusted subfamily.
    pub fn least_status(&self) -> Status {
        self.parts.iter().map(|part| part.finding.status).min().unwrap_or(Status::Pending)
    }

    /// How many reruns have gone deeper than the run before them.
    pub fn effort(&self) -> u32 {
        let efforts =
            self.entries.iter().filter_map(|entry| if let Entry::Effort(n) = entry { Some(*n) } else { None });
        efforts.max().unwrap_or(0)
    }

    /// Whether all of `count` shards have finished their shares.
    pub fn shards_are_done(&self, count: u32) -> bool {
        let done = self.entries.iter().filter_map(|entry| match entry {
            Entry::Share { number, count: its_count } if *its_count == count => Some(number),
            _ => None,
        });
        done.unique().count() == count as usize
    }

    /// The checked theorem, if it gives the outcome of every position that the run is about.
    pub fn covering_theorem(&self) -> Option<&Theorem> {
        let (_, family) = self.frame.subject.as_ref()?;
        self.theorem().filter(|theorem| theorem.covers(family) && (theorem.periodic().is_some() || !self.all_heaps))
    }

    /// The region file that holds the description of `scope`.
    pub fn file_of(&self, scope: &Pattern) -> Option<&PathBuf> {
        let holds = |region: &&Region| region.scopes().iter().any(|own| intersection(own, scope).is_some());
        self.regions.iter().filter(holds).max_by_key(|region| region.touch == Touch::Edited).map(|region| &region.path)
    }
}
