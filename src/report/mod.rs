//! Markdown, HTML and plots. Computes no outcomes, fits or proofs.

mod document;
pub mod exhibits;
pub mod export;
mod html;
mod index;
mod markdown;
mod sections;
mod shapes;
mod slice;
mod terminal;
#[cfg(test)]
mod tests;
mod words;

use std::path::{Path, PathBuf};

use nimstrata_check::Theorem;
use nimstrata_core::budget::Budget;

use crate::model::{Discovery, RunError};
use crate::report::exhibits::Exhibits;
use crate::store::{Tables, disk};
pub use index::{batch_totals, write_index};
pub use slice::slice;
pub use terminal::{answer, descriptions};
pub use words::command;

/// Everything that the reports of one run say.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    /// The run folder, as the user named it.
    pub folder: &'a Path,
    pub discovery: &'a Discovery,
    /// The run's highest theorem, which may cover less than its family.
    pub theorem: Option<&'a Theorem>,
    pub exhibits: &'a Exhibits,
}

/// Writes `report.md` and `report.html` under `folder/reports`, also when `budget` has run out.
/// Returns the path of the page.
pub fn write(
    folder: &Path,
    discovery: &Discovery,
    theorem: Option<&Theorem>,
    tables: &Tables,
    budget: &Budget,
) -> Result<PathBuf, RunError> {
    let exhibits = Exhibits::gather(folder, discovery, theorem, tables, budget);
    let report = Report { folder, discovery, theorem, exhibits: &exhibits };
    let document = sections::compose(&report);
    let [markdown, html] = ["report.md", "report.html"].map(|name| folder.join("reports").join(name));
    disk::write_atomically(&markdown, markdown::render(&report, &document).as_bytes())?;
    disk::write_atomically(&html, html::render(&report, &document).as_bytes())?;
    Ok(html)
}
