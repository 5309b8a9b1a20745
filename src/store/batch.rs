//! The folder of a batch: a record for each job, in a file of its own so that shards never write the same one, and the
//! index.

use std::path::{Path, PathBuf};

use nimstrata_core::error::{Explain, InputError};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::disk;
use super::folder::Lock;
use crate::model::{Event, Events, RunError};

pub const VERSION: u32 = 1;

/// The run folder of the job `name`, from the folder of its batch.
pub fn run_folder(name: &str) -> PathBuf {
    Path::new("runs").join(name)
}

/// The record of the job `name`, unless there is none that is intact.
pub fn read_record<T: DeserializeOwned>(root: &Path, name: &str, events: Events) -> Result<Option<T>, RunError> {
    let path = record_path(root, name);
    let Some(bytes) = disk::read_if_present(&path)? else { return Ok(None) };
    let json = serde_json::from_slice::<serde_json::Value>(&bytes);
    if json.as_ref().is_ok_and(|json| json["version"].as_u64() > Some(VERSION.into())) {
        let error = InputError::new(format!("a newer nimstrata wrote this batch; this one reads version {VERSION}"));
        return Err(error.in_file(path.display()).with_help("upgrade nimstrata").into());
    }
    let warn = |error: &serde_json::Error| {
        events(Event::Warning(format!("{} is damaged ({error}); its job is not counted as done", path.display())));
    };
    Ok(json.and_then(serde_json::from_value).inspect_err(warn).ok())
}

pub fn save_record(root: &Path, name: &str, record: &impl Serialize) -> Result<(), RunError> {
    let path = record_path(root, name);
    let json = serde_json::to_vec_pretty(record).map_err(|error| RunError::disk("write", &path)(error.into()))?;
    disk::write_atomically(&path, &json)
}

/// Saves the Markdown and the CSV that `render` gives. Shards take turns, so the last to write has seen every job.
pub fn save_index(root: &Path, render: impl FnOnce() -> Result<[String; 2], RunError>) -> Result<(), RunError> {
    let (_turn, [markdown, csv]) = (Lock::to_report(root)?, render()?);
    disk::write_atomically(&root.join("index.md"), markdown.as_bytes())?;
    disk::write_atomically(&root.join("index.csv"), csv.as_bytes())
}

fn record_path(root: &Path, name: &str) -> PathBuf {
    root.join("results").join(format!("{name}.json"))
}
