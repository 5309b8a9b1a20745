//! A second try at some subfamilies, with more data, more time, a hint or the user's own description.

use std::path::PathBuf;

use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::formula::{Form, Formula};
use nimstrata_core::game::Pattern;
use nimstrata_notation::formula::ParseForm;
use nimstrata_notation::game::{PositionText, SplitText, Within};

use crate::model::partition::{Partition, intersection};
use crate::model::{Discovery, Event, Events, Finding, Finished, Part, RunError, State, Status, Topic, Update};
use crate::search::deepen::{self, Request};
use crate::search::{Effort, IfWrong, Session, Tables};
use crate::store::folder::Folder;

/// What to try again, as the user typed it.
#[derive(Clone, Debug, Default)]
pub struct Rerun {
    pub root: PathBuf,
    /// The subfamilies to work on. `None` is all that are neither proved nor conjectured.
    pub parity: Option<String>,
    pub max_size: Option<u64>,
    pub hints: Vec<String>,
    pub claim: Option<String>,
}

/// What a rerun did.
#[derive(Clone, Debug)]
pub struct Retried {
    pub finished: Finished,
    pub changes: Vec<Change>,
    /// How the claim fared wherever it was not adopted, with the finding that stays.
    pub declined: Vec<Change>,
}

/// Two findings about the same subfamilies.
#[derive(Clone, Debug)]
pub struct Change {
    pub before: Finding,
    pub after: Finding,
}

pub fn rerun(request: &Rerun, tables: &Tables, budget: &Budget, events: Events) -> Result<Retried, RunError> {
    let folder = Folder::open(&request.root)?;
    if matches!(folder.topic(), Topic::AllHeaps { .. }) {
        let error = InputError::new("a run on every heap size has no subfamilies to refit");
        return Err(error.with_help("repeat its `discover` with a --time-limit, and it climbs on").into());
    }
    let frame = folder.topic().frame(None);
    let (game, family) = frame.rules()?;
    let parity = request.parity.as_deref().map(|bits| frame.split.parse_bits(bits)).transpose()?;
    let hints: Vec<Form> = request.hints.iter().map(|hint| Form::parse(hint, &frame.variables)).try_collect()?;
    let claim = request.claim.as_deref().map(|claim| game.parse_formula(family, claim)).transpose()?;

    let session = super::begin(folder, None, tables, budget, events)?;
    let before = session.state();
    let is_deeper = request.max_size.is_none() && claim.is_none();
    let reruns = if is_deeper { before.reruns + 1 } else { before.reruns.max(1) };
    let effort = Effort { reruns, ..Effort::of(budget) };
    let first = Request { max_size: request.max_size, hints: &hints, ..session.request()? };
    let fitting = Request { effort, ..first };
    session.tolerate(session.check_edits(first))?;
    let chosen = choose(&session.state(), parity.as_ref(), events);
    let mut declined = Vec::new();
    if let Some(claim) = claim {
        session.tolerate(try_claim(&session, &chosen, &claim, fitting, &mut declined))?;
        session.tolerate(session.describe(fitting))?;
    } else if request.max_size.is_some() || chosen.iter().any(|part| part.finding.status != Status::Proved) {
        let scopes =
            chosen.iter().flat_map(|part| deepen::scopes(game, &frame.split, &part.finding.scope)).collect_vec();
        session.tolerate(session.describe(Request { scopes: &scopes, ..fitting }))?;
        if is_deeper && budget.check().is_ok() {
            session.record([Update::Reruns(reruns)])?;
        }
    }
    session.tolerate(session.check_edits(fitting))?;
    session.tolerate(session.draw_corollaries(IfWrong::Replace))?;
    let finished = session.finish(Status::Conjectured)?;
    Ok(Retried { changes: changes(&before.discovery(), &finished.run.discovery), finished, declined })
}

/// The parts to work on, cut down to `parity`. Those that the user has edited are named and left out.
fn choose(state: &State, parity: Option<&Pattern>, events: Events) -> Vec<Part> {
    let chosen = state.parts().into_iter().filter_map(|part| {
        let scope = match parity {
            Some(parity) => intersection(parity, &part.finding.scope)?,
            None => Some(part.finding.scope.clone()).filter(|_| !part.finding.status.is_settled())?,
        };
        let mut chosen = part.cut_to(&scope);
        chosen.finding = part.finding.specialised(&state.frame.split, scope);
        Some(chosen)
    });
    let (edited, own): (Vec<_>, Vec<_>) = chosen.partition(|part| part.edited_in.is_some());
    for path in edited.iter().filter_map(|part| part.edited_in.as_ref()).unique() {
        let advice = "change it there, or delete the file to have the run's own description back";
        events(Event::Warning(format!("{} holds your edit, and is left as it is: {advice}", path.display())));
    }
    own
}

/// Adopts the claim wherever it is no worse than what is there.
fn try_claim(
    session: &Session,
    chosen: &[Part],
    claim: &Formula,
    fitting: Request,
    declined: &mut Vec<Change>,
) -> Result<(), RunError> {
    for part in chosen {
        let formula = claim.within(fitting.split, &part.origin);
        let mut claimed = session.assess(fitting, &part.origin, &formula)?;
        if claimed.status != Status::Failed {
            claimed = session.weigh_against_theorem(claimed)?;
        }
        // The old description must stand up to the data that the claim was tested on, to be the better one.
        let is_outdone = claimed.status > Status::Failed && claimed.merit() < part.finding.merit() && part.is_open();
        let rival = part.finding.formula.as_ref().filter(|_| is_outdone);
        let old = rival.map(|old| session.assess(fitting, &part.origin, old)).transpose()?;
        let old = old.filter(|old| old.status == Status::Failed).unwrap_or_else(|| part.finding.clone());
        if claimed.status > Status::Failed && claimed.merit() >= old.merit() {
            session.record([Update::Finding(claimed)])?;
        } else {
            declined.push(Change { before: old, after: claimed });
        }
    }
    Ok(())
}

/// The subfamilies whose status or description differs.
fn changes(before: &Discovery, after: &Discovery) -> Vec<Change> {
    let mut earlier = Partition::new(&before.split);
    before.findings.iter().for_each(|old| earlier.insert(old.scope.clone(), old));
    let mut changes = Vec::new();
    for new in &after.findings {
        for (scope, &old) in
            earlier.within(&new.scope).filter(|(_, old)| (old.status, &old.formula) != (new.status, &new.formula))
        {
            let [old, new] = [old, new].map(|finding| finding.specialised(&before.split, scope.clone()));
            changes.push(Change { before: old, after: new });
        }
    }
    changes
}
