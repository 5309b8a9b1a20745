//! Brings the region files up to date with the journal, and sets damaged files aside.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::Formula;
use nimstrata_core::game::Pattern;

use super::regions::{self, EXTENSION, Region, Touch};
use super::{Entry, Folder, JOURNAL, Lock, MANIFEST, Part, REGIONS, State, journal};
use crate::model::partition::intersection;
use crate::model::{Discovery, Event, Events, RunError, Status};
use crate::store::disk;
use crate::store::region_file::RegionFile;

impl Folder {
    /// Moves every damaged file to `damaged/`, and restores what the rest of the folder still knows.
    pub fn repair(&self, budget: &Budget, events: Events) -> Result<(), RunError> {
        // Certificates are checked before the lock is taken, so that other shards can save meanwhile.
        self.read(budget)?;
        let lock = Lock::to_save(&self.root)?;
        let snapshot = self.snapshot(&lock)?;
        for damage in self.interpret(&snapshot, budget)?.damage.iter().unique_by(|damage| &damage.path) {
            let place = if damage.path.ends_with(JOURNAL) {
                let place = disk::place_for_damaged(&self.root, &damage.path)?;
                disk::write_atomically(&place, &snapshot.journal)?;
                let entries = journal::parse(&snapshot.journal).0;
                self.rewrite_journal(entries.into_iter().filter(|entry| !matches!(entry, Entry::Run(_))))?;
                place
            } else {
                disk::set_aside(&self.root, &damage.path)?
            };
            events(Event::Warning(format!("{damage}; set aside as {}, and made again", place.display())));
        }
        let manifest = self.root.join(MANIFEST);
        if !manifest.exists() {
            disk::write_atomically(&manifest, self.topic.manifest().to_text().as_bytes())?;
        }
        Ok(())
    }

    /// Writes the region files that the journal calls for, drops superseded entries, and reads the result.
    ///
    /// It is also the last act of an interrupted run, so it takes no budget: the certificates are checked by then.
    pub fn publish(&self) -> Result<State, RunError> {
        let (lock, budget) = (Lock::to_save(&self.root)?, Budget::unlimited());
        let snapshot = self.snapshot(&lock)?;
        let state = self.interpret(&snapshot, &budget)?;
        let wanted = wanted_files(&state);
        let present: HashMap<_, _> = state.regions.iter().map(|region| (region.name(), region)).collect();
        let is_stale = |(name, file): &(&String, &RegionFile)| match present.get(*name) {
            // New evidence alone is no reason to touch a file that the user has written in.
            Some(Region { touch: Touch::Annotated, contents: Ok(old), .. }) => {
                (old.status, &old.scopes, &old.formula) != (file.status, &file.scopes, &file.formula)
            }
            Some(region) => region.text != file.to_text(),
            None => true,
        };
        let stale: BTreeMap<_, _> = wanted.iter().filter(is_stale).map(|(name, file)| (name, file.to_text())).collect();
        let mut texts: BTreeMap<_, _> = stale.iter().map(|(&name, text)| (name.clone(), text.clone())).collect();
        let written = |(name, text)| Entry::Written { name, text };
        if !stale.is_empty() {
            // The journal hears of a text first, so that after a crash no file of ours passes for an edit.
            journal::append(&self.root.join(JOURNAL), &texts.clone().into_iter().map(written).collect_vec())?;
        }
        for (&name, text) in &stale {
            let comments = present.get(name).map(|region| region.comments()).unwrap_or_default();
            disk::write_atomically(&self.root.join(REGIONS).join(name), format!("{text}{comments}").as_bytes())?;
        }
        for region in state.regions.iter().filter(|region| !stale.contains_key(&region.name())) {
            match region.touch {
                _ if wanted.contains_key(&region.name()) || !is_ours(region) => {
                    texts.extend(region.written.clone().map(|text| (region.name(), text)));
                }
                Touch::Annotated => self.retire(region)?,
                _ => disk::remove_if_present(&region.path)?,
            }
        }
        if state.damage.iter().all(|damage| !damage.path.ends_with(JOURNAL)) {
            self.rewrite_journal(state.entries.iter().cloned().chain(texts.into_iter().map(written)))?;
        }
        drop(present);
        let now = self.snapshot(&lock)?;
        if now.regions == snapshot.regions { Ok(state) } else { self.interpret(&now, &budget) }
    }

    /// Deletes what interrupted saves left behind. Nobody else may be working in the folder.
    pub fn sweep(&self) -> Result<(), RunError> {
        let folders = disk::entries(&self.root)?.into_iter().filter(|path| path.is_dir());
        for folder in folders.chain([self.root.clone()]) {
            let paths = disk::entries(&folder)?;
            paths.iter().filter(|path| disk::is_unfinished(path)).try_for_each(|path| disk::remove_if_present(path))?;
        }
        Ok(())
    }

    /// Keeps as `NAME.notes` a file with comments whose subfamilies have all gone to other files.
    fn retire(&self, region: &Region) -> Result<(), RunError> {
        let path = region.path.with_extension("notes");
        let earlier = disk::read_if_present(&path)?.unwrap_or_default();
        disk::write_atomically(&path, &[&earlier, region.text.as_bytes()].concat())?;
        disk::remove_if_present(&region.path)
    }

    fn rewrite_journal(&self, entries: impl Iterator<Item = Entry>) -> Result<(), RunError> {
        let entries = std::iter::once(Entry::Run(self.topic.manifest())).chain(entries).collect_vec();
        journal::rewrite(&self.root.join(JOURNAL), &entries)
    }
}

/// Whether the run may change the file.
fn is_ours(region: &Region) -> bool {
    region.touch == Touch::Untouched || (region.touch == Touch::Annotated && region.contents.is_ok())
}

fn description(part: &Part) -> Option<(Status, &Formula)> {
    let status = if part.certified { Status::Proved } else { part.finding.status };
    part.finding.formula.as_ref().filter(|_| part.edited_in.is_none()).map(|formula| (status, formula))
}

/// The region files by name: one for each description, and one for each file that has comments to keep.
fn wanted_files(state: &State) -> BTreeMap<String, RegionFile> {
    let mut left = state.parts.iter().filter(|part| description(part).is_some()).collect_vec();
    let mut files = BTreeMap::new();
    for region in state.regions.iter().filter(|region| region.touch == Touch::Annotated) {
        let was_here = |part: &Part| region.scopes().iter().any(|own| intersection(own, &part.finding.scope).is_some());
        let Some(first) = left.iter().copied().find(|part| was_here(part)) else { continue };
        let staying = left.extract_if(.., |part| was_here(part) && description(part) == description(first));
        files.insert(region.name(), file_for(&state.frame, &staying.collect_vec()));
    }
    let touched = state.regions.iter().filter(|region| region.touch != Touch::Untouched);
    let taken: BTreeSet<_> = touched.map(Region::name).collect();
    let groups = left.into_iter().into_group_map_by(|part| description(part));
    for group in groups.values().sorted_by_key(|group| &group[0].finding.scope) {
        let stem = regions::stem(&state.frame.split, &group[0].finding.scope);
        let suffixes = std::iter::once(String::new()).chain((2u64..).map(|number| format!("-{number}")));
        let mut names = suffixes.map(|suffix| format!("{stem}{suffix}.{EXTENSION}"));
        let name = names.find(|name| !taken.contains(name) && !files.contains_key(name));
        files.insert(name.expect("there are finitely many files"), file_for(&state.frame, group));
    }
    files
}

/// The file for parts that share a description. It states the least of their evidence.
fn file_for(frame: &Discovery, parts: &[&Part]) -> RegionFile {
    let (status, formula) = description(parts[0]).expect("only described parts get a file");
    let evidence = parts.iter().map(|part| &part.finding.evidence);
    let least = evidence.min_by_key(|evidence| evidence.depths.map(|depths| depths.checked)).expect("there is a part");
    let scopes: Vec<Pattern> = parts.iter().map(|part| part.finding.scope.clone()).collect();
    RegionFile {
        subject: frame.subject.clone(),
        periodic: frame.periodic,
        variables: frame.variables.clone(),
        split: frame.split.clone(),
        scopes,
        title: frame.subject.is_none().then(|| frame.title.clone()),
        status: Some(status),
        fitted_on: least.fitted_on.clone(),
        tested_on: least.tested_on.clone(),
        formula: formula.clone(),
    }
}
