//! The cheapest table that holds some positions and all that play from them can reach.

use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::game::{Family, Game, Outcome};
use nimstrata_notation::game::MAX_HEAP;
use nimstrata_table::{Bound, Dense, Table};

use super::position::whole_family;
use super::{Position, Refusal};

/// Up to this many beans, a table by size costs less than finding out what else would do.
const SMALL_SIZE: u64 = 60;

/// A table of one closed family.
pub enum Covering {
    Heaps(Table),
    Entries(Dense),
}

impl Covering {
    /// Builds a table for `positions`. Each way of doing so gets a budget of its own from `allowance`.
    pub fn build(game: &Game, positions: &[&Position], allowance: impl Fn() -> Budget) -> Result<Self, Refusal> {
        if let Some(family) = game.default_family() {
            let mut corner = vec![0; game.variables(&family).len()];
            for entries in positions.iter().filter_map(|position| position.within(game, &family)) {
                corner.iter_mut().zip(entries).for_each(|(side, value)| *side = value.max(*side));
            }
            return Ok(Self::Entries(Dense::below(game, &whole_family(game), &corner, &allowance())?));
        }
        let heaps = positions.iter().flat_map(|position| position.members(game));
        let heaps =
            heaps.map(|heap| u32::try_from(heap).ok().filter(|&heap| heap <= MAX_HEAP).ok_or(Refusal::HugeHeap(heap)));
        let closed = game.closure(&Family::new(heaps.collect::<Result<Vec<_>, _>>()?));
        let size = positions.iter().map(|position| position.size(game)).max().unwrap_or(0);
        let by_size = || Ok(Table::build(game, &closed, Bound::Size(size), &allowance())?);
        if size <= SMALL_SIZE {
            return by_size().map(Self::Heaps);
        }
        match by_depth(game, &closed, positions, &allowance()) {
            Err(Refusal::Stopped(Stop::Work | Stop::Memory)) if size <= Bound::LARGEST => by_size(),
            other => other,
        }
        .map(Self::Heaps)
    }

    /// The outcome of `position`, if the table holds it.
    pub fn outcome(&self, game: &Game, position: &Position) -> Option<Outcome> {
        match (self, position) {
            (Self::Heaps(table), _) => table.outcome(&position.within(game, table.family())?),
            (Self::Entries(table), Position::Entries(entries)) => table.outcome(entries),
            (Self::Entries(_), Position::Heaps(_)) => None,
        }
    }

    /// The bound of a table of heaps.
    pub fn bound(&self) -> Option<Bound> {
        match self {
            Self::Heaps(table) => Some(table.bound()),
            Self::Entries(_) => None,
        }
    }
}

/// Only a table knows what its heaps cost, and a deeper one may set other costs. So each says how deep the next must be.
fn by_depth(game: &Game, closed: &Family, positions: &[&Position], budget: &Budget) -> Result<Table, Refusal> {
    let mut depth = 0;
    loop {
        let table = Table::build(game, closed, Bound::Depth(depth), budget)?;
        let points = positions.iter().filter_map(|position| position.within(game, closed));
        match points.map(|point| table.depth_of(&point)).max() {
            Some(needed) if needed > depth => depth = needed,
            _ => return Ok(table),
        }
    }
}
