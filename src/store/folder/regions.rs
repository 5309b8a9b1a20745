//! The files in `regions/`, and what the user has done to each.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::{Pattern, Split};
use nimstrata_notation::game::SplitText;

use crate::model::{Discovery, partition};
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

impl Region {
    /// `written` holds what the run wrote under this name, oldest first. There are several only after a crash.
    pub fn new(path: PathBuf, bytes: &[u8], written: &[&str], frame: &Discovery) -> Self {
        let text = crate::import::text::decode(bytes);
        let same = written.iter().find(|&&written| written == text).map(|written| (written, Touch::Untouched));
        let alike = || written.iter().find(|written| substance(written).eq(substance(&text)));
        let (base, touch) = same.or_else(|| Some((alike()?, Touch::Annotated))).unzip();
        let (written, touch) = (base.or(written.last()).map(|&text| text.to_owned()), touch.unwrap_or(Touch::Edited));
        // A cut in the middle of a line may leave a formula that parses. No editor saves a file like that.
        let rest = written.as_ref().and_then(|written| written.strip_prefix(&text));
        let is_cut =
            touch == Touch::Edited && !text.ends_with('\n') && rest.is_some_and(|rest| !rest.starts_with('\n'));
        let contents = if is_cut { Err(InputError::new("it is cut short")) } else { parse_in(frame, &text) };
        Self { contents: contents.map_err(|error| error.in_file(path.display())), path, text, written, touch }
    }

    pub fn name(&self) -> String {
        disk::file_name(&self.path)
    }

    pub fn scopes(&self) -> &[Pattern] {
        self.contents.as_ref().map_or(&[], |contents| &contents.scopes)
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
pub fn parse_in(frame: &Discovery, text: &str) -> Result<RegionFile, InputError> {
    let file = RegionFile::parse(text)?;
    let same_subject = match (&file.subject, &frame.subject) {
        (Some((game, family)), Some((run_game, run_family))) => game.plays_like(run_game) && family == run_family,
        (own, run) => own.is_none() && run.is_none(),
    };
    let same_frame = (file.periodic, &file.variables, &file.split) == (frame.periodic, &frame.variables, &frame.split);
    if !(same_subject && same_frame && file.scopes.iter().all(|scope| partition::fits(&frame.split, scope))) {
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
