//! The keys that the tables of a plan may have, and the reading of their values.

use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};

use crate::import::toml_value::{Entry, Value};

pub const PLAN_KEYS: [&str; 4] = ["version", "title", "total_time_limit", "job"];

/// The keys that name a job's games. A job that has one of them inherits none of them.
pub const GAME_KEYS: [&str; 3] = ["game", "octal_digits", "graphs"];

const OTHER_JOB_KEYS: [&str; 9] =
    ["family", "choose", "convention", "max_size", "modulus", "prove", "from", "time_limit", "memory_limit"];
/// Other spellings of keys.
const SYNONYMS: [(&str, &str); 5] =
    [("jobs", "job"), ("games", "game"), ("families", "family"), ("conventions", "convention"), ("name", "title")];

/// The entries of one table, with synonyms replaced.
pub struct Keys<'a> {
    pub table: Value<'a>,
    entries: Vec<Entry<'a>>,
}

impl<'a> Keys<'a> {
    pub fn of(table: Value<'a>) -> Result<Self, InputError> {
        let mut entries = table.entries("a table that starts with [[job]]")?;
        for entry in &mut entries {
            if let Some((_, usual)) = SYNONYMS.iter().find(|(other, _)| *other == entry.key) {
                entry.key = (*usual).to_owned();
            }
        }
        // `[[job]]` beside `[[Jobs]]` would hide one of the two lists.
        if let Some(again) = entries.iter().duplicates_by(|entry| &entry.key).next() {
            return Err(again.error(format!("`{}` is given twice, in two spellings", again.key)));
        }
        Ok(Self { table, entries })
    }

    /// Refuses any key but those of a job and `others`.
    pub fn allow(&self, others: &[&str]) -> Result<(), InputError> {
        let known = [others, &GAME_KEYS, &OTHER_JOB_KEYS].concat();
        match self.entries.iter().find(|entry| !known.contains(&entry.key.as_str())) {
            Some(entry) if PLAN_KEYS.contains(&entry.key.as_str()) => {
                Err(entry.error("this key is about the whole plan").with_help("move it above the first [[job]]"))
            }
            Some(entry) => Err(entry.unknown(&known)),
            None => Ok(()),
        }
    }

    pub fn get(&self, key: &str) -> Option<Value<'a>> {
        self.entries.iter().find(|entry| entry.key == key).map(|entry| entry.value)
    }
}

pub fn one_or_more(value: Value<'_>) -> Vec<Value<'_>> {
    value.list("").unwrap_or_else(|_| vec![value])
}

/// Reads a text with `parse`. An error that is not about some other file points at the value.
pub fn read_with<T>(value: Value, parse: impl FnOnce(&str) -> Result<T, InputError>) -> Result<T, InputError> {
    parse(value.text()?).map_err(|error| if error.file().is_some() { error } else { value.locate(error) })
}
