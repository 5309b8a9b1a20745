//! Works out what a report shows beyond the findings: true outcomes to draw, a readable proof, and a line of play.
//!
//! Each exhibit has a small allowance of work and is left out if that does not suffice, so gathering never fails.

mod argument;
mod logic;
mod sample;
mod subfamilies;
#[cfg(test)]
mod tests;
mod totals;

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use nimstrata_check::Theorem;
use nimstrata_core::budget::Budget;
use nimstrata_core::game::{Family, Game, Kind, Rules, Split};
use nimstrata_table::{Bound, Table, VectorSearch};

use crate::model::Discovery;
use crate::quotient::Quotient;
use crate::search::Tables;
pub use argument::{Argument, Arrow, Case};
pub use sample::Sample;
pub use subfamilies::{MOST_ATOMS_IN_A_ROW, Row};
pub use totals::MoveGroup;

/// The work that each exhibit may take, which is about a fifth of a second.
const ALLOWANCE: u64 = 2_000_000;
/// A proof about more variables than this is not spelled out.
const MOST_VARIABLES_ARGUED: usize = 10;
/// A table of more heap sizes than the first of these is seldom within the allowance, so slices have only the second.
const MOST_HEAPS_DRAWN: usize = 48;
const SMALLEST_HEAPS: usize = 16;
/// Nobody follows a line of play on more edges than this.
const MOST_EDGES_PLAYED: usize = 100;

/// What a report shows beyond the findings.
#[derive(Clone, Debug, Default)]
pub struct Exhibits {
    pub rows: Vec<Row>,
    pub sample: Option<Sample>,
    /// The proof of the run's theorem, in the variables of the theorem's family.
    pub argument: Option<Argument>,
    /// In a graph game, an N position and the position after each move of a game that its mover wins.
    pub play: Option<Vec<Vec<u64>>>,
    /// In a heap game, the quotient of all that the theorem covers.
    pub quotient: Option<Quotient>,
    /// Whether the run has a record that Lean accepted exactly its theorem.
    pub has_lean_record: bool,
}

impl Exhibits {
    /// Only a row for each finding, for a page that must be small.
    pub fn fewest(discovery: &Discovery) -> Self {
        Self { rows: subfamilies::of_findings(discovery), ..Self::default() }
    }

    /// Gathers them for the run in `root`. A spent `budget` only shortens this, so that a stopped run has pictures too.
    pub fn gather(
        root: &Path,
        discovery: &Discovery,
        theorem: Option<&Theorem>,
        tables: &Tables,
        budget: &Budget,
    ) -> Self {
        let budget = budget.for_winding_up();
        let allowance = || budget.with_work(ALLOWANCE);
        let subject = discovery.subject.as_ref();
        let argued = theorem.filter(|theorem| {
            let small = theorem.periodic().is_none() && theorem.family().members().len() <= MOST_VARIABLES_ARGUED;
            small && subject.is_some_and(|(_, family)| theorem.covers(family))
        });
        let lean_record = std::fs::read_to_string(crate::store::reports::lean_record(root)).ok();
        Self {
            has_lean_record: lean_record.zip(theorem).is_some_and(|(text, it)| nimstrata_lean::is_record_of(&text, it)),
            sample: sample(root, discovery, MOST_HEAPS_DRAWN, tables, &budget),
            rows: subfamilies::rows(discovery),
            quotient: theorem
                .filter(|theorem| theorem.game().is_heap_game() && theorem.family().largest() > 0)
                .and_then(|theorem| Quotient::of(theorem, None, &allowance()).ok()),
            argument: argued.and_then(|theorem| {
                let (game, closed) = (theorem.game(), theorem.family());
                Argument::derive(game, closed, &moduli_for(closed, discovery), theorem.formula(), &allowance())
            }),
            play: subject
                .filter(|(_, family)| family.members().len() <= MOST_EDGES_PLAYED)
                .and_then(|(game, family)| winning_line(game, family, &allowance())),
        }
    }
}

/// True outcomes from the deepest table that the run used, or from a smaller one if that is no longer at hand.
/// Of more than `most_heaps` heap sizes, a new table has only the smallest.
pub fn sample(
    root: &Path,
    discovery: &Discovery,
    most_heaps: usize,
    tables: &Tables,
    budget: &Budget,
) -> Option<Sample> {
    let Some((game, family)) = &discovery.subject else { return crate::store::reports::sample(root) };
    if discovery.reads_sizes() {
        return None;
    }
    let depths = discovery.findings.iter().filter_map(|finding| finding.evidence.depths);
    let used = depths.flat_map(|depths| [depths.checked, depths.fitted]).sorted().rev().dedup().collect_vec();
    let is_cut = game.is_heap_game() && family.members().len() > most_heaps;
    let drawn =
        &if is_cut { Family::new(family.members().iter().copied().take(SMALLEST_HEAPS)) } else { family.clone() };
    let build = |bound, work| Table::build(game, drawn, bound, &budget.with_work(work)).ok().map(Arc::new);
    let cached = |&bound: &Bound| tables.reading_from(root).cached(game, family, bound, budget);
    let deepest = used.first().and_then(|bound| cached(bound).or_else(|| build(*bound, ALLOWANCE)));
    let table = deepest.or_else(|| used.iter().skip(1).find_map(cached));
    let table = table.or_else(|| {
        let deeper = [1, 2, 3, 5, 8, 12, 18, 27, 39].into_iter();
        deeper.map_while(|depth| build(Bound::Depth(depth), ALLOWANCE / 2)).find_or_last(|table| table.is_exact())
    });
    Sample::of_table(&*table?, discovery.variables.len())
}

/// The modulus of each member of `closed`: the run's own, and 2 for a heap that only the closure has.
fn moduli_for(closed: &Family, discovery: &Discovery) -> Split {
    let own = |member| discovery.subject.as_ref()?.1.index_of(member).map(|index| discovery.split.moduli[index]);
    Split { moduli: closed.members().iter().map(|&member| own(member).unwrap_or(2)).collect() }
}

/// Of a few games on small weights that the first player wins, the one nearest to seven moves.
fn winning_line(game: &Game, family: &Family, budget: &Budget) -> Option<Vec<Vec<u64>>> {
    let Kind::Graph(graph) = &game.kind else { return None };
    let Rules::Vector(rules) = game.rules(family) else { return None };
    let mut solver = VectorSearch::new(&rules, game.convention, budget).ok()?;
    let mut random = fastrand::Rng::with_seed(0);
    let starts = [1, 2, 2, 2, 3, 3, 3, 3].into_iter().cartesian_product(0..graph.vertices.min(2) as u64);
    let lines = starts.map_while(|(heaviest, vertex)| {
        let weights = family.members().iter().map(|_| random.u64(1..=heaviest));
        let start = std::iter::once(vertex).chain(weights).collect_vec();
        Some((solver.outcome(&start, budget).ok()?, solver.winning_line(&start, budget).ok()?))
    });
    let won = lines.filter(|(outcome, line)| !outcome.is_p() && line.len() > 1).map(|(_, line)| line);
    won.min_by_key(|line| line.len().abs_diff(8))
}
