//! What a reader sees: Markdown, HTML, exports and the words of the commands.

mod document;
pub mod exhibits;
pub mod export;
mod html;
mod index;
mod markdown;
mod partial;
mod rules;
mod sections;
mod shapes;
mod strategy;
pub mod terminal;
#[cfg(test)]
mod tests;
mod words;

use std::path::Path;

use nimstrata_check::Theorem;
use nimstrata_core::budget::Budget;

use self::exhibits::Exhibits;
use crate::model::{Discovery, Loaded};
use crate::search::Tables;
pub use index::{batch_totals, index};

/// Everything that the reports of one run say.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    /// The run folder, as the user named it.
    pub folder: &'a Path,
    pub run: &'a Loaded,
    /// That of `run`.
    pub discovery: &'a Discovery,
    /// The run's highest theorem, which may cover less than its family.
    pub theorem: Option<&'a Theorem>,
    pub exhibits: &'a Exhibits,
}

/// The report of the run in `folder` as Markdown and as HTML, also when `budget` has run out.
pub fn pages(
    folder: &Path,
    run @ Loaded { discovery, theorem, .. }: &Loaded,
    tables: &Tables,
    budget: &Budget,
) -> [String; 2] {
    let exhibits = Exhibits::gather(folder, discovery, theorem.as_deref(), tables, budget);
    let report = Report { folder, run, discovery, theorem: theorem.as_deref(), exhibits: &exhibits };
    let document = sections::compose(&report);
    [markdown::render(&report, &document), html::render(&report, &document)]
}
