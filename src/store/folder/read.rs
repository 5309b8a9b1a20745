//! Works out what a run folder says, from its journal, its region files and its certificates.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use nimstrata_check::Rejection;
use nimstrata_core::budget::Budget;
use nimstrata_core::game::Pattern;

use super::certificates::THEOREM;
use super::journal::{self, Entry};
use super::manifest::Manifest;
use super::regions::{self, Region, Touch};
use super::{Damage, Folder, JOURNAL, Lock, MANIFEST, REGIONS};
use crate::model::partition::{Partition, intersection};
use crate::model::{Event, Events, Finding, Loaded, Reduction, RunError, State, Status, Update};
use crate::search::prove_listed;
use crate::store::disk;

/// What a run folder holds.
pub struct Contents {
    pub state: State,
    pub damage: Vec<Damage>,
    /// Why the checker turned down the certificate that is saved for a part.
    pub(super) rejections: Vec<(Pattern, Rejection)>,
    pub(super) regions: Vec<Region>,
    /// The entries of the journal that still matter, other than its head and the texts of region files.
    pub(super) entries: Vec<Entry>,
}

/// The bytes of a run folder at one moment.
pub(super) struct Snapshot {
    manifest: Option<Vec<u8>>,
    pub journal: Vec<u8>,
    regions: Vec<(PathBuf, Vec<u8>)>,
    theorem: Option<Vec<u8>>,
    consequences: Vec<(&'static str, Vec<u8>)>,
}

/// Reads a run folder, rechecks its certificates and warns of damaged files. It changes nothing.
pub fn load(root: &Path, budget: &Budget, events: Events) -> Result<Loaded, RunError> {
    let contents = Folder::open(root)?.read(budget)?;
    contents.warn_of_damage(events);
    Ok(contents.state.loaded())
}

impl Folder {
    /// Reads the folder and rechecks its certificates. It changes nothing.
    pub fn read(&self, budget: &Budget) -> Result<Contents, RunError> {
        let snapshot = self.snapshot(&Lock::to_read(&self.root))?;
        let mut contents = self.interpret(&snapshot, budget)?;
        // Version 0.1.0 kept no certificates for its reductions.
        if !contents.state.unchecked_reductions().is_empty() {
            contents.state.apply(Update::Reductions(prove_listed(&contents.state, budget)?.into()));
        }
        // What is proved must be what a reader of the region files sees.
        let mut shown = Partition::new(&contents.state.frame.split);
        for region in contents.regions.iter().sorted_by_key(|region| region.touch == Touch::Edited) {
            let Ok(file) = &region.contents else { continue };
            file.scopes.iter().for_each(|scope| shown.insert(scope.clone(), &file.formula));
        }
        for Finding { scope, formula, .. } in contents.state.discovery().findings {
            let differs = shown.overlapping(&scope).any(|(_, &shown)| Some(shown) != formula.as_ref());
            if differs || !shown.gaps(&scope).is_empty() {
                contents.state.mark_unshown(scope);
            }
        }
        Ok(contents)
    }

    pub(super) fn snapshot(&self, _lock: &Lock) -> Result<Snapshot, RunError> {
        let paths = disk::entries(&self.root.join(REGIONS))?.into_iter().filter(|path| regions::is_region_file(path));
        let regions =
            paths.filter_map(|path| Some(disk::read_if_present(&path).transpose()?.map(|bytes| (path, bytes))));
        Ok(Snapshot {
            manifest: disk::read_if_present(&self.root.join(MANIFEST))?,
            journal: disk::read_if_present(&self.root.join(JOURNAL))?.unwrap_or_default(),
            regions: regions.try_collect()?,
            theorem: disk::read_if_present(&self.certificate_path(THEOREM))?,
            consequences: self.read_consequences()?,
        })
    }

    /// The run as it will be once every description has a region file.
    pub(super) fn interpret(&self, snapshot: &Snapshot, budget: &Budget) -> Result<Contents, RunError> {
        let (entries, mut damage) = self.readable_entries(snapshot);
        let proof = snapshot.theorem.as_ref().map(|bytes| self.check_theorem(bytes, budget)).transpose()?;
        let proof = proof.and_then(|verdict| verdict.map_err(|damaged| damage.push(damaged)).ok());
        let mut state = State::new(self.topic.clone(), proof);
        let regions = regions::read_all(&snapshot.regions, &entries, &state.frame);
        let (entries, variables) = (journal::live(entries, &state.frame.split), state.frame.variables.clone());
        entries.iter().filter_map(|entry| entry.update(&variables)).for_each(|update| state.apply(update));
        for region in regions.iter().filter(|region| region.touch != Touch::Untouched) {
            match &region.contents {
                Ok(_) if region.touch == Touch::Annotated => {}
                Ok(file) => file.scopes.iter().for_each(|scope| state.edit(scope, &file.formula, &region.path)),
                Err(reason) => {
                    damage.push(Damage { path: region.path.clone(), reason: reason.clone() });
                    let why = format!("{} cannot be read.", region.name());
                    for scope in region.written_scopes(&state.frame) {
                        state.apply(Update::Finding(Finding::pending(&scope, None, why.clone())));
                    }
                }
            }
        }
        let mut contents = Contents { state, damage, rejections: Vec::new(), regions, entries };
        self.check_consequences(&snapshot.consequences, &mut contents, budget)?;
        self.check_corollaries(&mut contents, budget)?;
        Ok(contents)
    }

    fn readable_entries(&self, snapshot: &Snapshot) -> (Vec<Entry>, Vec<Damage>) {
        let (entries, lines) = journal::parse(&snapshot.journal);
        let head = entries.first().and_then(|entry| if let Entry::Run(head) = entry { Some(head) } else { None });
        let in_journal = lines.first().map(|line| format!("line {line} cannot be read"));
        let in_journal = in_journal.or_else(|| head.is_none().then(|| "its first entry is missing".to_owned()));
        let differs =
            |own| head.is_some_and(|head| *head != own).then(|| "it differs from its copy in the journal".into());
        let manifest = snapshot.manifest.as_ref().map(|bytes| Manifest::parse(&String::from_utf8_lossy(bytes)));
        let in_manifest = manifest.and_then(|parsed| parsed.map_or_else(|reason| Some(reason.to_string()), differs));
        let damage = [(JOURNAL, in_journal), (MANIFEST, in_manifest)].into_iter();
        (entries, damage.filter_map(|(name, reason)| Some(Damage::new(&self.root.join(name), reason?))).collect())
    }
}

impl Contents {
    /// Tells `events` of each damaged file.
    pub fn warn_of_damage(&self, events: Events) {
        self.damage.iter().for_each(|damage| events(Event::Warning(damage.to_string())));
        for Reduction { from, to, .. } in self.state.unchecked_reductions() {
            let [from, to] = [from, to].map(|heaps| heaps.iter().join("."));
            let to = if to.is_empty() { "0" } else { &to };
            events(Event::Warning(format!(
                "the journal lists the reduction {from} -> {to}, which cannot be proved; it is left out"
            )));
        }
    }

    /// The one verdict on a folder. A proof rests on nothing in the journal, so a damaged line there takes none away.
    pub fn is_verified(&self) -> bool {
        self.state.discovery().least_status() == Status::Proved
            && self.damage.iter().all(Damage::is_in_journal)
            && self.state.unchecked_reductions().is_empty()
    }

    /// Why the finding on `scope` is not proved, as a sentence.
    pub fn why_unproved(&self, scope: &Pattern) -> String {
        let holds = |region: &&Region| region.scopes().iter().any(|own| intersection(own, scope).is_some());
        let file = self.regions.iter().filter(holds).max_by_key(|region| region.touch == Touch::Edited);
        match (file.map(|region| region.path.display()), self.rejections.iter().find(|(own, _)| own == scope)) {
            (None, _) => "No region file holds it.".to_owned(),
            (Some(file), None) => format!("No certificate covers {file}."),
            (Some(file), Some((_, reason))) => format!("The checker rejects its certificate for {file}: {reason}."),
        }
    }
}
