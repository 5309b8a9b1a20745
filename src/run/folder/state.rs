//! Works out what a run folder says now, from its journal, its region files and its certificates.

use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::assemble::{assemble, read_regions};
use super::certificates::Unproved;
use super::journal::{self, Entry, ProofRecord};
use super::manifest::Manifest;
use super::regions::{self, Region, Touch};
use super::{Damage, Folder, JOURNAL, Lock, MANIFEST, REGIONS, Topic};
use crate::budget::Budget;
use crate::certificate::Theorem;
use crate::error::InputError;
use crate::game::Pattern;
use crate::region::Formula;
use crate::run::partition::{Partition, intersection};
use crate::run::{Discovery, Evidence, Finding, Proof, ProofProgress, RunError, Status, disk};

/// The bytes of a run folder at one moment.
pub(super) struct Snapshot {
    pub manifest: Option<Vec<u8>>,
    pub journal: Vec<u8>,
    pub regions: Vec<(PathBuf, Vec<u8>)>,
    theorem: Option<Vec<u8>>,
}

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
    all_heaps: bool,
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

impl Folder {
    /// Reads the folder and rechecks its certificates. It changes nothing.
    pub fn read(&self, budget: &Budget) -> Result<State, RunError> {
        let snapshot = self.snapshot(&Lock::to_read(&self.root))?;
        self.interpret(&snapshot, budget)
    }

    pub(super) fn snapshot(&self, _lock: &Lock) -> Result<Snapshot, RunError> {
        let paths = disk::entries(&self.root.join(REGIONS))?.into_iter().filter(|path| regions::is_region_file(path));
        let regions =
            paths.filter_map(|path| Some(disk::read_if_present(&path).transpose()?.map(|bytes| (path, bytes))));
        Ok(Snapshot {
            manifest: disk::read_if_present(&self.root.join(MANIFEST))?,
            journal: disk::read_if_present(&self.root.join(JOURNAL))?.unwrap_or_default(),
            regions: regions.try_collect()?,
            theorem: disk::read_if_present(&self.theorem_path())?,
        })
    }

    pub(super) fn interpret(&self, snapshot: &Snapshot, budget: &Budget) -> Result<State, RunError> {
        let mut damage = Vec::new();
        let entries = self.readable_entries(snapshot, &mut damage);
        let proof = match snapshot.theorem.as_ref().map(|bytes| self.check_theorem(bytes, budget)) {
            Some(Ok(proof)) => Some(proof),
            Some(Err(Unproved::Stopped(stop))) => return Err(stop.into()),
            Some(Err(Unproved::Damaged(damaged))) => {
                damage.push(damaged);
                None
            }
            _ => None,
        };
        let frame = self.topic.frame(proof.as_ref().map(|proof| &proof.theorem));
        let regions = read_regions(&snapshot.regions, &entries, &frame);
        let broken = regions.iter().filter(|region| region.touch != Touch::Untouched).filter_map(|region| {
            Some(Damage { path: region.path.clone(), reason: region.contents.as_ref().err()?.clone() })
        });
        damage.extend(broken);
        let (parts, mut kept) = assemble(&entries, &regions, &frame);
        let record = entries.iter().rfind(|entry| matches!(entry, Entry::Proof(_))).cloned();
        kept.extend(record.clone());
        kept.extend(entries.iter().rfind(|entry| matches!(entry, Entry::Effort(_))).cloned());
        kept.extend(entries.into_iter().filter(|entry| matches!(entry, Entry::Share { .. })));
        let all_heaps = matches!(self.topic, Topic::AllHeaps { .. });
        let mut state =
            State { frame, parts, proof, proof_exhausted: false, damage, all_heaps, regions, entries: kept };
        if let Some(Entry::Proof(record)) = record {
            state.recall_progress(record);
        }
        self.certify(&mut state, budget)?;
        Ok(state)
    }

    fn readable_entries(&self, snapshot: &Snapshot, damage: &mut Vec<Damage>) -> Vec<Entry> {
        let mut report = |name, reason| damage.push(Damage { path: self.root.join(name), reason });
        let (entries, lines) = journal::parse(&snapshot.journal);
        let head = entries.first().and_then(|entry| if let Entry::Run(head) = entry { Some(head) } else { None });
        match lines[..] {
            [] if head.is_some() => {}
            [] => report(JOURNAL, InputError::new("its first entry is missing")),
            [first, ..] => report(JOURNAL, InputError::new(format!("line {first} cannot be read"))),
        }
        match snapshot.manifest.as_ref().map(|bytes| Manifest::parse(&String::from_utf8_lossy(bytes))) {
            Some(Err(reason)) => report(MANIFEST, reason),
            Some(Ok(manifest)) if head.is_some_and(|head| *head != manifest) => {
                report(MANIFEST, InputError::new("it differs from its copy in the journal"));
            }
            _ => {}
        }
        entries
    }

    /// Makes proved exactly those parts whose formula has an accepted certificate and is what their file shows.
    fn certify(&self, state: &mut State, budget: &Budget) -> Result<(), RunError> {
        let (frame, mut shown) = (&state.frame, Partition::new(&state.frame.split));
        for region in state.regions.iter().sorted_by_key(|region| region.touch == Touch::Edited) {
            let Ok(contents) = &region.contents else { continue };
            contents.scopes.iter().for_each(|scope| shown.insert(scope.clone(), &contents.formula));
        }
        let theorem = state.covering_theorem();
        let is_about_the_run = |theorem: &&Theorem| {
            frame.subject.as_ref().is_some_and(|(_, family)| family == theorem.family())
                && frame.periodic == theorem.periodic()
        };
        let stated = theorem.filter(is_about_the_run).map(Theorem::formula);
        let verdict = |part: &Part| match (theorem, &part.finding.formula) {
            (_, Some(formula)) if Some(formula) == stated => Ok(()),
            // An old corollary may happen to fit an equivalent edit, but an edit is always tested before it counts.
            _ if part.is_unchecked_edit() => Err(Unproved::NoCertificate),
            (Some(theorem), Some(formula)) => self.check_corollary(theorem, frame, (&part.origin, formula), budget),
            _ => Err(Unproved::NoCertificate),
        };
        let verdicts: Vec<_> = match theorem {
            Some(_) => state.parts.par_iter().map(verdict).collect(),
            None => vec![Err(Unproved::NoCertificate); state.parts.len()],
        };
        for (part, verdict) in state.parts.iter_mut().zip(verdicts) {
            match verdict {
                Ok(()) => part.certified = true,
                Err(Unproved::NoCertificate) => {}
                Err(Unproved::Rejected(reason)) => part.rejection = Some(reason),
                Err(Unproved::Damaged(damage)) => state.damage.push(damage),
                Err(Unproved::Stopped(stop)) => return Err(stop.into()),
            }
            let Finding { scope, status, formula, evidence } = &mut part.finding;
            let is_shown = shown.gaps(scope).is_empty()
                && shown.overlapping(scope).all(|(_, &shown)| Some(shown) == formula.as_ref());
            if part.certified && is_shown {
                *status = Status::Proved;
                evidence.misses.clear();
                evidence.stopped = "The checker accepted its certificate.".to_owned();
            } else if *status == Status::Proved {
                *status = Status::Pending;
                let missing = if part.certified { "No region file holds it." } else { "No certificate covers it." };
                evidence.stopped = missing.to_owned();
            }
        }
        Ok(())
    }
}

impl State {
    /// Takes from the journal's account of the climb only what the checked theorem bears out.
    fn recall_progress(&mut self, ProofRecord { mut progress, exhausted }: ProofRecord) {
        let top =
            self.theorem().map_or(0, |theorem| theorem.periodic().map_or(theorem.family().largest(), |_| u32::MAX));
        self.proof_exhausted = exhausted && progress.rungs.iter().all(|rung| rung.heap <= top);
        progress.rungs.retain(|rung| rung.heap <= top);
        let heaps = self.theorem().map_or(Vec::new(), |theorem| theorem.family().members().to_vec());
        if progress.heaps != heaps {
            progress = ProofProgress { heaps, reductions: Vec::new(), ..progress };
        }
        self.frame.proof = progress;
    }
}
