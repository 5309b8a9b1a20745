//! A run folder that is locked for work: it saves updates, and brings the region files up to date with them.

use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;
use nimstrata_core::budget::Budget;

use super::journal::{self, Entry};
use super::node::NodeClaim;
use super::regions::{self, Region, Touch};
use super::{CERTIFICATES, Contents, Damage, Folder, JOURNAL, Lock, MANIFEST, REGIONS};
use crate::model::partition::intersection;
use crate::model::units::Shard;
use crate::model::{Discovery, Event, Events, Finding, RunError, State, Update};
use crate::search::Store;
use crate::store::disk;
use crate::store::region_file::RegionFile;

/// The store of a run that is being worked on.
pub struct LockedFolder {
    folder: Folder,
    _lock: Lock,
    /// Dropped after the lock.
    _node: Option<NodeClaim>,
}

impl Folder {
    /// Takes the right to work here. Damaged files go to `damaged/`, and what the rest still know is restored.
    pub fn lock(self, shard: Option<Shard>, budget: &Budget, events: Events) -> Result<LockedFolder, RunError> {
        let right_to_work = Lock::to_work(&self.root, shard)?;
        let node = NodeClaim::take(&self.root, shard.is_some(), events)?;
        if shard.is_none() {
            disk::remove_unfinished(&self.root)?;
        }
        // Certificates are checked before the lock to save is taken, so that other shards can save meanwhile.
        let snapshot = self.snapshot(&Lock::to_read(&self.root))?;
        if !self.interpret(&snapshot, budget)?.damage.is_empty() || !self.root.join(MANIFEST).exists() {
            self.mend(&Lock::to_save(&self.root)?, budget, events)?;
        }
        Ok(LockedFolder { folder: self, _lock: right_to_work, _node: node })
    }

    fn mend(&self, lock: &Lock, budget: &Budget, events: Events) -> Result<(), RunError> {
        let snapshot = self.snapshot(lock)?;
        for damage in self.interpret(&snapshot, budget)?.damage.iter().unique_by(|damage| &damage.path) {
            let place = if damage.is_in_journal() {
                let place = disk::place_for_damaged(&self.root, &damage.path)?;
                disk::write_atomically(&place, &snapshot.journal)?;
                self.rewrite_journal(journal::parse(&snapshot.journal).0).map(|()| place)?
            } else {
                disk::set_aside(&self.root, &damage.path)?
            };
            events(Event::Warning(format!("{damage}; set aside as {}, and made again", place.display())));
        }
        self.write_manifest()
    }
}

impl Store for LockedFolder {
    fn save(&self, state: &State, updates: &[Update]) -> Result<(), RunError> {
        let entries = updates.iter().filter_map(|update| Entry::of(update, &state.frame.variables)).collect_vec();
        // Readers wait too, so that they never see a theorem beside what was derived from another.
        let _lock = Lock::to_save(&self.folder.root)?;
        updates.iter().try_for_each(|update| self.folder.save_certificate(update))?;
        journal::append(&self.folder.root.join(JOURNAL), &entries).map(drop)
    }

    /// It is also the last act of an interrupted run, so it takes no budget: the certificates are checked by then.
    fn publish(&self) -> Result<State, RunError> {
        let (Self { folder, .. }, lock) = (self, Lock::to_save(&self.folder.root)?);
        // These are written only under the lock, so an unfinished file is that of a shard that was killed.
        [REGIONS, CERTIFICATES].iter().try_for_each(|name| disk::remove_unfinished_in(&folder.root.join(name)))?;
        let Contents { state, damage, regions, entries, .. } =
            folder.interpret(&folder.snapshot(&lock)?, &Budget::unlimited())?;
        let wanted = wanted_files(&state, &regions);
        let present: HashMap<_, _> = regions.iter().map(|region| (region.name(), region)).collect();
        let is_stale = |(name, file): &(&String, &RegionFile)| match present.get(*name) {
            // New evidence alone is no reason to touch a file that the user has written in.
            Some(Region { touch: Touch::Annotated, contents: Ok(old), .. }) => {
                (old.status, &old.scopes, &old.formula) != (file.status, &file.scopes, &file.formula)
            }
            old => old.is_none_or(|old| old.text != file.to_text()),
        };
        let mut texts: BTreeMap<_, _> =
            wanted.iter().filter(is_stale).map(|(name, file)| (name.clone(), file.to_text())).collect();
        let written = |(name, text)| Entry::Written { name, text };
        // The journal hears of a text first, so that after a crash no file of ours passes for an edit.
        let path = folder.root.join(JOURNAL);
        let journal = journal::append(&path, &texts.clone().into_iter().map(written).collect_vec())?;
        journal.sync_data().map_err(RunError::disk("write", &path))?;
        for (name, text) in &texts {
            let comments = present.get(name).map(|region| region.comments()).unwrap_or_default();
            disk::write_atomically(&folder.root.join(REGIONS).join(name), format!("{text}{comments}").as_bytes())?;
        }
        for region in &regions {
            match region.touch {
                _ if texts.contains_key(&region.name()) => {}
                Touch::Untouched if !wanted.contains_key(&region.name()) => disk::remove_if_present(&region.path)?,
                Touch::Annotated if !wanted.contains_key(&region.name()) && region.contents.is_ok() => retire(region)?,
                _ => texts.extend(region.written.clone().map(|text| (region.name(), text))),
            }
        }
        if !damage.iter().any(Damage::is_in_journal) {
            folder.rewrite_journal(entries.into_iter().chain(texts.into_iter().map(written)))?;
        }
        Ok(state)
    }
}

/// Keeps as `NAME.notes` a file with comments whose subfamilies have all gone to other files.
fn retire(region: &Region) -> Result<(), RunError> {
    let path = region.path.with_extension("notes");
    let earlier = disk::read_if_present(&path)?.unwrap_or_default();
    disk::write_atomically(&path, &[&earlier, region.text.as_bytes()].concat())?;
    disk::remove_if_present(&region.path)
}

/// The region files by name: one for each of the run's own descriptions, and one for each file with comments to keep.
fn wanted_files(state: &State, regions: &[Region]) -> BTreeMap<String, RegionFile> {
    let own = state.parts().into_iter().filter(|part| part.edited_in.is_none() && part.finding.formula.is_some());
    let (mut left, mut files) = (own.map(|part| part.finding).collect_vec(), BTreeMap::new());
    let description = |finding: &Finding| (finding.status, finding.formula.clone());
    for region in regions.iter().filter(|region| region.touch == Touch::Annotated) {
        let was_here =
            |finding: &Finding| region.scopes().iter().any(|own| intersection(own, &finding.scope).is_some());
        let Some(first) = left.iter().find(|finding| was_here(finding)).map(description) else { continue };
        let staying = left.extract_if(.., |finding| was_here(finding) && description(finding) == first);
        files.insert(region.name(), file_for(&state.frame, &staying.collect_vec()));
    }
    let taken: HashSet<_> =
        regions.iter().filter(|region| region.touch != Touch::Untouched).map(Region::name).collect();
    for group in left.into_iter().into_group_map_by(description).values().sorted_by_key(|group| &group[0].scope) {
        let stem = regions::stem(&state.frame.split, &group[0].scope);
        let suffixes = std::iter::once(String::new()).chain((2u64..).map(|number| format!("-{number}")));
        let mut names = suffixes.map(|suffix| format!("{stem}{suffix}.{}", regions::EXTENSION));
        let name = names.find(|name| !taken.contains(name) && !files.contains_key(name));
        files.insert(name.expect("there are finitely many files"), file_for(&state.frame, group));
    }
    files
}

/// The file for findings that share a description. It states the least of their evidence.
fn file_for(frame: &Discovery, findings: &[Finding]) -> RegionFile {
    let least = findings.iter().min_by_key(|finding| finding.evidence.depths.map(|depths| depths.checked));
    let Finding { status, formula, evidence, .. } = least.expect("a file has a finding").clone();
    RegionFile {
        subject: frame.subject.clone(),
        periodic: frame.periodic,
        variables: frame.variables.clone(),
        split: frame.split.clone(),
        scopes: findings.iter().map(|finding| finding.scope.clone()).collect(),
        title: frame.subject.is_none().then(|| frame.title.clone()),
        status: Some(status),
        fitted_on: evidence.fitted_on,
        tested_on: evidence.tested_on,
        formula: formula.expect("only descriptions get a file"),
    }
}
