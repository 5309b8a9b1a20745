//! The commands that make and improve a run. Each joins the search to a run folder.

use std::path::Path;

use nimstrata_core::budget::Budget;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::{Game, Split};
use nimstrata_table::TableError;

use crate::model::units::Shard;
use crate::model::{Ending, Event, Events, Finished, RunError, State, Status, Topic};
use crate::search::deepen::{self, Request};
use crate::search::{Assignment, IfWrong, Session, Store, Tables, Task, effort};
use crate::store::folder::Folder;
use crate::store::sharing::Sharing;

mod job;
pub mod rerun;
mod shard;
mod table;

pub use job::Job;
pub use table::describe_table;

/// Starts the job, or resumes it if its folder exists.
pub fn discover(job: &Job, tables: &Tables, budget: &Budget, events: Events) -> Result<Finished, RunError> {
    let start = job.from.as_deref().map(|from| starting_point(from, &job.game, budget, events)).transpose()?;
    let folder = Folder::create(&job.out, topic_of(job, &tables.reporting_to(events), budget)?)?;
    let sharing = Sharing::begin(&job.out, job.shard)?;
    let session = begin(folder, job.shard, tables, budget, events)?;
    let split = session.state().frame.split.clone();
    let scopes = deepen::scopes(&job.game, &split, &split.whole());
    let request = Request { scopes: &scopes, max_size: job.max_size, ..session.request()? };
    let work = |tasks: &[Task], request: Request| {
        start.iter().try_for_each(|start| session.adopt(start))?;
        session.tolerate(session.check_edits(request))?;
        let assignment = Assignment { tasks, request, if_wrong: IfWrong::Replace };
        // Shards conclude only when all their pieces are done.
        if job.prove && job.shard.is_none() { session.work_and_conclude(assignment) } else { session.work(assignment) }
    };
    if let Some(shard) = job.shard {
        return shard::take_part(job, (shard, &sharing), &session, request, work);
    }
    work(job.tasks(), request)?;
    session.finish(Status::Conjectured)
}

/// Looks for a winning strategy from the theorem of the run in `root`, and saves it. The run is settled if it has one.
pub fn strategy(root: &Path, budget: &Budget, events: Events) -> Result<Finished, RunError> {
    let session = begin(Folder::open(root)?, None, &Tables::in_memory(), budget, events)?;
    let ending = match session.find_winning_moves(&effort::for_one_proof(budget)) {
        Ok(Ok(())) => Ending::Settled,
        Ok(Err(reason)) => {
            let advice = if budget.time_left().is_none() { "; a --time-limit allows more work" } else { "" };
            events(Event::Warning(format!("no strategy was found: {reason}{advice}")));
            Ending::Unsettled
        }
        Err(RunError::Stopped(stop)) => Ending::Stopped(stop),
        Err(error) => return Err(error),
    };
    Ok(Finished { ending, ..session.finish(Status::Proved)? })
}

/// Locks `folder` for work, alone or as `shard`, and mends its damaged files.
pub fn begin<'a>(
    folder: Folder,
    shard: Option<Shard>,
    tables: &Tables,
    budget: &'a Budget,
    events: Events<'a>,
) -> Result<Session<'a>, RunError> {
    let tables = tables.saving_in(folder.root());
    let store = folder.lock(shard, budget, events)?;
    let session = Session::new(store.publish()?, Some(Box::new(store)), &tables, budget, events);
    session.tolerate(session.certify_reductions()).map(|()| session)
}

fn topic_of(job: &Job, tables: &Tables, budget: &Budget) -> Result<Topic, RunError> {
    let game = job.game.clone();
    let Some(family) = job.family.clone() else {
        if !job.prove || job.split.is_some() || !game.is_heap_game() {
            let error = InputError::new("the family 1.. is for heap games, and can only be described by a proof");
            return Err(error.with_help("leave out --no-prove and --modulus, or name a last heap: 1..12").into());
        }
        return Ok(Topic::AllHeaps { game });
    };
    let (saved, parity) = (Folder::inspect(&job.out)?, Split::by_parity(&game, &family));
    let split = match (&job.split, saved.filter(|_| !Folder::is_blank(&job.out))) {
        (Some(split), _) => split.clone(),
        (None, Some(saved)) => saved.split().cloned().unwrap_or(parity),
        // Its subfamilies are never listed, so their number is no reason to make a table.
        (None, None) if deepen::is_large(&game, &parity) => parity,
        // The folder is then blank, and the next command splits it anew.
        (None, None) => match deepen::default_split(&game, &family, tables, budget) {
            Err(TableError::Stopped(_)) => parity,
            detected => detected?,
        },
    };
    Ok(Topic::Family { game, family, split })
}

/// The checked contents of the run `from`, which must be about `game`.
pub fn starting_point(from: &Path, game: &Game, budget: &Budget, events: Events) -> Result<State, RunError> {
    let folder = Folder::open(from)?;
    if !folder.topic().game().is_some_and(|other| other.plays_like(game)) {
        let (path, title) = (from.display(), folder.topic().title());
        let message = format!("{path} is about {title}, not about {} in {} play", game.name, game.convention);
        return Err(InputError::new(message).with_help("--from needs a run of the same game and convention").into());
    }
    events(Event::Phase(format!("checking the certificates of {}", from.display())));
    let contents = folder.read(budget)?;
    contents.warn_of_damage(events);
    if contents.state.proof.is_none() {
        events(Event::Warning(format!("{} holds no theorem to start from", from.display())));
    }
    Ok(contents.state)
}
