//! The commands that make and improve a run. Each joins the search to a run folder.

use std::path::Path;

use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::{Game, Split};
use nimstrata_table::TableError;

use crate::model::partition::Partition;
use crate::model::units::Shard;
use crate::model::{Ending, Event, Events, Finding, Finished, RunError, State, Status, Topic, Update};
use crate::search::deepen::{self, Request};
use crate::search::{Assignment, IfWrong, Session, Store, Tables, Task, effort, share_of};
use crate::store::folder::{Folder, Lock};

mod job;
pub mod rerun;
mod table;

pub use job::Job;
pub use table::describe_table;

/// A timed shard leaves this share of its time to the proof, in case it is the last to finish.
const PROOF_SHARE_OF_A_SHARD: f64 = 0.25;

/// Starts the job, or resumes it if its folder exists.
pub fn discover(job: &Job, tables: &Tables, budget: &Budget, events: Events) -> Result<Finished, RunError> {
    let start = job.from.as_deref().map(|from| starting_point(from, &job.game, budget, events)).transpose()?;
    let folder = Folder::create(&job.out, topic_of(job, &tables.reporting_to(events), budget)?)?;
    let session = begin(folder, job.shard, tables, budget, events)?;
    let split = session.state().frame.split.clone();
    let all = deepen::scopes(&job.game, &split, &split.whole()).into_iter().enumerate();
    let scopes =
        all.filter(|&(index, _)| job.shard.is_none_or(|shard| shard.owns(index))).map(|(_, scope)| scope).collect_vec();
    let request = Request { scopes: &scopes, max_size: job.max_size, ..session.request()? };
    let work = |tasks, request| session.work(Assignment { tasks, request, if_wrong: IfWrong::Replace });
    let work_on_all = |tasks| {
        start.iter().try_for_each(|start| session.adopt(start))?;
        session.tolerate(session.check_edits(request))?;
        work(tasks, request)?;
        if job.prove { session.tolerate(session.draw_corollaries(IfWrong::Replace)) } else { Ok(()) }
    };
    let tasks =
        if job.prove { &[Task::Describe, Task::Derive, Task::Prove][..] } else { &[Task::Describe, Task::Derive] };
    let Some(shard @ Shard { count, .. }) = job.shard else {
        work_on_all(tasks)?;
        return session.finish(Status::Conjectured);
    };

    // A shard describes its own subfamilies. The last to finish attempts the proof, which couples them all.
    let share = share_of(budget, if job.prove { 1.0 - PROOF_SHARE_OF_A_SHARD } else { 1.0 });
    work(&tasks[..1], Request { budget: &share, ..request })?;
    session.record(budget.check().is_ok().then_some(Update::Share(shard)))?;
    session.publish()?;
    if session.state().shards_are_done(count)
        && let Some(_lock) = Lock::to_prove(&job.out)?
    {
        events(Event::Note(format!("all {count} shards have finished their shares")));
        session.publish()?;
        work_on_all(&tasks[1..])?;
    }
    let own = Partition::covering(&split, &scopes);
    let is_own = |finding: &&Finding| {
        !scopes.is_empty() && (job.family.is_none() || own.overlapping(&finding.scope).next().is_some())
    };
    let Finished { run, ending } = session.finish(Status::Conjectured)?;
    let is_settled = run.discovery.findings.iter().filter(is_own).all(|finding| finding.status.is_settled());
    Ok(Finished { ending: if is_settled { Ending::Settled } else { ending }, run })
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
