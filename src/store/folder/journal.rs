//! The journal: what a run has found, an entry a line, in the order that it was found.
//!
//! A line is a checksum and a JSON object. Entries are appended, so a crash can tear only the last, and a later
//! finding covers the earlier ones that it overlaps.

use std::fs::OpenOptions;
use std::io::Write;
use std::os::unix::fs::FileExt;
use std::path::Path;

use nimstrata_core::error::InputError;
use nimstrata_core::formula::Formula;
use nimstrata_core::game::Pattern;
use nimstrata_notation::formula::{ParseFormula, ShowFormula};
use serde::{Deserialize, Serialize};

use super::manifest::Manifest;
use crate::model::{Evidence, Finding, ProofProgress, RunError, Status};
use crate::store::disk;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Entry {
    /// The first entry: a copy of `run.toml`, so that either can restore the other.
    Run(Manifest),
    /// A description that the run found.
    Finding(Record),
    /// How a description in an edited region file fared. It counts only while the file holds that description.
    Edit(Record),
    /// The text of a region file as the run wrote it. Any other text under that name is the user's.
    Written { name: String, text: String },
    /// How far the search for a proof has got.
    Proof(ProofRecord),
    /// Shard `number` of `count` has finished its share.
    Share { number: u32, count: u32 },
    /// How many reruns have gone deeper than the run before them.
    Effort(u32),
}

/// The saved form of a [`Finding`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub scope: Pattern,
    /// `Proved` says only that the description came from a theorem and has no evidence from data.
    status: Status,
    formula: Option<String>,
    evidence: Evidence,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProofRecord {
    pub progress: ProofProgress,
    /// Set when the default effort was spent on all the data it wanted, so that the same effort would fail again.
    pub exhausted: bool,
}

impl Record {
    pub fn new(finding: &Finding, variables: &[String]) -> Self {
        let Finding { scope, status, formula, evidence } = finding.clone();
        Self { scope, status, formula: formula.map(|formula| formula.show(variables)), evidence }
    }

    pub fn finding(&self, variables: &[String]) -> Result<Finding, InputError> {
        let formula = self.formula.as_ref().map(|text| Formula::parse(text, variables)).transpose()?;
        Ok(Finding { scope: self.scope.clone(), status: self.status, formula, evidence: self.evidence.clone() })
    }
}

/// The entries that can be read from a journal, and the numbers of the lines that cannot.
pub fn parse(bytes: &[u8]) -> (Vec<Entry>, Vec<usize>) {
    let (mut entries, mut damaged) = (Vec::new(), Vec::new());
    for (number, line) in (1..).zip(bytes.split(|&byte| byte == b'\n')) {
        match parse_line(line.trim_ascii()) {
            Some(entry) => entries.push(entry),
            None if line.trim_ascii().is_empty() => {}
            None => damaged.push(number),
        }
    }
    (entries, damaged)
}

fn parse_line(line: &[u8]) -> Option<Entry> {
    let (stated, json) = std::str::from_utf8(line).ok()?.split_once(' ')?;
    let intact = u32::from_str_radix(stated, 16).ok()? == disk::checksum(json.as_bytes());
    intact.then(|| serde_json::from_str(json).ok())?
}

fn to_text(entries: &[Entry]) -> String {
    let lines = entries.iter().map(|entry| {
        let json = serde_json::to_string(entry).expect("an entry has no map with keys that are not strings");
        format!("{:08x} {json}\n", disk::checksum(json.as_bytes()))
    });
    lines.collect()
}

/// Adds all of `entries` to the end of a journal, or on an error none. The caller holds the lock.
pub fn append(path: &Path, entries: &[Entry]) -> Result<(), RunError> {
    let appended = OpenOptions::new().read(true).append(true).open(path).and_then(|mut file| {
        let length = file.metadata()?.len();
        let mut last = [b'\n'];
        if length > 0 {
            file.read_exact_at(&mut last, length - 1)?;
        }
        let after_torn_line = if last == [b'\n'] { "" } else { "\n" };
        let written = file.write_all(format!("{after_torn_line}{}", to_text(entries)).as_bytes());
        written.and_then(|()| file.sync_data()).inspect_err(|_| drop(file.set_len(length)))
    });
    appended.map_err(RunError::disk("write", path))
}

/// Replaces a journal by `entries`. The caller holds the lock.
pub fn rewrite(path: &Path, entries: &[Entry]) -> Result<(), RunError> {
    let text = to_text(entries);
    if disk::read_if_present(path)?.is_some_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    disk::write_atomically(path, text.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(name: &str) -> Entry {
        Entry::Written { name: name.to_owned(), text: "n2 >= 2\n".to_owned() }
    }

    #[test]
    fn a_torn_or_altered_line_costs_only_itself() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        let text = to_text(&[written("a"), written("b"), written("c")]).replace("\"a\"", "\"z\"");
        std::fs::write(&path, &text[..text.len() - 5]).unwrap();
        append(&path, &[written("d")]).unwrap();
        assert_eq!(parse(&std::fs::read(&path).unwrap()), (vec![written("b"), written("d")], vec![1, 3]));
    }
}
