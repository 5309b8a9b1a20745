//! A run on a user's own table. It has no rules, so nothing in it is ever proved.

use std::path::Path;

use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::Form;
use nimstrata_core::game::{Split, p_if};

use crate::import::table_file::TableFile;
use crate::model::{Event, Events, Evidence, Finding, Finished, RunError, Status, Topic, Update};
use crate::report::exhibits;
use crate::search::{Tables, deepen};
use crate::store::folder::Folder;

const MISSES_NAMED: usize = 5;

/// Describes `table` in the run folder `root`. A description that the user has edited there is checked, not replaced.
pub fn describe_table(
    table: &TableFile,
    title: String,
    hints: &[Form],
    root: &Path,
    budget: &Budget,
    events: Events,
) -> Result<Finished, RunError> {
    let split = Split { moduli: vec![1; table.variables.len()] };
    let scope = split.whole();
    let folder = Folder::create(root, Topic::Table { title, variables: table.variables.clone(), split })?;
    let session = super::begin(folder, None, &Tables::in_memory(), budget, events)?;
    let rows = (0..table.points.len()).map(|row| (table.points.point(row), table.points.is_p(row)));
    crate::store::reports::save_sample(root, exhibits::Sample::of_rows(rows))?;
    let finding =
        |status, formula, evidence| Finding { scope: scope.clone(), status, formula: Some(formula), evidence };
    let edited = session.state().parts().into_iter().find(|part| part.edited_in.is_some());
    let update = if let Some(formula) = edited.and_then(|part| part.finding.formula) {
        let missed = table.points.misses(&formula).into_iter().sorted_by_cached_key(|&row| table.points.norm(row));
        let (status, verdict) = match missed.len() {
            0 => (Status::Unstable, "The edited description matches the table, but no rows were held out from it."),
            _ => (Status::Failed, "The edited description does not match the table."),
        };
        let stopped = verdict.to_owned() + &name_misses(table, missed.as_slice());
        Ok(Update::Edit(finding(status, formula, Evidence { stopped, ..Evidence::default() })))
    } else {
        events(Event::Phase(format!("fitting {} points in {}", table.points.len(), table.variables.join(", "))));
        deepen::fit_table(&table.points, &table.variables, hints, budget).map(|mut fit| {
            fit.evidence.stopped += &name_misses(table, &fit.missed_rows);
            Update::Finding(finding(fit.status, fit.formula, fit.evidence))
        })
    };
    session.tolerate(update.map_err(RunError::from).and_then(|update| session.record([update])))?;
    session.finish(Status::Conjectured)
}

/// A sentence about the first of the `missed` points, or nothing if there are none.
fn name_misses(table: &TableFile, missed: &[usize]) -> String {
    let name = |&index: &usize| {
        let (point, outcome) = (table.points.point(index).iter().join(","), p_if(table.points.is_p(index)));
        format!("{point} is {outcome} on {} {}", table.line_noun, table.lines[index])
    };
    match missed.iter().take(MISSES_NAMED).map(name).join("; ") {
        named if named.is_empty() => named,
        named => format!(" It misses {} of {} points, the smallest first: {named}.", missed.len(), table.points.len()),
    }
}
