//! Works out what a run folder says now, from its journal, its region files and its certificates.

use std::path::PathBuf;

use itertools::Itertools;
use nimstrata_check::Theorem;
use nimstrata_core::budget::Budget;
use nimstrata_core::error::{Explain, InputError};
use rayon::prelude::*;

use super::assemble::{assemble, read_regions};
use super::certificates::Uncertified;
use super::journal::{self, Entry, ProofRecord};
use super::manifest::Manifest;
use super::regions::{self, Touch};
use super::{Damage, Folder, JOURNAL, Lock, MANIFEST, Part, REGIONS, State, Topic};
use crate::model::partition::Partition;
use crate::model::{Finding, ProofProgress, RunError, Rung, Status};
use crate::store::disk;

/// The bytes of a run folder at one moment.
pub(super) struct Snapshot {
    pub manifest: Option<Vec<u8>>,
    pub journal: Vec<u8>,
    pub regions: Vec<(PathBuf, Vec<u8>)>,
    theorem: Option<Vec<u8>>,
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
            Some(Err(Uncertified::Stopped(stop))) => return Err(stop.into()),
            Some(Err(Uncertified::Damaged(damaged))) => {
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
            _ if part.is_unchecked_edit() => Err(Uncertified::NoCertificate),
            (Some(theorem), Some(formula)) => self.check_corollary(theorem, frame, (&part.origin, formula), budget),
            _ => Err(Uncertified::NoCertificate),
        };
        let verdicts: Vec<_> = match theorem {
            Some(_) => state.parts.par_iter().map(verdict).collect(),
            None => vec![Err(Uncertified::NoCertificate); state.parts.len()],
        };
        for (part, verdict) in state.parts.iter_mut().zip(verdicts) {
            match verdict {
                Ok(()) => part.certified = true,
                Err(Uncertified::NoCertificate) => {}
                Err(Uncertified::Rejected(reason)) => part.rejection = Some(reason),
                Err(Uncertified::Damaged(damage)) => state.damage.push(damage),
                Err(Uncertified::Stopped(stop)) => return Err(stop.into()),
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
        let is_reached = |rung: &Rung| top >= if rung.periodic { u32::MAX } else { rung.heap };
        self.proof_exhausted = exhausted && progress.rungs.iter().all(is_reached);
        progress.rungs.retain(is_reached);
        let heaps = self.theorem().map_or(Vec::new(), |theorem| theorem.family().members().to_vec());
        if progress.heaps != heaps {
            progress = ProofProgress { heaps, reductions: Vec::new(), ..progress };
        }
        self.frame.proof = progress;
    }
}
