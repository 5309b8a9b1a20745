//! The options to try in a search for winning moves. Where there are too many, a few stand for the rest.

use std::collections::BTreeMap;

use nimstrata_core::budget::Budget;
use nimstrata_core::formula::{Builder, Form, Formula, Test};
use nimstrata_core::game::{Game, HeapRules, Move, Periodic};
use nimstrata_notation::game::show_heaps;
use nimstrata_prove::{self as prove, Undecided};
use nimstrata_table::{Options, option_count};

use super::position::whole_family;
use super::{Position, Proved, Refusal};

/// Every option of a heap up to this size is tried, even where a period would spare that.
const SMALL_HEAP: u64 = 200;
/// With a theorem in hand, a move with more options than this is solved for and not tried.
const FEW_OPTIONS: u64 = 5_000;

/// A move, by where it leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Play {
    pub to: Position,
    /// In a heap game, the heap and what is left of it, as `12 -> 5.6`.
    pub change: Option<String>,
}

/// Options of a position. If any option is P then one of these is.
pub struct Candidates<'a> {
    pub plays: Box<dyn Iterator<Item = Result<Play, Refusal>> + 'a>,
    /// Whether these are all the options.
    pub complete: bool,
}

/// The options of a heap position. With `periodic`, a huge heap moves as a smaller one of its class does.
pub fn of_heaps<'a>(
    rules: &'a HeapRules,
    heaps: &'a BTreeMap<u64, u64>,
    periodic: Option<Periodic>,
    budget: &'a Budget,
) -> Candidates<'a> {
    let stand_in = move |heap: u64| match (rules, periodic) {
        (HeapRules::Octal { digits, tail }, Some(Periodic { start, period })) => {
            let step = u64::from(period) * tail.len().max(1) as u64;
            let least = SMALL_HEAP.max(2 * (u64::from(start.max(1)) + step) + digits.len() as u64);
            heap.checked_sub(least).map_or(heap, |excess| least + excess % step)
        }
        _ => heap,
    };
    let start = periodic.map_or(0, |periodic| u64::from(periodic.start));
    let plays = heaps.keys().rev().flat_map(move |&heap| {
        let (options, refusal) = match options_within_budget(rules, stand_in(heap), budget) {
            Ok(options) => (options, None),
            Err(refusal) => (Vec::new(), Some(Err(refusal))),
        };
        let play = move |left: Vec<u32>| {
            let mut left: Vec<u64> = left.into_iter().map(u64::from).collect();
            // The excess stays on a part that is in the period. If none is, the repeating digit takes it as well.
            if let Some(largest) = left.last_mut().filter(|largest| **largest >= start) {
                *largest += heap - stand_in(heap);
            }
            Ok(replace_heap(heaps, heap, &left))
        };
        options.into_iter().map(play).chain(refusal)
    });
    Candidates { plays: Box::new(plays), complete: heaps.keys().all(|&heap| stand_in(heap) == heap) }
}

fn options_within_budget(rules: &HeapRules, heap: u64, budget: &Budget) -> Result<Vec<Vec<u32>>, Refusal> {
    if let HeapRules::Octal { digits, tail } = rules {
        let splitting = |digits: &[u8]| digits.iter().filter(|&digit| digit & 4 != 0).count() as u64;
        let splits = splitting(digits) + splitting(tail).min(1) * heap / 2;
        let options = heap.saturating_mul(splits / 2 + 1);
        budget.spend(options)?;
        budget.reserve(options.saturating_mul(64))?;
    }
    Ok(rules.options(heap.try_into().map_err(|_| Refusal::HugeHeap(heap))?))
}

fn replace_heap(heaps: &BTreeMap<u64, u64>, heap: u64, left: &[u64]) -> Play {
    let mut after = heaps.clone();
    after.entry(heap).and_modify(|count| *count -= 1);
    left.iter().for_each(|&part| *after.entry(part).or_default() += 1);
    after.retain(|_, count| *count > 0);
    let parts = left.chunk_by(u64::eq).map(|equal| (equal[0], equal.len() as u64));
    Play { to: Position::Heaps(after), change: Some(format!("{heap} -> {}", show_heaps(parts))) }
}

/// The options of a vector or graph position under `moves`, which are those of all the game's variables.
pub fn of_entries<'a>(
    game: &'a Game,
    moves: &'a [Move],
    entries: &'a [u64],
    theorem: Option<&'a Proved>,
    budget: &'a Budget,
) -> Candidates<'a> {
    let solved_by = move |each: &Move| theorem.filter(|_| option_count(each, entries) > FEW_OPTIONS);
    let options = moves.iter().flat_map(move |each| -> Box<dyn Iterator<Item = _>> {
        let Some(theorem) = solved_by(each) else {
            return Box::new(Options::new(std::slice::from_ref(each), entries.to_vec()).map(|option| Ok(option?)));
        };
        let region = game.lift(&theorem.formula, &theorem.family, &whole_family(game));
        Box::new(
            match prove::find_point(&options_in(&region, each, entries), entries.len() + 1, budget) {
                prove::Search::Found(point) => Some(Ok(point[..entries.len()].to_vec())),
                prove::Search::Empty => None,
                prove::Search::Undecided(Undecided::Stopped(stop)) => Some(Err(stop.into())),
                prove::Search::Undecided(why) => Some(Err(Refusal::MoveNotFound(why))),
            }
            .into_iter(),
        )
    });
    let plays = options.map(|option| Ok(Play { to: Position::Entries(option?), change: None }));
    Candidates { plays: Box::new(plays), complete: moves.iter().all(|each| solved_by(each).is_none()) }
}

/// The formula for the options of `entries` by one move that lie in `region`. An extra last variable is a multiplier.
fn options_in(region: &Formula, each: &Move, entries: &[u64]) -> Formula {
    let mut builder = Builder::default();
    let multiplier = entries.len();
    let mut all = vec![builder.import(region), builder.atom(Form::variable(multiplier), Test::AtLeast(1))];
    for (entry, &value) in entries.iter().enumerate() {
        let value = i128::from(value);
        let (taken, test) = match each {
            Move::Subtract(vector) | Move::Multiple(vector) => (vector[entry], Test::Equals(value)),
            Move::AnyFrom(lowered) if lowered.contains(&entry) => (0, Test::AtMost(value)),
            Move::Edge { to, .. } if entry == 0 => (0, Test::Equals(*to as i128)),
            Move::Edge { weight, .. } if entry == *weight => (1, Test::Equals(value)),
            _ => (0, Test::Equals(value)),
        };
        all.push(builder.atom(Form::from_terms([(entry, 1), (multiplier, taken)]), test));
    }
    if let Move::AnyFrom(lowered) = each {
        let total: i128 = lowered.iter().map(|&entry| i128::from(entries[entry])).sum();
        all.push(builder.atom(Form::sum_of(lowered.iter().copied()), Test::AtMost(total - 1)));
    }
    let root = builder.and(all);
    builder.finish(root)
}
