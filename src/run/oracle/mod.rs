//! Answers for single positions, by the cheapest exact means: a Nim sum, a theorem, a table or a search.

mod answer;
mod catalogue;
mod covering;
mod moves;
mod position;
mod searcher;
#[cfg(test)]
mod tests;

pub use self::answer::{Answer, Refusal, Source, Wanted, WinningMoves};
pub use self::catalogue::{Catalogue, Proved};
use self::covering::Covering;
pub use self::moves::Play;
pub use self::position::Position;
use self::position::whole_family;
use self::searcher::Searcher;
use crate::budget::{Budget, Stop};
use crate::game::{Convention, Game, MAX_HEAP, Move, Outcome};

/// The work for a search that is tried before any table.
const QUICK_WORK: u64 = 200_000;
/// The work for each other attempt. Under a time limit it grows until the time is up.
pub const ALLOWANCE: u64 = 100_000_000;
/// The most winning moves that are listed.
const MOST_MOVES: usize = 100;
/// The most beans in a search of a heap game, which recurses once for each move.
const MOST_BEANS_SEARCHED: u64 = 2_000;

/// Answers questions about one game, and keeps what it computes for the next.
pub struct Oracle<'a> {
    game: &'a Game,
    catalogue: Catalogue,
    table: Option<Covering>,
    searcher: Searcher<'a>,
    budget: &'a Budget,
}

impl<'a> Oracle<'a> {
    pub fn new(game: &'a Game, catalogue: Catalogue, budget: &'a Budget) -> Self {
        Self { game, catalogue, table: None, searcher: Searcher::new(game), budget }
    }

    /// Makes one table for all of `positions` that need any. If that is too much, each will be tried alone.
    pub fn prepare(&mut self, positions: &[&Position]) {
        let within_reach =
            |position: &Position| position.members(self.game).last().is_none_or(|&heap| heap <= MAX_HEAP.into());
        let mut open: Vec<_> = positions.iter().copied().filter(|position| within_reach(position)).collect();
        open.retain(|position| self.ready_source(position).is_none());
        if open.len() > 1 {
            self.table = Covering::build(self.game, &open, || self.budget.with_work(3 * ALLOWANCE)).ok();
        }
    }

    /// Who wins `position`, and whatever else is `wanted`.
    pub fn answer(&mut self, position: &Position, wanted: Wanted) -> Result<Answer, Refusal> {
        let mut work = ALLOWANCE;
        loop {
            match self.attempt(position, wanted, work) {
                Err(refusal) if refusal.stop() == Some(Stop::Work) && self.budget.time_left().is_some() => {
                    work = work.checked_mul(8).ok_or(refusal)?;
                }
                result => return result,
            }
        }
    }

    fn attempt(&mut self, position: &Position, wanted: Wanted, work: u64) -> Result<Answer, Refusal> {
        let budget = self.budget;
        let mut answer = match self.ready_source(position) {
            Some(source) => self.consult(source, position, wanted, &budget.with_work(work))?,
            None => self.compute(position, wanted, work)?,
        };
        if wanted.grundy {
            let is_zero = self.game.convention() == Convention::Normal && answer.outcome.is_p();
            answer.grundy = Some(if is_zero { 0 } else { self.searcher.grundy(position, &budget.with_work(work))? });
        }
        Ok(answer)
    }

    /// What can answer without a new table or a search.
    fn ready_source(&mut self, position: &Position) -> Option<Source> {
        if matches!(self.searcher, Searcher::Heaps { .. }) && self.game.convention() == Convention::Normal {
            return Some(Source::NimSum(None));
        }
        let table = self.table.as_ref().filter(|table| table.outcome(self.game, position).is_some());
        let by_table = table.map(|table| Source::Table(table.bound()));
        self.catalogue.covering(self.game, position).map(Source::Theorem).or(by_table)
    }

    fn compute(&mut self, position: &Position, wanted: Wanted, work: u64) -> Result<Answer, Refusal> {
        let budget = self.budget;
        if let Ok(answer) = self.consult(Source::Search, position, wanted, &budget.with_work(QUICK_WORK)) {
            return Ok(answer);
        }
        let refusal = match Covering::build(self.game, &[position], || budget.with_work(work)) {
            Ok(table) => {
                let source = Source::Table(self.table.insert(table).bound());
                return self.consult(source, position, wanted, &budget.with_work(work));
            }
            Err(refusal) => refusal,
        };
        if !self.is_searchable(position) {
            return Err(refusal);
        }
        let answer = self.consult(Source::Search, position, wanted, &budget.with_work(work));
        if answer.is_err() {
            // What a failed search remembers would take the memory that the next position needs.
            self.searcher = Searcher::new(self.game);
        }
        answer
    }

    fn is_searchable(&self, position: &Position) -> bool {
        let Position::Heaps(heaps) = position else { return true };
        position.size(self.game) <= MOST_BEANS_SEARCHED && heaps.keys().all(|&heap| heap <= MAX_HEAP.into())
    }

    fn consult(
        &mut self,
        mut source: Source,
        position: &Position,
        wanted: Wanted,
        budget: &Budget,
    ) -> Result<Answer, Refusal> {
        if source == Source::Search && !self.is_searchable(position) {
            return Err(Stop::Work.into());
        }
        let outcome = self.judge(&source, position, budget)?;
        if let (Source::NimSum(period), Searcher::Heaps { values, .. }) = (&mut source, &self.searcher) {
            *period = values.period();
        }
        let moves = match outcome {
            _ if !wanted.moves => None,
            Outcome::P => Some(WinningMoves { plays: Vec::new(), complete: true }),
            Outcome::N => Some(self.winning_moves(&source, position, budget)?),
        };
        Ok(Answer { outcome, source, grundy: None, moves })
    }

    /// The outcome of a position that `source` covers, or of an option of one.
    fn judge(&mut self, source: &Source, position: &Position, budget: &Budget) -> Result<Outcome, Refusal> {
        let outcome = match source {
            Source::Theorem(proved) => proved.outcome(self.game, position),
            Source::NimSum(_) => Some(Outcome::p_if(self.searcher.grundy(position, budget)? == 0)),
            Source::Table(_) => self.table.as_ref().and_then(|table| table.outcome(self.game, position)),
            Source::Search => None,
        };
        // A table by size lacks the options of a game in which a move adds beans.
        outcome.map_or_else(|| self.searcher.outcome(position, budget), Ok)
    }

    fn winning_moves(
        &mut self,
        source: &Source,
        position: &Position,
        budget: &Budget,
    ) -> Result<WinningMoves, Refusal> {
        let (theorem, periodic) = match source {
            Source::Theorem(proved) => (Some(&**proved), proved.periodic),
            Source::NimSum(periodic) => (None, *periodic),
            _ => (None, None),
        };
        let all_moves: Vec<Move> = self.game.moves(&whole_family(self.game));
        let candidates = match (&self.searcher, position) {
            (&Searcher::Heaps { rules, .. }, Position::Heaps(heaps)) => moves::of_heaps(rules, heaps, periodic, budget),
            (_, Position::Entries(entries)) => moves::of_entries(self.game, &all_moves, entries, theorem, budget),
            (Searcher::Entries(_), Position::Heaps(_)) => unreachable!("a position is parsed by its own game"),
        };
        let mut found = WinningMoves { plays: Vec::new(), complete: candidates.complete };
        for play in candidates.plays {
            let play = play?;
            budget.spend(4)?;
            if self.judge(source, &play.to, budget)?.is_p() && found.plays.iter().all(|known| known.to != play.to) {
                if found.plays.len() == MOST_MOVES {
                    return Ok(WinningMoves { complete: false, ..found });
                }
                found.plays.push(play);
            }
        }
        Ok(found)
    }
}
