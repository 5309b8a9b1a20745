//! `cache/`: tables that were slow to make. Each is only a saving of time, so no fault in one is an error.

use std::path::{Path, PathBuf};

use nimstrata_core::budget::Budget;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_table::Table;

use super::disk;
use crate::model::{Event, Events};
use crate::search::{TableStore, Tables};

struct Cache {
    /// The folder that holds `cache/`.
    root: PathBuf,
    is_writable: bool,
}

impl Tables<'_> {
    /// The same tables, of which slow ones are also saved under `root/cache`, unless they have a folder already.
    pub fn saving_in(&self, root: &Path) -> Self {
        self.backed_by(Cache { root: root.to_owned(), is_writable: true })
    }

    /// The same, but changes nothing under `root`.
    pub fn reading_from(&self, root: &Path) -> Self {
        self.backed_by(Cache { root: root.to_owned(), is_writable: false })
    }
}

impl Cache {
    /// The checksum only spreads tables over names. The whole key is in the file, and is compared on loading.
    fn path(&self, key: &str) -> PathBuf {
        self.root.join("cache").join(format!("{:08x}.table", disk::checksum(key.as_bytes())))
    }
}

impl TableStore for Cache {
    fn save(&self, key: &str, table: &Table, budget: &Budget, events: Events) {
        if self.is_writable
            && budget.reserve(2 * table.bytes_held()).is_ok()
            && let Err(error) =
                disk::write_atomically(&self.path(key), &[key.as_bytes(), &[0], &table.to_bytes()].concat())
        {
            events(Event::Warning(format!("{error}; the table is not cached")));
        }
    }

    fn load(&self, key: &str, budget: &Budget, events: Events) -> Option<Table> {
        let path = self.path(key);
        // The file and the table that it unpacks to must both fit.
        budget.reserve(path.metadata().ok()?.len().saturating_mul(6)).ok()?;
        let bytes = std::fs::read(&path).ok()?;
        let table = bytes.strip_prefix(key.as_bytes()).and_then(|rest| rest.strip_prefix(&[0]));
        let table = table.ok_or_else(|| InputError::new("it is not the table that its name stands for"));
        let warn = |error: &InputError| {
            let place = self.is_writable.then(|| disk::set_aside(&self.root, &path).ok()).flatten();
            let moved = place.map_or(String::new(), |place| format!("; set aside as {}", place.display()));
            events(Event::Warning(format!("{} is damaged ({error}){moved}", path.display())));
        };
        table.and_then(Table::from_bytes).inspect_err(warn).ok()
    }
}
