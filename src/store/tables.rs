//! A cache of tables: in memory while they fit, and on disk if they were slow to make.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::{Family, Game};
use nimstrata_table::{Bound, Table, TableError};

use super::disk;
use crate::model::{Event, Events};

/// A table that took less time than this is made again rather than saved.
const WORTH_SAVING: Duration = Duration::from_millis(300);
/// Tables come in rising sizes, so the one after a table that took less than this is not worth a word either.
const WORTH_ANNOUNCING: Duration = Duration::from_millis(50);
const MOST_BYTES_KEPT: u64 = 1 << 30;
const MOST_TABLES_KEPT: usize = 256;

/// Keys and their tables, with the least recently used first.
type Kept = Vec<(String, Arc<Table>)>;

/// Gives out tables, and makes each only once if it can.
///
/// A cached table spends none of a budget's work. Two threads that ask for the same new table both make it: to wait
/// for one another inside a thread pool could deadlock.
#[derive(Clone)]
pub struct Tables<'a> {
    kept: Arc<Mutex<Kept>>,
    store: Option<Store>,
    events: Events<'a>,
    last_was_quick: Arc<AtomicBool>,
}

#[derive(Clone)]
struct Store {
    /// The folder that holds `cache/`.
    root: PathBuf,
    writable: bool,
}

impl<'a> Tables<'a> {
    /// An empty cache that saves nothing.
    pub fn in_memory() -> Self {
        Self { kept: Arc::default(), store: None, events: &|_| {}, last_was_quick: Arc::default() }
    }

    /// The same cache, which also saves slow tables under `root/cache`, unless it has a folder already.
    pub fn saving_in(&self, root: &Path) -> Self {
        Self { store: self.store.clone().or(Some(Store { root: root.to_owned(), writable: true })), ..self.clone() }
    }

    /// The same cache, which also reads the tables under `root/cache` and changes nothing there.
    pub fn reading_from(&self, root: &Path) -> Self {
        Self { store: Some(Store { root: root.to_owned(), writable: false }), ..self.clone() }
    }

    /// The same cache, which tells `events` what it is making and of damaged files.
    pub fn reporting_to<'b>(&self, events: Events<'b>) -> Tables<'b> {
        Tables { kept: Arc::clone(&self.kept), store: self.store.clone(), events, last_was_quick: Arc::default() }
    }

    /// The table of `family` within `bound`, exactly as [`Table::build`] would make it.
    pub fn get(&self, game: &Game, family: &Family, bound: Bound, budget: &Budget) -> Result<Arc<Table>, TableError> {
        budget.check().or_else(|stop| self.make_room(stop).and_then(|()| budget.check()))?;
        if let Some(table) = self.cached(game, family, bound, budget) {
            return Ok(table);
        }
        if !self.last_was_quick.load(Relaxed) {
            (self.events)(Event::Phase(format!("tabulating to {bound}")));
        }
        let started = Instant::now();
        let table = match Table::build(game, family, bound, budget) {
            Err(TableError::Stopped(stop)) => {
                self.make_room(stop).map(|()| Table::build(game, family, bound, budget))?
            }
            other => other,
        }?;
        self.last_was_quick.store(started.elapsed() < WORTH_ANNOUNCING, Relaxed);
        let key = key(game, family, bound);
        if started.elapsed() >= WORTH_SAVING {
            self.save(&key, &table, budget);
        }
        Ok(self.keep(key, table, budget))
    }

    /// The table, if it is in memory or on disk.
    pub fn cached(&self, game: &Game, family: &Family, bound: Bound, budget: &Budget) -> Option<Arc<Table>> {
        let key = key(game, family, bound);
        let mut kept = self.kept();
        if let Some(place) = kept.iter().position(|(known, _)| *known == key) {
            kept[place..].rotate_left(1);
            return kept.last().map(|(_, table)| Arc::clone(table));
        }
        drop(kept);
        let table = self.load(&key, budget).filter(|table| table.family() == family && table.bound() == bound)?;
        Some(self.keep(key, table, budget))
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn keep(&self, key: String, table: Table, budget: &Budget) -> Arc<Table> {
        let room = budget.memory_left().map_or(MOST_BYTES_KEPT, |left| MOST_BYTES_KEPT.min(left / 4));
        let table = Arc::new(table);
        let mut kept = self.kept();
        let bytes = |kept: &Kept| kept.iter().map(|(_, table)| table.bytes_held()).sum::<u64>();
        while kept.len() >= MOST_TABLES_KEPT || bytes(&kept) > room {
            kept.remove(0);
        }
        kept.push((key, Arc::clone(&table)));
        table
    }

    /// Succeeds if `stop` is for want of memory and dropping idle tables may have freed enough to try again.
    fn make_room(&self, stop: Stop) -> Result<(), Stop> {
        let mut kept = self.kept();
        let idle = kept.extract_if(.., |(_, table)| stop == Stop::Memory && Arc::strong_count(table) == 1);
        if idle.map(|(_, table)| table.bytes_held()).sum::<u64>() > 1 << 20 { Ok(()) } else { Err(stop) }
    }

    /// A table is only a saving of time, so one that cannot be written is a warning.
    fn save(&self, key: &str, table: &Table, budget: &Budget) {
        let Some(store) = self.store.as_ref().filter(|store| store.writable) else { return };
        if budget.reserve(2 * table.bytes_held()).is_err() {
            return;
        }
        let bytes = [key.as_bytes(), &[0], &table.to_bytes()].concat();
        if let Err(error) = disk::write_atomically(&store.path(key), &bytes) {
            (self.events)(Event::Warning(format!("{error}; the table is not cached")));
        }
    }

    fn load(&self, key: &str, budget: &Budget) -> Option<Table> {
        let store = self.store.as_ref()?;
        let path = store.path(key);
        // The file and the table that it unpacks to must both fit.
        budget.reserve(path.metadata().ok()?.len().saturating_mul(6)).ok()?;
        let bytes = std::fs::read(&path).ok()?;
        let table = bytes.strip_prefix(key.as_bytes()).and_then(|rest| rest.strip_prefix(&[0]));
        let table = table.ok_or_else(|| InputError::new("it is not the table that its name stands for"));
        let warn = |error: &InputError| {
            let place = store.writable.then(|| disk::set_aside(&store.root, &path).ok()).flatten();
            let moved = place.map_or(String::new(), |place| format!("; set aside as {}", place.display()));
            (self.events)(Event::Warning(format!("{} is damaged ({error}){moved}", path.display())));
        };
        table.and_then(Table::from_bytes).inspect_err(warn).ok()
    }
}

impl Store {
    /// The checksum only spreads tables over names. The whole key is in the file, and is compared on loading.
    fn path(&self, key: &str) -> PathBuf {
        self.root.join("cache").join(format!("{:08x}.table", disk::checksum(key.as_bytes())))
    }
}

/// Everything that decides a table's contents. The game's name is no part of it.
fn key(game: &Game, family: &Family, bound: Bound) -> String {
    format!("{:?} {} {:?} {bound}", game.kind, game.convention, family.members())
}
