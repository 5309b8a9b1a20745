//! From the rules of a game to described, and where possible proved, subfamilies.

use std::path::Path;

use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::{Game, Pattern, Split};
use nimstrata_table::TableError;

use super::corollaries::IfWrong;
use super::deepen;
use super::fitting::Fitting;
use super::proving::is_listable;
use super::session::{Finished, Loaded, Session};
use crate::model::partition::intersection;
use crate::model::units::Shard;
use crate::model::{Event, Events, Job, RunError, Status};
use crate::store::Tables;
use crate::store::folder::{Entry, Folder, Lock, State, Topic};

/// Starts the job, or resumes it if its folder exists.
pub fn discover(job: &Job, tables: &Tables, budget: &Budget, events: Events) -> Result<Finished, RunError> {
    let start = job.from.as_deref().map(|from| starting_point(from, &job.game, budget, events)).transpose()?;
    let folder = Folder::create(&job.out, topic_of(job, &tables.reporting_to(events), budget)?)?;
    let session = Session::begin(folder, job.shard, tables, budget, events)?;
    let frame = session.folder.topic().frame(None);
    let all = deepen::scopes(&job.game, &frame.split);
    let is_mine = |&(index, _): &(usize, &Pattern)| job.shard.is_none_or(|shard| shard.owns(index));
    let scopes = all.iter().enumerate().filter(is_mine).map(|(_, scope)| scope.clone()).collect_vec();
    let work = Work { session: &session, job, scopes: &scopes, start: start.as_ref() };
    match job.shard {
        Some(shard) => work.as_shard(shard)?,
        None => work.alone()?,
    }
    let state = session.state()?;
    let is_mine = |scope| {
        job.shard.is_none() || job.family.is_none() || scopes.iter().any(|own| intersection(own, scope).is_some())
    };
    let mine = state.parts.iter().map(|part| &part.finding).filter(|finding| is_mine(&finding.scope));
    let least = mine.filter(|_| !scopes.is_empty()).map(|finding| finding.status).min();
    Ok(Finished { ending: session.ending(least.unwrap_or(Status::Proved)), run: Loaded::from(&state) })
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
    if saved.is_none() && job.split.is_none() && job.shard.is_none() {
        // Detecting periods takes a table. The folder is there meanwhile, and is split anew while it is blank.
        Folder::create(&job.out, Topic::Family { game: game.clone(), family: family.clone(), split: parity.clone() })?;
    }
    let is_large = game.is_heap_game() && parity.count(&parity.whole()) > deepen::MOST_LISTED.into();
    let split = match (&job.split, saved.filter(|_| !Folder::is_blank(&job.out))) {
        (Some(split), _) => split.clone(),
        (None, Some(saved)) => saved.split().cloned().unwrap_or(parity),
        // Its subfamilies are never listed, so their number is no reason to make a table.
        (None, None) if is_large => parity,
        (None, None) => match deepen::default_split(&game, &family, tables, budget) {
            Err(TableError::Stopped(_)) => parity,
            detected => detected?,
        },
    };
    Ok(Topic::Family { game, family, split })
}

/// The checked contents of the run `from`, which must be about `game`.
pub(crate) fn starting_point(from: &Path, game: &Game, budget: &Budget, events: Events) -> Result<State, RunError> {
    let folder = Folder::open(from)?;
    if !folder.topic().game().is_some_and(|other| other.plays_like(game)) {
        let (path, title) = (from.display(), folder.topic().title());
        let message = format!("{path} is about {title}, not about {} in {} play", game.name, game.convention);
        return Err(InputError::new(message).with_help("--from needs a run of the same game and convention").into());
    }
    events(Event::Phase(format!("checking the certificates of {}", from.display())));
    let state = folder.read(budget)?;
    state.warn_of_damage(events);
    if state.proof.is_none() {
        events(Event::Warning(format!("{} holds no theorem to start from", from.display())));
    }
    Ok(state)
}

/// The order of the steps. A limit may end any of them; the later ones then end at once.
struct Work<'a> {
    session: &'a Session<'a>,
    job: &'a Job,
    scopes: &'a [Pattern],
    start: Option<&'a State>,
}

impl Work<'_> {
    fn alone(&self) -> Result<(), RunError> {
        let Self { session, job, .. } = self;
        self.take_stock()?;
        let frame = session.folder.topic().frame(None);
        let is_timed = session.budget.time_left().is_some();
        let is_heap = job.game.is_heap_game();
        let is_closed = job.family.as_ref().is_some_and(|family| job.game.is_closed(family));
        if !job.prove {
            return self.describe(1.0);
        } else if job.family.is_none() {
            self.seek_theorem(1.0)?;
        } else if !is_heap || job.max_size.is_some() || (is_timed && !is_closed && is_listable(&frame)) {
            self.describe(if is_heap { 0.75 } else { 0.5 })?;
            self.seek_theorem(1.0)?;
            self.describe_unless_proved(is_timed)?;
        } else if is_timed {
            // A theorem on a closed or a large family makes all fitting needless, so it gets the first turn.
            self.seek_theorem(if is_listable(&frame) { 0.4 } else { 0.85 })?;
            if session.state()?.covering_theorem().is_none() {
                self.describe(if is_listable(&frame) { 0.5 } else { 1.0 })?;
                self.seek_theorem(1.0)?;
                self.describe_unless_proved(true)?;
            }
        } else {
            self.seek_theorem(1.0)?;
            let state = session.state()?;
            match (state.covering_theorem().is_some(), is_listable(&frame)) {
                (true, listable) if is_closed || !listable => {}
                (false, false) if state.least_status() > Status::Pending => {}
                _ => self.describe(1.0)?,
            }
        }
        session.tolerate(session.draw_corollaries(IfWrong::Replace))
    }

    /// Fits this shard's subfamilies. The last shard to finish attempts the proof, which couples them all.
    fn as_shard(&self, Shard { number, count }: Shard) -> Result<(), RunError> {
        let Self { session, job, .. } = self;
        if job.family.is_some() {
            self.describe(if job.prove { 0.75 } else { 1.0 })?;
        }
        if session.budget.check().is_err() {
            return Ok(());
        }
        if !session.state()?.shards_are_done(count) {
            session.folder.append(&[Entry::Share { number, count }])?;
        }
        let is_last = session.state()?.shards_are_done(count);
        let Some(_lock) = is_last.then(|| Lock::to_prove(session.folder.root())).transpose()?.flatten() else {
            return Ok(());
        };
        session.note(format!("all {count} shards have finished their shares"));
        self.take_stock()?;
        if job.prove {
            self.seek_theorem(1.0)?;
            session.tolerate(session.draw_corollaries(IfWrong::Replace))?;
        }
        Ok(())
    }

    /// Brings in what the run starts from: the theorem of another run, its reductions, and the user's edits.
    fn take_stock(&self) -> Result<(), RunError> {
        let session = self.session;
        self.start.map_or(Ok(()), |start| session.adopt(start))?;
        session.list_reductions(&self.share_of_time(0.1))?;
        session.tolerate(session.check_edits(self.fitting()))
    }

    fn fitting(&self) -> Fitting<'_> {
        Fitting { scopes: self.scopes, max_size: self.job.max_size, ..Fitting::default() }
    }

    fn describe(&self, share: f64) -> Result<(), RunError> {
        let (Self { session, job, .. }, budget) = (self, self.share_of_time(share));
        let is_large = job.game.is_heap_game() && !is_listable(&session.folder.topic().frame(None));
        let in_one_piece = is_large && job.max_size.is_none() && !self.scopes.is_empty();
        session.tolerate(if in_one_piece {
            session.conjecture(&budget)
        } else {
            session.describe(self.fitting(), &budget)
        })
    }

    /// Spends on the descriptions whatever time a failed search for a proof has left.
    fn describe_unless_proved(&self, is_timed: bool) -> Result<(), RunError> {
        let state = self.session.state()?;
        let is_needed = is_timed && state.covering_theorem().is_none() && !state.least_status().is_settled();
        if is_needed { self.describe(1.0) } else { Ok(()) }
    }

    fn seek_theorem(&self, share: f64) -> Result<(), RunError> {
        self.session.tolerate(self.session.seek_theorem(
            self.job.max_size,
            IfWrong::Replace,
            &self.share_of_time(share),
        ))
    }

    fn share_of_time(&self, share: f64) -> Budget {
        let budget = self.session.budget;
        budget.time_left().map_or_else(|| budget.clone(), |left| budget.with_time(left.mul_f64(share)))
    }
}
