//! What the oracle says about a position, or why it says nothing.

use std::fmt;
use std::sync::Arc;

use nimstrata_core::budget::Stop;
use nimstrata_core::error::InputError;
use nimstrata_core::game::{Outcome, Periodic};
use nimstrata_notation::game::MAX_HEAP;
use nimstrata_prove::Undecided;
use nimstrata_table::{Bound, TableError};

use super::{Play, Position, Proved};
use itertools::Itertools;
use nimstrata_core::game::{Convention, Game};
use nimstrata_notation::text::one_line;

/// What to find out beside who wins.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wanted {
    pub moves: bool,
    pub grundy: bool,
}

/// Who wins a position, and how that is known. No answer rests on a conjecture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub outcome: Outcome,
    pub source: Source,
    /// The Grundy value in normal play, whatever the game's convention.
    pub grundy: Option<u64>,
    pub moves: Option<WinningMoves>,
}

impl Answer {
    /// One line: the outcome, the position, how it is known, and whatever else was asked for.
    pub fn line(&self, game: &Game, position: &Position) -> String {
        let Self { outcome, source, grundy, moves } = self;
        let mut line = format!("{outcome} {} ({} play, by {source})", position.show(game), game.convention());
        if let Some(value) = grundy {
            let convention = if game.convention() == Convention::Normal { "" } else { " in normal play" };
            line += &format!("; Grundy value {value}{convention}");
        }
        if let Some(moves) = moves {
            let show_play = |play: &Play| match &play.change {
                Some(change) => format!("{} ({change})", play.to.show(game)),
                None => play.to.show(game),
            };
            let plays = moves.plays.iter().map(show_play).join(" | ");
            line += &match outcome {
                Outcome::P => "; no winning move".to_owned(),
                Outcome::N if plays.is_empty() => "; no move is left, which wins".to_owned(),
                Outcome::N if moves.complete => format!("; winning moves to: {plays}"),
                Outcome::N => format!("; some winning moves to: {plays}"),
            };
        }
        one_line(&line)
    }
}

/// Moves to P-positions. There is at least one if the position has any.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WinningMoves {
    pub plays: Vec<Play>,
    /// Whether there are no others.
    pub complete: bool,
}

/// What gave an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Theorem(Arc<Proved>),
    /// The Nim sum of the Grundy values of the heaps, with their period if one is proved.
    NimSum(Option<Periodic>),
    /// The Nim sum of the values of independent parts, some of which are proved for entries of any size.
    LoneVariables,
    Table(Option<Bound>),
    Search,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Theorem(proved) => write!(f, "the theorem in {}", proved.origin),
            Self::NimSum(None) => write!(f, "a Nim sum"),
            Self::NimSum(Some(Periodic { start, period })) => {
                write!(f, "a Nim sum, with the proved period {period} from heap {start}")
            }
            Self::LoneVariables => write!(f, "a Nim sum, with proved Grundy values"),
            Self::Table(None) => write!(f, "a table"),
            Self::Table(Some(bound)) => write!(f, "a table to {bound}"),
            Self::Search => write!(f, "search"),
        }
    }
}

/// Why a position has no answer.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Refusal {
    #[error("no proved region covers it, and a heap of {0} is past the limit of {MAX_HEAP} for a table or a search")]
    HugeHeap(u64),
    #[error("no proved region covers it, and {0}")]
    PastLimit(InputError),
    #[error("the Grundy values are known to heap {known} and have no proved period so far: {stop}")]
    NoPeriod { known: usize, stop: Stop },
    #[error("the amount to take in a winning move was not found: {0}")]
    MoveNotFound(Undecided),
    #[error(transparent)]
    Stopped(#[from] Stop),
}

impl Refusal {
    /// What might give an answer.
    pub fn help(&self) -> &'static str {
        match self.stop() {
            Some(Stop::Work) => "--time-limit lets it try for longer",
            Some(Stop::Memory | Stop::Time) => "raise the limit, or use the theorem of a run with --from RUN",
            _ => "`discover` may prove a theorem that covers it, which --from RUN then uses",
        }
    }

    /// The limit of the budget that was reached, unless no budget would do.
    pub fn stop(&self) -> Option<Stop> {
        match *self {
            Self::NoPeriod { stop, .. } | Self::Stopped(stop) => Some(stop),
            Self::MoveNotFound(_) => Some(Stop::Work),
            _ => None,
        }
    }
}

impl From<TableError> for Refusal {
    fn from(error: TableError) -> Self {
        match error {
            TableError::Input(error) => Self::PastLimit(error),
            TableError::Stopped(stop) => Self::Stopped(stop),
        }
    }
}
