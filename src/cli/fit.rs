//! `fit`: describe a user's own table of labelled points.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use nimstrata_core::formula::Form;
use nimstrata_notation::formula::ParseForm;
use nimstrata_notation::text::one_line;

use super::{Exit, Failure, Limits, Progress, ending, print};
use crate::import::table_file::TableFile;
use crate::model::Event;
use crate::{report, search};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A CSV or Parquet file with a column of labels; its integer columns are the variables
    #[arg(value_name = "TABLE_FILE")]
    table: PathBuf,
    /// The column with P/N, true/false or 1/0, by name or by number from 1 [default: the only one that fits]
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,
    /// A linear form that you suspect, such as '3a - 5b'
    #[arg(long, value_name = "FORM", allow_hyphen_values = true)]
    hint: Vec<String>,
    /// The run folder [default: runs/fit-<file>]
    #[arg(long, value_name = "RUN")]
    out: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self) -> Result<Exit, Failure> {
        let (budget, progress) = (self.limits.start()?, Progress::new());
        let events = &|event| progress.show(event);
        events(Event::Phase(format!("reading {}", self.table.display())));
        let table = TableFile::read(&self.table, self.label.as_deref())?;
        table.notes.iter().for_each(|note| events(Event::Note(note.clone())));
        let hints: Vec<Form> = self.hint.iter().map(|hint| Form::parse(hint, &table.variables)).try_collect()?;
        let title = one_line(&self.table.file_name().unwrap_or_default().to_string_lossy());
        let out = self.out.unwrap_or_else(|| usual_folder(&self.table));
        let finished = search::describe_table(&table, title, &hints, &out, &budget, events)?;
        let report = ending::write_report(&out, &finished.run, false, &budget, events)?;
        drop(progress);
        print(&report::answer(&finished.run.discovery))?;
        ending::conclude(&finished, &out, &report)
    }
}

fn usual_folder(table: &Path) -> PathBuf {
    let stem = table.file_stem().unwrap_or_default().to_string_lossy();
    let words = stem.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty());
    Path::new("runs").join(std::iter::once("fit").chain(words).join("-"))
}
