//! Exact outcomes of many positions at once.

use nimstrata_core::budget::Stop;
use nimstrata_core::error::InputError;
use nimstrata_core::game::Outcome;
use nimstrata_table::Bound;

use super::{Budget, Family, Game};
use crate::model::RunError;

/// The outcome of every position of a family within a bound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    family: Family,
    pub(crate) inner: nimstrata_table::Table,
}

/// Why no table was made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// The table is past a stated limit, whatever the budget.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The budget ran out.
    #[error(transparent)]
    Stopped(#[from] Stop),
}

impl From<TableError> for RunError {
    fn from(error: TableError) -> Self {
        match error {
            TableError::Input(error) => error.into(),
            TableError::Stopped(stop) => stop.into(),
        }
    }
}

impl Table {
    /// Tabulates the positions of `family` within `bound`. The family need not be closed under moves.
    pub fn build(game: &Game, family: &Family, bound: Bound, budget: &Budget) -> Result<Self, TableError> {
        let inner =
            nimstrata_table::Table::build(&game.0, &family.0, bound, &budget.0).map_err(|error| match error {
                nimstrata_table::TableError::Input(error) => TableError::Input(error),
                nimstrata_table::TableError::Stopped(stop) => TableError::Stopped(stop),
            })?;
        Ok(Self { family: family.clone(), inner })
    }

    /// The family whose positions the table holds.
    pub fn family(&self) -> &Family {
        &self.family
    }

    /// How far the table goes.
    pub fn bound(&self) -> Bound {
        self.inner.bound()
    }

    /// The outcome of `position`, or `None` if the table does not hold it.
    pub fn outcome(&self, position: &[u64]) -> Option<Outcome> {
        self.inner.outcome(position)
    }

    /// Whether the table holds every position of its family, because its pattern was shown to repeat for ever.
    pub fn is_exact(&self) -> bool {
        self.inner.is_exact()
    }

    /// The part about `family`, or `None` if that is not within the table's own.
    pub fn restrict(&self, family: &Family) -> Option<Self> {
        Some(Self { family: family.clone(), inner: self.inner.restrict(&family.0)? })
    }
}
