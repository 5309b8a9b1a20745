//! The dense tabulator for games on a fixed number of variables: one bit for each position.

mod descent;
mod layout;
mod signals;
mod sweep;
#[cfg(test)]
pub(super) mod tests;

use std::sync::Arc;

use nimstrata_core::budget::Budget;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::{Family, Game, Outcome, Rules, p_if};

use self::layout::{Layout, cost_of};
use self::signals::{Signals, falling_weights};
use crate::moves::{Shift, VectorMoves};
use crate::{Bound, TableError};

/// The outcomes of the positions in a box or a simplex.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dense {
    /// The vectors of the closure of the family. The token's vertex is no part of them.
    layout: Layout,
    /// The entry of those vectors for each member of the family.
    entries: Vec<usize>,
    token_places: Option<usize>,
    /// Whether it was built for a bound on each entry, and not on their sum.
    is_box: bool,
    /// The first word of each layer, and then the number of words.
    starts: Vec<usize>,
    /// A bit for each place of the token on each vector, set for P.
    bits: Arc<Vec<u64>>,
    /// In a game with a domain, the same bits set for the positions that lie in it.
    present: Option<Arc<Vec<u64>>>,
}

impl Dense {
    /// Solves the positions within `bound`. Where shifts can raise an entry, depth means size.
    pub fn within(game: &Game, family: &Family, bound: Bound, budget: &Budget) -> Result<Self, TableError> {
        Self::build(game, family, &vec![bound.limit(); family.members().len()], Some(bound), budget)
    }

    /// Solves the positions with no entry above that of `corner`, wherever the token is.
    pub fn below(game: &Game, family: &Family, corner: &[u64], budget: &Budget) -> Result<Self, TableError> {
        Self::build(game, family, &corner[corner.len() - family.members().len()..], None, budget)
    }

    fn build(
        game: &Game,
        family: &Family,
        sides: &[u64],
        bound: Option<Bound>,
        budget: &Budget,
    ) -> Result<Self, TableError> {
        let closed = game.closure(family);
        let Rules::Vector(rules) = game.rules(&closed) else {
            return Err(InputError::new("a heap game has a diagram, and no table of bits").into());
        };
        let (moves, token_places, dimensions) =
            (VectorMoves::new(&rules, budget)?, rules.places, closed.members().len());
        let adds = moves.shifts.iter().flatten().any(Shift::adds);
        let size = bound.filter(|bound| adds || matches!(bound, Bound::Size(_))).map(Bound::limit);
        let swept = moves.shifts.as_ref().and_then(|shifts| Some((shifts, falling_weights(shifts, rules.variables)?)));
        let token = rules.variables - dimensions;
        let weights = swept.as_ref().map_or(vec![1; dimensions], |(_, weights)| weights[token..].to_vec());

        let side =
            |(&member, &largest): (&u32, &u64)| family.index_of(member).map_or(0, |index| sides[index].min(largest));
        let mut sides: Vec<_> = closed.members().iter().zip(&moves.largest[token..]).map(side).collect();
        let entries: Vec<_> = family.members().iter().filter_map(|&member| closed.index_of(member)).collect();
        let heaviest = entries.iter().map(|&entry| weights[entry]).max().unwrap_or(0);
        let top = cost_of(&weights, &sides).min(size.unwrap_or(u64::MAX).saturating_mul(heaviest));
        if adds && swept.is_some() {
            // A sweep needs every option within its table.
            sides.fill(top);
        }
        let layout = Layout::new(weights, sides, top, budget)?;
        // The least work is paid for in advance, so that a table beyond the allowance costs no time.
        let signals = swept.map(|(shifts, _)| Signals::new(shifts, token_places, &layout.weights, top));
        budget.spend(signals.as_ref().map_or(descent::least_work(&layout), |signals| sweep::work(&layout, signals)))?;
        let starts = layer_starts(&layout, token_places.unwrap_or(1));
        let (all, bits) = ((0..dimensions).collect(), Arc::default());
        let mut table =
            Self { layout, entries: all, token_places, is_box: size.is_none(), starts, bits, present: None };
        let terminal = game.convention().terminal();
        match signals {
            Some(signals) => {
                table.bits = sweep::solve(&table.layout, &signals, terminal.is_p(), &table.starts, budget)?.into()
            }
            None => descent::solve(&mut table, &moves, terminal, budget)?,
        }
        Ok(Self { entries, ..table })
    }

    /// The outcome of `position`, if it was solved. That may be more than was asked for.
    pub fn outcome(&self, position: &[u64]) -> Option<Outcome> {
        let bit = self.bit_of(position)?;
        let is_set = |words: &[u64]| words[bit / 64] >> (bit % 64) & 1 == 1;
        self.present.as_ref().is_none_or(|present| is_set(present)).then(|| p_if(is_set(&self.bits)))
    }

    fn bit_of(&self, position: &[u64]) -> Option<usize> {
        let (token, vector) = position.split_at_checked(self.token_places.iter().len())?;
        let (place, places) = (token.first().copied().unwrap_or(0), self.token_places.unwrap_or(1) as u64);
        if vector.len() != self.entries.len() || place >= places {
            return None;
        }
        let (cost, index) = self.layout.locate(&self.entries, vector)?;
        Some(64 * self.starts[cost as usize] + (index * places + place) as usize)
    }

    /// The largest entry of `position` if the table is a box, and else their sum. The token does not count.
    pub fn depth_of(&self, position: &[u64]) -> u64 {
        let vector = position.iter().copied().skip(self.token_places.iter().len());
        if self.is_box { vector.max().unwrap_or(0) } else { vector.fold(0, u64::saturating_add) }
    }

    /// What one unit of each variable adds to a sum that the table bounds. It is 0 throughout a box.
    pub fn costs(&self) -> Vec<u64> {
        self.token_places.map(|_| 0).into_iter().chain(self.entries.iter().map(|_| u64::from(!self.is_box))).collect()
    }

    /// The largest value of each variable in a table whose bound is `limit`.
    pub fn reach(&self, limit: u64) -> Vec<u64> {
        self.token_places
            .map(|places| places as u64 - 1)
            .into_iter()
            .chain(self.entries.iter().map(|&entry| limit.min(self.layout.sides[entry])))
            .collect()
    }

    /// The number of P-positions of each size, if the layers are just those sizes.
    pub fn p_positions_by_size(&self) -> Option<Vec<u64>> {
        let count = |span: &[usize]| self.bits[span[0]..span[1]].iter().map(|word| u64::from(word.count_ones())).sum();
        let by_size = !self.is_box && self.layout.weights == vec![1; self.entries.len()];
        by_size.then(|| self.starts.windows(2).map(count).collect())
    }

    /// The table of the members with these indices, the others being 0. It shares its bits with this one.
    pub fn restrict(&self, kept: &[usize]) -> Self {
        Self { entries: kept.iter().map(|&member| self.entries[member]).collect(), ..self.clone() }
    }

    /// About how much memory the table holds.
    pub fn bytes(&self) -> usize {
        8 * self.planes().count() * self.bits.len() + 16 * self.starts.len() * (self.layout.dimensions() + 1)
    }

    fn planes(&self) -> impl Iterator<Item = &[u64]> {
        [&self.bits].into_iter().chain(&self.present).map(|words| &words[..])
    }

    /// The table as numbers of at most 32 bits, but for the sides and the top.
    pub fn to_numbers(&self) -> impl Iterator<Item = u64> {
        let Layout { weights, sides, top, .. } = &self.layout;
        itertools::chain!(
            [
                self.token_places.unwrap_or(0) as u64,
                u64::from(self.is_box) + 2 * u64::from(self.present.is_some()),
                *top,
                weights.len() as u64
            ],
            weights.iter().chain(sides).copied(),
            self.entries.iter().map(|&entry| entry as u64),
            self.planes().flatten().flat_map(|&word| [u64::from(word as u32), word >> 32]),
        )
    }

    /// Reads [`Self::to_numbers`] of a table of so many `members`, unless the numbers are inconsistent.
    pub fn from_numbers(members: usize, mut next: impl FnMut() -> Option<u64>) -> Option<Self> {
        let (places, flags, top, dimensions) = (u16::try_from(next()?).ok()?, next()?, next()?, next()?);
        let mut list = |length: u64| (0..length).map(|_| next()).collect::<Option<Vec<_>>>();
        let (weights, sides, entries) = (list(dimensions)?, list(dimensions)?, list(members as u64)?);
        if flags > 3 || weights.contains(&0) || !entries.iter().chain([&dimensions]).is_sorted_by(|a, b| a < b) {
            return None;
        }
        let layout = Layout::new(weights, sides, top, &Budget::unlimited()).ok()?;
        let token_places = (places > 0).then_some(usize::from(places));
        let starts = layer_starts(&layout, token_places.unwrap_or(1));
        let mut plane = || {
            (0..starts[starts.len() - 1]).map(|_| Some(next()? | next()? << 32)).collect::<Option<_>>().map(Arc::new)
        };
        let (bits, present) = (plane()?, if flags & 2 == 0 { None } else { Some(plane()?) });
        let entries = entries.into_iter().map(|entry| entry as usize).collect();
        Some(Self { layout, entries, token_places, is_box: flags & 1 == 1, starts, bits, present })
    }
}

fn layer_starts(layout: &Layout, places: usize) -> Vec<usize> {
    let mut starts = vec![0];
    for cost in 0..=layout.top {
        starts.push(starts[cost as usize] + (layout.layer(cost) as usize * places).div_ceil(64));
    }
    starts
}
