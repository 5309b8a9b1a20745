//! Writing files so that a crash or a full disk leaves either the old contents or the new.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::model::RunError;

const UNFINISHED: &str = ".unfinished";

/// Replaces `path` in one step, making its folder if need be.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), RunError> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder).map_err(RunError::disk("create", folder))?;
    let temporary = tempfile::Builder::new().suffix(UNFINISHED).make_in(folder, |path| File::create_new(path));
    let written = temporary.and_then(|mut file| {
        file.as_file_mut().write_all(bytes)?;
        file.as_file().sync_all()?;
        Ok(file.persist(path).map(drop)?)
    });
    written.map_err(RunError::disk("write", path))
}

/// Deletes what interrupted writes left in `root` and its folders. Nobody else may be writing there.
pub fn remove_unfinished(root: &Path) -> Result<(), RunError> {
    let folders = entries(root)?.into_iter().filter(|path| path.is_dir());
    folders.chain([root.to_owned()]).try_for_each(|folder| remove_unfinished_in(&folder))
}

/// The same in one folder alone.
pub fn remove_unfinished_in(folder: &Path) -> Result<(), RunError> {
    entries(folder)?.iter().filter(|path| is_unfinished(path)).try_for_each(|path| remove_if_present(path))
}

/// Whether `path` is what an interrupted [`write_atomically`] left behind.
pub fn is_unfinished(path: &Path) -> bool {
    file_name(path).starts_with('.') && file_name(path).ends_with(UNFINISHED)
}

/// The contents of a file, or `None` if there is no such file.
pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>, RunError> {
    absent_as_none(fs::read(path)).map_err(RunError::disk("read", path))
}

pub fn remove_if_present(path: &Path) -> Result<(), RunError> {
    absent_as_none(fs::remove_file(path)).map(drop).map_err(RunError::disk("remove", path))
}

/// What is in a folder, in order of name, but for what file managers leave there.
/// A folder that does not exist is empty.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>, RunError> {
    let listing = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = absent_as_none(listing).map_err(RunError::disk("list", folder))?.unwrap_or_default();
    let is_litter = |name: &str| {
        [".ds_store", "thumbs.db", "desktop.ini", ".directory", ".gitkeep"].contains(&name) || name.starts_with("._")
    };
    paths.retain(|path| !is_litter(&file_name(path).to_lowercase()));
    paths.sort();
    Ok(paths)
}

/// A check against accidental damage.
pub fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A place under `damaged/` in the run folder `root` for the file at `path`, where nothing is yet.
pub fn place_for_damaged(root: &Path, path: &Path) -> Result<PathBuf, RunError> {
    let folder = root.join("damaged");
    fs::create_dir_all(&folder).map_err(RunError::disk("create", &folder))?;
    let mut places = (1u64..).map(|number| folder.join(format!("{}.{number}", file_name(path))));
    Ok(places.find(|place| !place.exists()).expect("a folder has finitely many files"))
}

/// Moves a damaged file out of the way, and says where to. Nothing is ever deleted for being unreadable.
pub fn set_aside(root: &Path, path: &Path) -> Result<PathBuf, RunError> {
    let place = place_for_damaged(root, path)?;
    absent_as_none(fs::rename(path, &place)).map_err(RunError::disk("set aside", path))?;
    Ok(place)
}

fn absent_as_none<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
