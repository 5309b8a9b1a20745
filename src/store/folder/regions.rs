//! The files in `regions/`, and what the user has done to each.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::{Pattern, Split};
use nimstrata_notation::game::SplitText;

use super::journal::Entry;
use crate::model::Discovery;
use crate::model::partition::Partition;
use crate::store::disk;
use crate::store::region_file::RegionFile;

pub const EXTENSION: &str = "region";
const LONGEST_NAME: usize = 64;

/// How a region file differs from what the run wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    /// Not at all, so the run may replace or remove it.
    Untouched,
    /// In comments and spacing. The run may bring it up to date, and keeps the comments.
    Annotated,
    /// In anything else, or the run never wrote it. The run leaves it alone, and its description counts.
    Edited,
}

/// A file in `regions/`.
#[derive(Clone, Debug)]
pub struct Region {
    pub path: PathBuf,
    pub text: String,
    /// What the run wrote under this name.
    pub written: Option<String>,
    pub touch: Touch,
    /// What it says, if it is a region of this run.
    pub contents: Result<RegionFile, InputError>,
}

/// The region files, each compared with what the journal says was written. Two edits may not overlap.
pub fn read_all(files: &[(PathBuf, Vec<u8>)], entries: &[Entry], frame: &Discovery) -> Vec<Region> {
    let written = entries.iter().filter_map(|entry| match entry {
        Entry::Written { name, text } => Some((name.as_str(), text.as_str())),
        _ => None,
    });
    let (written, mut edited) = (written.into_group_map(), Partition::<String>::new(&frame.split));
    let read = |(path, bytes): &(PathBuf, Vec<u8>)| {
        let texts = written.get(disk::file_name(path).as_str()).map_or(&[][..], Vec::as_slice);
        let mut region = Region::new(path.clone(), bytes, texts, frame);
        if region.touch == Touch::Edited {
            match region.scopes().iter().find_map(|scope| Some(edited.overlapping(scope).next()?.1.clone())) {
                Some(other) => region.contents = Err(InputError::new(format!("it overlaps {other}, also edited"))),
                None => region.scopes().iter().for_each(|scope| edited.insert(scope.clone(), region.name())),
            }
        }
        region
    };
    files.iter().map(read).collect()
}

impl Region {
    /// `written` holds what the run wrote under this name, oldest first. There are several only after a crash.
    fn new(path: PathBuf, bytes: &[u8], written: &[&str], frame: &Discovery) -> Self {
        let text = crate::import::text::decode(bytes);
        let same = written.iter().find(|&&written| written == text).map(|written| (written, Touch::Untouched));
        let alike = || written.iter().find(|written| substance(written).eq(substance(&text)));
        let (base, touch) = same.or_else(|| Some((alike()?, Touch::Annotated))).unzip();
        let (written, touch) = (base.or(written.last()).map(|&text| text.to_owned()), touch.unwrap_or(Touch::Edited));
        // A cut in the middle of a line may leave a formula that parses. No editor saves a file like that.
        let rest = written.as_ref().and_then(|written| written.strip_prefix(&text));
        let is_cut =
            touch == Touch::Edited && !text.ends_with('\n') && rest.is_some_and(|rest| !rest.starts_with('\n'));
        let contents = if is_cut { Err(InputError::new("it is cut short")) } else { parse_in(frame, &path, &text) };
        Self { contents: contents.map_err(|error| error.in_file(path.display())), path, text, written, touch }
    }

    pub fn name(&self) -> String {
        disk::file_name(&self.path)
    }

    pub fn scopes(&self) -> &[Pattern] {
        self.contents.as_ref().map_or(&[], |contents| &contents.scopes)
    }

    /// The subfamilies that it held as the run wrote it.
    pub fn written_scopes(&self, frame: &Discovery) -> Vec<Pattern> {
        self.written.iter().flat_map(|text| parse_in(frame, &self.path, text)).flat_map(|file| file.scopes).collect()
    }

    /// The lines that the user added or commented on, as comments.
    pub fn comments(&self) -> String {
        let written = self.written.as_deref().unwrap_or_default().lines().map(str::trim).collect_vec();
        let added = self.text.lines().filter(|line| line.contains('#') && !written.contains(&line.trim()));
        added.map(|line| format!("{}{line}\n", if line.trim_start().starts_with('#') { "" } else { "# " })).collect()
    }
}

/// The lines of a region file without comments and indentation.
fn substance(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(|line| line.split('#').next().unwrap_or_default().trim()).filter(|line| !line.is_empty())
}

/// Reads a region file, which must be about exactly the game, convention, family and split of `frame`.
fn parse_in(frame: &Discovery, path: &Path, text: &str) -> Result<RegionFile, InputError> {
    let file = RegionFile::parse(path.parent().unwrap_or(path), text)?;
    let same_subject = match (&file.subject, &frame.subject) {
        (Some((game, family)), Some((run_game, run_family))) => game.plays_like(run_game) && family == run_family,
        (own, run) => own.is_none() && run.is_none(),
    };
    let same_frame = (file.periodic, &file.variables, &file.split) == (frame.periodic, &frame.variables, &frame.split);
    if !(same_subject && same_frame && file.scopes.iter().all(|scope| frame.split.has(scope))) {
        return Err(InputError::new(format!("it is not a region of this run, which is about {}", frame.title)));
    }
    Ok(file)
}

/// Whether `path` is a region file, and not an editor's backup or lock.
pub fn is_region_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == EXTENSION) && !disk::file_name(path).starts_with('.')
}

/// A file name, without extension, for what is known about `scope`.
pub fn stem(split: &Split, scope: &Pattern) -> String {
    if *scope == split.whole() {
        return "all".to_owned();
    }
    let bits = split.show_bits(scope).replace('*', "_");
    match bits.get(..LONGEST_NAME).filter(|start| start.len() < bits.len()) {
        Some(start) => format!("{start}-{:08x}", disk::checksum(bits.as_bytes())),
        None => bits,
    }
}
