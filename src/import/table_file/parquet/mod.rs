//! Reads a Parquet file, or a folder of them, a slice of rows at a time.

mod cells;
mod part;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_fit::guard::guarded;
use nimstrata_table::TableError;

use self::part::Part;
use super::sheet::Sheet;
use crate::import::text;

/// A link can make a folder hold itself.
const DEEPEST_FOLDER: usize = 16;

pub fn is_parquet(path: &Path) -> bool {
    let mut magic = [0; 4];
    path.is_dir()
        || path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("parquet"))
        || path.is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
            && &magic == b"PAR1"
}

pub fn read(root: &Path, budget: &Budget) -> Result<Sheet, TableError> {
    let (mut sheet, mut rows) = (None::<Sheet>, 0);
    for path in files_under(root, DEEPEST_FOLDER)? {
        let mut read = || {
            let mut part = Part::open(&path, path.strip_prefix(root).unwrap_or(&path))?;
            let own = part.empty_sheet()?;
            let names = |sheet: &Sheet| sheet.columns.iter().map(|column| column.mention()).join(", ");
            let found = names(&own);
            let sheet = sheet.get_or_insert(own);
            if found != names(sheet) {
                return Err(
                    InputError::new(format!("this file has {found}, but the first has {}", names(sheet))).into()
                );
            }
            part.pour(sheet, &mut rows, budget)
        };
        match guarded(|| Some(read())).unwrap_or_else(|| Err(not_parquet("it is damaged").into())) {
            Err(TableError::Input(error)) => return Err(error.in_file(path.display()).into()),
            other => other?,
        }
    }
    sheet.ok_or_else(|| InputError::new("the folder holds no Parquet file").into())
}

fn not_parquet(cause: impl std::fmt::Display) -> InputError {
    InputError::new(format!("cannot read the file as Parquet: {cause}"))
}

/// In the order of their names. Writers keep their own records in files that start with `_` or `.`.
fn files_under(path: &Path, depth: usize) -> Result<Vec<PathBuf>, InputError> {
    if !path.is_dir() || depth == 0 {
        return Ok(vec![path.to_owned()]);
    }
    let entries: Vec<_> = path.read_dir().and_then(Iterator::collect).map_err(text::unreadable(path))?;
    let is_data = |entry: &std::fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        !name.starts_with(['_', '.']) || name.contains('=')
    };
    let paths = entries.into_iter().filter(is_data).map(|entry| entry.path()).sorted();
    paths.map(|path| files_under(&path, depth - 1)).flatten_ok().collect()
}
