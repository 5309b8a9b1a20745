//! A table of outcomes, whichever tabulator made it.

use std::fmt;

use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::{Family, Game, Outcome, Rules};
use serde::{Deserialize, Serialize};

use super::{Dense, Diagram, heap};

/// Which positions a table covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Bound {
    /// Exactly the positions with at most this many beans.
    Size(u64),
    /// The positions within this depth, by a measure that is derived from the rules: a cost for each heap size in a
    /// heap game, and the largest entry in other games (or the size, if a move can raise an entry).
    Depth(u64),
}

impl Bound {
    /// The largest size or depth that can be asked for.
    pub const LARGEST: u64 = 10_000;

    /// The size or the depth.
    pub fn limit(self) -> u64 {
        let (Self::Size(limit) | Self::Depth(limit)) = self;
        limit
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size(size) => write!(f, "size {size}"),
            Self::Depth(depth) => write!(f, "depth {depth}"),
        }
    }
}

/// Why no table was made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TableError {
    /// The table is past a stated limit, whatever the budget.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The budget ran out.
    #[error(transparent)]
    Stopped(#[from] Stop),
}

/// The outcome of every position of a family within a bound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    pub(super) family: Family,
    pub(super) bound: Bound,
    pub(super) data: Data,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Data {
    Diagram(Diagram),
    Dense(Dense),
}

impl Table {
    /// Tabulates `family`, which need not be closed under moves.
    ///
    /// # Errors
    /// The table is past a stated limit, or `budget` ran out.
    pub fn build(game: &Game, family: &Family, bound: Bound, budget: &Budget) -> Result<Self, TableError> {
        if bound.limit() > Bound::LARGEST {
            let error = InputError::new(format!("a table of {bound} is past the limit of {}", Bound::LARGEST));
            return Err(error.into());
        }
        let data = match game.is_heap_game().then(|| game.rules(family)) {
            Some(Rules::Heap(rules)) => Data::Diagram(heap::tabulate(rules, game.convention, family, bound, budget)?),
            Some(Rules::Vector(_)) | None => Data::Dense(Dense::within(game, family, bound, budget)?),
        };
        Ok(Self { family: family.clone(), bound, data })
    }

    /// The family whose positions the table takes and gives.
    pub fn family(&self) -> &Family {
        &self.family
    }

    /// The bound that the table was built for.
    pub fn bound(&self) -> Bound {
        self.bound
    }

    /// The outcome of `position`, if the table covers it.
    pub fn outcome(&self, position: &[u64]) -> Option<Outcome> {
        match &self.data {
            Data::Diagram(diagram) => {
                let too_large = matches!(self.bound, Bound::Size(size) if self.depth_of(position) > size);
                if too_large || position.len() != diagram.levels().len() { None } else { diagram.outcome(position) }
            }
            Data::Dense(dense) => dense.outcome(position).filter(|_| dense.depth_of(position) <= self.bound.limit()),
        }
    }

    /// The size or depth of `position`, in the measure of this table's bound. It saturates.
    pub fn depth_of(&self, position: &[u64]) -> u64 {
        match &self.data {
            Data::Diagram(diagram) => (diagram.levels().iter().zip(position))
                .map(|(level, count)| count.saturating_mul(self.cost_of(*level)))
                .fold(0, u64::saturating_add),
            Data::Dense(dense) => dense.depth_of(position),
        }
    }

    fn cost_of(&self, level: super::Level) -> u64 {
        match self.bound {
            Bound::Size(_) => level.heap.into(),
            Bound::Depth(_) => level.cost.into(),
        }
    }

    /// What one unit of each variable adds to [`Self::depth_of`]: 0 for a variable that is unbounded, or
    /// that has a bound of its own, as the token and the sides of a box have.
    pub fn costs(&self) -> Vec<u64> {
        match &self.data {
            Data::Diagram(diagram) => diagram.levels().iter().map(|&level| self.cost_of(level)).collect(),
            Data::Dense(dense) => dense.costs(),
        }
    }

    /// Whether the table covers every position of its family, because every level became periodic.
    pub fn is_exact(&self) -> bool {
        let closed = |diagram: &Diagram| diagram.levels().iter().all(|level| level.cost == 0);
        matches!(self.bound, Bound::Depth(_)) && self.diagram().is_some_and(closed)
    }

    /// The same table under another depth, if it is exact and so covers every depth.
    pub fn exact_at(&self, depth: u64) -> Option<Self> {
        self.is_exact().then(|| Self { bound: Bound::Depth(depth), ..self.clone() })
    }

    /// The diagram of a heap game. Under [`Bound::Size`] it may hold more positions than the table covers.
    pub fn diagram(&self) -> Option<&Diagram> {
        match &self.data {
            Data::Diagram(diagram) => Some(diagram),
            Data::Dense(_) => None,
        }
    }

    /// The part of the table that lies in `family`, unless `family` has a member that this table's has not.
    pub fn restrict(&self, family: &Family) -> Option<Self> {
        let kept: Vec<_> =
            family.members().iter().map(|&member| self.family.index_of(member)).collect::<Option<_>>()?;
        let data = match &self.data {
            Data::Diagram(diagram) => Data::Diagram(diagram.restrict(&kept)),
            Data::Dense(dense) => Data::Dense(dense.restrict(&kept)),
        };
        Some(Self { family: family.clone(), bound: self.bound, data })
    }

    /// About how much memory the table holds.
    pub fn bytes_held(&self) -> u64 {
        match &self.data {
            Data::Diagram(diagram) => diagram.bytes() as u64,
            Data::Dense(dense) => dense.bytes() as u64,
        }
    }
}
