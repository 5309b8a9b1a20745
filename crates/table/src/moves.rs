//! The options of a position, from rules that are recognised by their shape.

use std::collections::VecDeque;
use std::ops::Range;

use nimstrata_core::budget::Budget;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::formula::Linear;
use nimstrata_core::game::{Family, Game, Rule, Rules, VectorRules};

use crate::TableError;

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

/// A move that is legal wherever it leaves no entry negative.
#[derive(Clone, Debug)]
pub struct Shift {
    /// The place that the token leaves and the place that it reaches.
    pub token: Option<(usize, usize)>,
    /// What it may subtract, as pairs of an entry and an amount. If there are several, each is 1 from one entry.
    pub vectors: Vec<Vec<(usize, i64)>>,
    /// Whether it subtracts any sum of these, and not just the one vector once.
    pub repeats: bool,
}

impl Shift {
    /// Only the rules that are shifts say where they are playable.
    fn of(rule: &Rule, variables: usize) -> Option<Self> {
        let mut vectors = vec![Vec::new(); rule.parameters.max(1)];
        for (&entry, update) in rule.updates.iter().skip(rule.place.iter().len()) {
            let taken = Linear::variable(entry).plus_times(-1, update);
            let (index, amount) = taken.terms().next().unwrap_or((variables, &taken.constant));
            vectors[index.checked_sub(variables)?].push((entry, amount.try_into().ok()?));
        }
        let token = rule.place.and_then(|from| Some((from, (&rule.updates[&0].constant).try_into().ok()?)));
        rule.playable.as_ref().map(|_| Self { token, vectors, repeats: rule.parameters > 0 })
    }

    /// Whether the move raises some entry.
    pub fn adds(&self) -> bool {
        self.vectors.iter().flatten().any(|&(_, taken)| taken < 0)
    }

    /// How often each vector can be subtracted from `position`.
    fn multiples(&self, position: &[u64]) -> impl Iterator<Item = u128> {
        let is_here = self.token.is_none_or(|(from, _)| position[0] == from as u64);
        self.vectors.iter().filter(move |_| is_here).map(|vector| {
            let lowered = vector.iter().filter(|(_, taken)| *taken > 0);
            let times = lowered.map(|&(entry, taken)| position[entry] / taken as u64).min().unwrap_or(0);
            if self.repeats { times } else { times.min(1) }.into()
        })
    }

    fn count(&self, position: &[u64]) -> u128 {
        self.multiples(position).map(|times| times + 1).fold(1, u128::saturating_mul) - 1
    }

    /// The option with this index, which is below [`Self::count`]. The first takes the most.
    fn nth(&self, position: &[u64], mut index: u128) -> Option<Vec<u64>> {
        let mut option = position.to_vec();
        self.token.inspect(|&(_, to)| option[0] = to as u64);
        for (vector, most) in self.vectors.iter().zip(self.multiples(position)) {
            let times = (most - index % (most + 1)) as i128;
            index /= most + 1;
            for &(entry, taken) in vector {
                option[entry] = i128::from(option[entry]).checked_sub(times * i128::from(taken))?.try_into().ok()?;
            }
        }
        Some(option)
    }
}

/// The moves of a game on a fixed number of variables.
#[derive(Clone, Debug)]
pub struct VectorMoves {
    pub(crate) shifts: Option<Vec<Shift>>,
}

impl VectorMoves {
    /// Recognises `rules`.
    pub fn new(rules: &VectorRules, budget: &Budget) -> Result<Self, TableError> {
        budget.check()?;
        let shifts = rules.moves.iter().map(|rule| Shift::of(rule, rules.variables)).collect::<Option<_>>();
        Ok(Self { shifts: Some(shifts.ok_or_else(|| InputError::new("these rules cannot be tabulated"))?) })
    }

    /// The options of `position`.
    pub fn options(&self, position: Vec<u64>, budget: &Budget) -> Options<'_> {
        self.options_by(0..usize::MAX, position, budget)
    }

    /// The options of `position` by the rules with these indices.
    pub fn options_by(&self, rules: Range<usize>, position: Vec<u64>, _: &Budget) -> Options<'_> {
        let chosen = rules.clone().zip(&self.shifts.as_deref().unwrap_or_default()[rules.start..]);
        let live = chosen.map(|(rule, shift)| (rule, shift, 0..shift.count(&position)));
        Options { live: live.filter(|(.., left)| !left.is_empty()).collect(), position }
    }
}

/// Goes round the moves and takes the next option of each, the largest amounts first, as suits a search. It is lazy,
/// since a move may have billions.
#[derive(Debug)]
pub struct Options<'a> {
    pub(crate) position: Vec<u64>,
    pub(crate) live: VecDeque<(usize, &'a Shift, Range<u128>)>,
}

impl Iterator for Options<'_> {
    type Item = Result<Vec<u64>, TableError>;

    fn next(&mut self) -> Option<Self::Item> {
        let (rule, shift, mut left) = self.live.pop_front()?;
        let option = shift.nth(&self.position, left.next()?).ok_or_else(overflow);
        self.live.extend((!left.is_empty()).then_some((rule, shift, left)));
        Some(option)
    }
}
