//! The options of a position, from rules that are compiled once into loops over just the legal amounts.
//!
//! A rule is split into [`Case`]s, whose guards are inequalities. Each case becomes a [`Scan`], and those that look
//! the same from every position are also known as [`Shift`]s, which the fastest tabulator takes.

mod case;
mod intervals;
mod scan;
mod shift;
mod split;

use std::collections::VecDeque;
use std::ops::Range;

use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::formula::Formula;
use nimstrata_core::game::{Family, Game, Rule, Rules, VectorRules};

use self::case::Case;
use crate::TableError;

pub(crate) use self::scan::{Cursor, Scan};
pub(crate) use self::shift::Shift;

pub(crate) const ALL_RULES: Range<usize> = 0..usize::MAX;

/// Why rules cannot be played. A rule is named by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RuleError {
    /// The budget ran out.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// Nothing bounds a parameter of this rule.
    #[error("a move has endlessly many options, because nothing bounds one of its parameters")]
    Unbounded(usize),
    /// With this rule there are too many cases, or too many inequalities in one.
    #[error("the conditions of the moves split into more cases than the limit of {}", split::MOST_CASES)]
    TooManyCases(usize),
    /// This rule has a huge number, or solving its guard leads to one.
    #[error("a move has a coefficient past the limit of 2^40")]
    TooLarge(usize),
}

impl From<RuleError> for TableError {
    fn from(error: RuleError) -> Self {
        if let RuleError::Stopped(stop) = error { stop.into() } else { InputError::new(error.to_string()).into() }
    }
}

/// The error for an option with an entry that 64 bits cannot hold.
pub fn overflow() -> TableError {
    InputError::new(format!("a move leads to a number above {}", u64::MAX)).into()
}

/// The positions that one move reaches from `position`, or the first `most` of them. `closed` must be its own closure.
/// A position that several moves reach may come several times.
pub fn options(
    game: &Game,
    closed: &Family,
    position: &[u64],
    most: usize,
    budget: &Budget,
) -> Result<Vec<Vec<u64>>, TableError> {
    let rules = match game.rules(closed) {
        Rules::Heap(rules) => rules,
        Rules::Vector(rules) => {
            return VectorMoves::new(&rules, budget)?.options(position.to_vec(), budget).take(most).collect();
        }
    };
    let present = closed.members().iter().enumerate().filter(|&(index, _)| position[index] > 0);
    let ways = present.flat_map(|(index, &heap)| std::iter::repeat(index).zip(rules.options(heap)));
    let replaced = |(index, left): (usize, Vec<u32>)| {
        budget.check()?;
        let mut option = position.to_vec();
        option[index] -= 1;
        for part in left {
            let count = &mut option[closed.index_of(part).expect("the family is closed")];
            *count = count.checked_add(1).ok_or_else(overflow)?;
        }
        Ok(option)
    };
    ways.take(most).map(replaced).collect()
}

/// The compiled moves of a game on a fixed number of variables.
#[derive(Clone, Debug)]
pub struct VectorMoves {
    pub(crate) scans: Vec<Scan>,
    /// The same moves, if all are shifts and every vector is a position.
    pub(crate) shifts: Option<Vec<Shift>>,
    /// The distinct conditions on the position that scans refer to.
    conditions: Vec<Formula>,
    /// For each entry, a value that it never exceeds within the domain.
    pub(crate) largest: Vec<u64>,
    /// The domain, unless it plainly holds everywhere.
    pub(crate) domain: Option<Formula>,
}

impl VectorMoves {
    /// Compiles `rules`.
    pub fn new(rules: &VectorRules, budget: &Budget) -> Result<Self, RuleError> {
        let everywhere = vec![0..=u64::MAX; rules.variables];
        let domain = rules.domain.as_ref().filter(|domain| intervals::value(domain, &everywhere) != Some(true));
        let largest = intervals::largest_entries(domain, rules.variables, budget)?;
        let all_placed = rules.moves.iter().all(|rule| rule.place.is_some() == rules.places.is_some());
        let shifts = (domain.is_none() && all_placed).then(Vec::new);
        let mut moves = Self { scans: Vec::new(), shifts, conditions: Vec::new(), largest, domain: domain.cloned() };
        for (index, rule) in rules.moves.iter().enumerate() {
            for case in split::cases(index, rule, rules.variables, moves.scans.len(), budget)? {
                moves.add(index, rule, case, budget)?;
            }
        }
        Ok(moves)
    }

    fn add(&mut self, index: usize, rule: &Rule, case: Case, budget: &Budget) -> Result<(), RuleError> {
        let Some(mut scan) = Scan::new(index, rule.place, &case, &self.largest, budget)? else { return Ok(()) };
        self.shifts = self.shifts.take().and_then(|mut shifts| {
            shifts.extend(Shift::all_of(&case, rule.place)?);
            Some(shifts)
        });
        scan.condition = case.condition.map(|condition| {
            self.conditions.iter().position(|known| *known == condition).unwrap_or_else(|| {
                self.conditions.push(condition);
                self.conditions.len() - 1
            })
        });
        self.scans.push(scan);
        Ok(())
    }

    /// For each entry, a value that it never exceeds within the domain, if one is known.
    pub fn largest_entries(&self) -> Vec<Option<u64>> {
        self.largest.iter().map(|&largest| (largest < u64::MAX).then_some(largest)).collect()
    }

    /// The scans of these `rules` that may give `position` an option, with their indices.
    pub(crate) fn scans_at(&self, rules: Range<usize>, position: &[u64]) -> impl Iterator<Item = (usize, &Scan)> {
        // Rules are listed together and mostly share their condition, so remembering the last one is enough.
        let mut last = None;
        let [start, end] = [rules.start, rules.end].map(|rule| self.scans.partition_point(|scan| scan.rule < rule));
        (start..).zip(&self.scans[start..end]).filter(move |(_, scan)| {
            scan.admits(position)
                && scan.condition.is_none_or(|condition| {
                    last.take_if(|&mut (known, _)| known != condition);
                    last.get_or_insert_with(|| (condition, self.conditions[condition].holds(position))).1
                })
        })
    }

    /// The options of `position`.
    pub fn options<'a>(&'a self, position: Vec<u64>, budget: &'a Budget) -> Options<'a> {
        self.options_by(ALL_RULES, position, budget)
    }

    /// The options of `position` by the rules with these indices.
    pub fn options_by<'a>(&'a self, rules: Range<usize>, position: Vec<u64>, budget: &'a Budget) -> Options<'a> {
        let live = self.scans_at(rules, &position).map(|(index, _)| (&self.scans[index], Cursor::default())).collect();
        Options { position, live, budget }
    }
}

/// Goes round the moves and takes the next option of each, the largest amounts first, as suits a search. It is lazy,
/// since a move may have billions.
#[derive(Debug)]
pub struct Options<'a> {
    pub(crate) position: Vec<u64>,
    pub(crate) live: VecDeque<(&'a Scan, Cursor)>,
    budget: &'a Budget,
}

impl Iterator for Options<'_> {
    type Item = Result<Vec<u64>, TableError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (scan, mut cursor) = self.live.pop_front()?;
            match scan.advance(&self.position, &mut cursor, self.budget) {
                Ok(false) => {}
                Ok(true) => {
                    let mut option = self.position.clone();
                    let landed = scan.land(&self.position, &cursor, &mut option);
                    self.live.push_back((scan, cursor));
                    return Some(landed.map(|()| option));
                }
                Err(error) => return Some(Err(error)),
            }
        }
    }
}
