//! `check` and `prove` on the descriptions of a run, as they stand. Statuses may change; descriptions never do.

use std::path::Path;

use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::game::Pattern;
use nimstrata_notation::game::SplitText;

use super::{Comparison, Counterexample, Statement, compare};
use crate::discover;
use crate::model::partition::intersection;
use crate::model::{Ending, Event, Events, Finding, Finished, Loaded, Part, RunError, State, Status};
use crate::search::{Assignment, IfWrong, Tables, Task};
use crate::store::folder::Folder;

/// A run after its descriptions were compared with data.
pub struct CheckedRun {
    pub run: Loaded,
    /// Subfamilies with no description have no comparison.
    pub comparisons: Vec<(Pattern, Option<Comparison>)>,
    pub is_changed: bool,
}

/// Reads a run whose rules are known and whose region files can all be read. Also says whether it is verified.
fn read(root: &Path, budget: &Budget, events: Events) -> Result<(Folder, State, bool), RunError> {
    let folder = Folder::open(root)?;
    let contents = folder.read(budget)?;
    contents.state.frame.rules()?;
    if let Some(damage) = contents.damage.iter().find(|damage| damage.reason.file().is_some()) {
        return Err(damage.reason.clone().into());
    }
    contents.warn_of_damage(events);
    let is_verified = contents.is_verified();
    Ok((folder, contents.state, is_verified))
}

/// Compares the descriptions within `parity` with data.
///
/// What it learns is recorded if the folder can be written to: edits get their status, and refuted descriptions fail.
pub fn check_run(
    root: &Path,
    parity: Option<&str>,
    max_size: Option<u64>,
    budget: &Budget,
    events: Events,
) -> Result<CheckedRun, RunError> {
    let (folder, state, _) = read(root, budget, events)?;
    let frame = &state.frame;
    let within = parity.map_or_else(|| Ok(frame.split.whole()), |bits| frame.split.parse_bits(bits))?;
    let parts =
        state.parts().into_iter().filter_map(|part| Some(part.cut_to(&intersection(&within, &part.finding.scope)?)));
    let (described, blank): (Vec<_>, Vec<_>) = parts.partition(|part| part.finding.formula.is_some());
    let statements = described.iter().filter_map(|part| Statement::of_finding(frame, &part.finding)).collect_vec();
    let tables = Tables::in_memory().reading_from(root).reporting_to(events);
    let comparisons = compare(&statements, max_size, &tables, budget)?;

    let news = described
        .iter()
        .zip(&comparisons)
        .filter_map(|(part, comparison)| Some(part.replaced_by(news_about(part, comparison, frame.reads_sizes())?)));
    let (news, mut loaded) = (news.collect_vec(), state.loaded());
    if !news.is_empty() {
        let record = || {
            let session = discover::begin(folder, None, &tables, budget, events)?;
            // Another command may have come and gone since the folder was read.
            if session.state().discovery().findings == loaded.discovery.findings {
                session.record(news)?;
            }
            session.tolerate(session.draw_corollaries(IfWrong::Demote))?;
            session.finish(Status::Conjectured)
        };
        match record() {
            Ok(finished) => loaded = finished.run,
            Err(error) => events(Event::Warning(format!("the results are not recorded in the run: {error}"))),
        }
    }
    let compared = described.into_iter().zip(comparisons.into_iter().map(Some));
    let all = compared.chain(blank.into_iter().map(|part| (part, None)));
    let comparisons = all.map(|(part, comparison)| (part.finding.scope, comparison));
    let comparisons = comparisons.sorted_by_key(|(scope, _)| scope.clone()).collect();
    Ok(CheckedRun { is_changed: loaded.discovery != state.discovery(), run: loaded, comparisons })
}

fn news_about(part: &Part, comparison: &Comparison, reads_sizes: bool) -> Option<Finding> {
    match (&comparison.counterexample, part.finding.status) {
        (_, Status::Proved | Status::Failed) => None,
        (Some(Counterexample { position, .. }), _) if reads_sizes => {
            Some(part.finding.refuted_by(Vec::new(), &format!("`check` refuted it at {position}.")))
        }
        (Some(Counterexample { miss, .. }), _) => {
            Some(part.finding.refuted_by(vec![miss.clone()], "`check` refuted it."))
        }
        (None, status) => {
            comparison.findings.first().filter(|new| part.edited_in.is_some() && new.status > status).cloned()
        }
    }
}

/// Proves as many of a run's descriptions as it can, and saves the certificates.
///
/// Also says whether it wrote to the folder: a proved run is only read.
pub fn prove_run(root: &Path, budget: &Budget, events: Events) -> Result<(Finished, bool), RunError> {
    let (folder, state, is_verified) = read(root, budget, events)?;
    if is_verified {
        return Ok((Finished { run: state.loaded(), ending: Ending::Settled }, false));
    }
    let session = discover::begin(folder, None, &Tables::in_memory(), budget, events)?;
    let (tasks, request, if_wrong) = (&[Task::Prove, Task::Derive], session.request()?, IfWrong::Demote);
    session.work_and_conclude(Assignment { tasks, request, if_wrong })?;
    Ok((session.finish(Status::Proved)?, true))
}
