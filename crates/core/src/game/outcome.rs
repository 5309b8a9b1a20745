//! Who wins, and under which convention.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Who wins a position under best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Outcome {
    /// The previous player wins: whoever is to move loses.
    P,
    /// The next player wins.
    N,
}

impl Outcome {
    /// Whether the player to move loses.
    pub fn is_p(self) -> bool {
        self == Self::P
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if self.is_p() { "P" } else { "N" })
    }
}

/// What happens to a player who cannot move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Convention {
    /// A player who cannot move loses.
    Normal,
    /// A player who cannot move wins.
    Misere,
}

impl Convention {
    /// The outcome of a position with no moves.
    pub fn terminal(self) -> Outcome {
        p_if(self == Self::Normal)
    }
}

impl fmt::Display for Convention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Normal => "normal",
            Self::Misere => "misère",
        })
    }
}

/// P if `is_p`, and N otherwise.
pub fn p_if(is_p: bool) -> Outcome {
    if is_p { Outcome::P } else { Outcome::N }
}
