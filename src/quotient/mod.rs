//! The misère quotient that a theorem implies (Plambeck and Siegel): positions that no further heaps tell apart are equal.

mod infinite;
mod monoid;
mod presentation;
mod residuals;
#[cfg(test)]
mod tests;
mod twins;

use nimstrata_check::Theorem;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::game::{Family, Periodic};

pub use self::infinite::{Distinct, Growth};
use self::monoid::Monoid;
pub use self::presentation::{Presentation, Word};
pub use self::twins::guess_twins;
use crate::search::restate::stated_on;

/// The quotient of a heap game on a family that no move leaves.
#[derive(Clone, Debug)]
pub enum Quotient {
    /// The pretending function gives an element for each of `heaps`. With `periodic`, larger heaps repeat those.
    Finite {
        presentation: Presentation,
        heaps: Family,
        periodic: Option<Periodic>,
    },
    Infinite(Distinct),
    /// The theorem compares numbers that grow without bound, but no endless list of distinct positions was found.
    Unknown,
}

impl Quotient {
    /// The quotient on `closed`, which `theorem` must cover, or else on all that it covers.
    pub fn of(theorem: &Theorem, closed: Option<&Family>, budget: &Budget) -> Result<Self, Stop> {
        let (region, heaps, periodic) = match closed {
            Some(closed) => (stated_on(theorem, closed), closed.clone(), None),
            None => (theorem.formula().clone(), theorem.family().clone(), theorem.periodic()),
        };
        if region.opposing_forms().is_empty() && region.is_over(heaps.members().len()) {
            let presentation = Presentation::of(&Monoid::of(&region, heaps.members().len(), budget)?, budget)?;
            return Ok(Self::Finite { presentation, heaps, periodic });
        }
        Ok(Distinct::find(&region, &heaps, periodic, budget)?.map_or(Self::Unknown, Self::Infinite))
    }
}
