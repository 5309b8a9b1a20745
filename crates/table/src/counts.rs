//! The numbers of positions and of P-positions of each size.

use std::ops::ControlFlow;

use dashu_int::UBig;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::game::{Family, Game, Outcome, Split};

use super::facade::Data;
use super::{Diagram, P_LEAF, Table};

/// The number of vectors of `family` of each size up to `size`, with the token on `token` if that is given.
/// All are positions, unless the game has a domain.
pub fn positions_by_size(
    game: &Game,
    family: &Family,
    size: u64,
    token: Option<u64>,
    budget: &Budget,
) -> Result<Vec<UBig>, Stop> {
    let mut counts = vec![UBig::ZERO; size as usize + 1];
    counts[0] = game.token_places().filter(|_| token.is_none()).unwrap_or(1).into();
    for &member in family.members() {
        let beans = if game.is_heap_game() { member as usize } else { 1 };
        budget.check()?;
        for size in beans..counts.len() {
            let (smaller, rest) = counts.split_at_mut(size);
            rest[0] += &smaller[size - beans];
        }
    }
    Ok(counts)
}

impl Table {
    /// The number of P-positions of each size in a table bounded by size, with the token on `token` if that is given.
    pub fn p_positions_by_size(&self, token: Option<u64>, budget: &Budget) -> Result<Vec<UBig>, Stop> {
        let size = self.bound.limit() as usize;
        let dense = match &self.data {
            Data::Diagram(diagram) => return paths_by_size(diagram, size, budget),
            Data::Dense(dense) => dense,
        };
        if let Some(counts) = dense.p_positions_by_size().filter(|_| token.is_none()) {
            let mut counts: Vec<UBig> = counts.into_iter().map(UBig::from).collect();
            counts.resize(size + 1, UBig::ZERO);
            return Ok(counts);
        }
        self.count_by_size(
            |position, outcome| outcome.is_p() && token.is_none_or(|vertex| position[0] == vertex),
            budget,
        )
    }

    /// The number of positions of each size that are `wanted`, in a table bounded by size. It looks at every one.
    pub fn count_by_size(&self, wanted: impl Fn(&[u64], Outcome) -> bool, budget: &Budget) -> Result<Vec<UBig>, Stop> {
        let split = Split { moduli: vec![1; self.costs().len()] };
        let (mut counts, mut visited) = (vec![0_u64; self.bound.limit() as usize + 1], 0_u64);
        let stopped = self.visit_points(&split, &split.whole(), |position, outcome| {
            counts[self.depth_of(position) as usize] += u64::from(wanted(position, outcome));
            visited += 1;
            let stop = if visited.is_multiple_of(4096) { budget.check().err() } else { None };
            stop.map_or(ControlFlow::Continue(()), ControlFlow::Break)
        });
        stopped.break_value().map_or(Ok(counts.into_iter().map(UBig::from).collect()), Err)
    }
}

/// The numbers of ways to reach a node, by the beans used on the way. Few sizes leave any one budget.
#[derive(Clone, Default)]
struct Arrivals {
    least: usize,
    ways: Vec<UBig>,
}

impl Arrivals {
    fn add(&mut self, least: usize, ways: &[UBig]) {
        if self.ways.is_empty() {
            self.least = least;
        } else if least < self.least {
            self.ways.splice(..0, std::iter::repeat_n(UBig::ZERO, self.least - least));
            self.least = least;
        }
        let offset = least - self.least;
        self.ways.resize(self.ways.len().max(offset + ways.len()), UBig::ZERO);
        for (sum, more) in self.ways[offset..].iter_mut().zip(ways).filter(|(_, more)| !more.is_zero()) {
            *sum += more;
        }
    }
}

/// Counts the paths to the P leaf from the top down, so that each node's counts can be freed once it is passed.
fn paths_by_size(diagram: &Diagram, size: usize, budget: &Budget) -> Result<Vec<UBig>, Stop> {
    let mut arrivals = vec![Arrivals::default(); diagram.id_count()];
    arrivals[diagram.root() as usize].add(0, &[UBig::ONE]);
    for (id, node) in diagram.nodes().rev() {
        let Arrivals { least, ways } = std::mem::take(&mut arrivals[id as usize]);
        let heap = diagram.levels()[node.variable].heap as usize;
        let children = (0..).map_while(|count| node.child(count));
        for (used, child) in (least..=size).step_by(heap).zip(children).filter(|_| !ways.is_empty()) {
            arrivals[child as usize].add(used, &ways[..ways.len().min(size + 1 - used)]);
            if ways.len() > 256 {
                budget.check()?;
            }
        }
        if id.is_multiple_of(64) {
            budget.check()?;
        }
    }
    let mut counts = std::mem::take(&mut arrivals[P_LEAF as usize]);
    counts.add(0, &vec![UBig::ZERO; size + 1]);
    Ok(counts.ways)
}
