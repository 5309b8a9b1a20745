//! A position with any number of heaps of any size, seen through a fixed number of variables.
//!
//! They hold the counts, the largest large heap, the largest other heap of each class, and what the rest add up to.

use itertools::{Itertools, iproduct};
use nimstrata_core::formula::Linear;
use nimstrata_core::game::{HeapRules, Periodic, Rule};

use crate::Rejection;
use crate::obligation::Condition::{self, All, Any, NonNegative, Region};
use crate::obligation::Image;

/// The number of moves grows with the cube of the period.
const MOST_CLASSES: u32 = 24;
const MOST_SMALL_HEAPS: u32 = 64;
const MOST_DIGITS: usize = 16;

/// The positions whose largest large heap is in one class, or that have no large heap.
///
/// A *kind* is a small heap, or the least heap of a class. A large heap is its kind plus its *level* times the period.
/// Variable 0 is not used, variable `k` counts kind `k`, and the others follow as their methods say.
#[derive(Clone, Copy)]
pub struct View<'a> {
    digits: &'a [u8],
    pub periodic: Periodic,
    /// The kind of the largest large heap.
    pub top: Option<usize>,
}

impl<'a> View<'a> {
    /// Views that hold every position between them. Each is numbered as a place, by its index here.
    pub fn all(rules: &'a HeapRules, periodic: Periodic) -> Result<Vec<Self>, Rejection> {
        let HeapRules::Octal { digits, tail } = rules else { return Err(Rejection::BadPeriod) };
        if tail.iter().any(|&digit| digit > 0) {
            return Err(Rejection::BadPeriod);
        }
        if periodic.start > MOST_SMALL_HEAPS || periodic.period > MOST_CLASSES || digits.len() > MOST_DIGITS {
            return Err(Rejection::TooLarge);
        }
        let none = Self { digits, periodic, top: None };
        Ok([none].into_iter().chain(none.classes().map(|top| Self { top: Some(top), ..none })).collect())
    }

    /// The kinds of large heaps.
    pub fn classes(&self) -> std::ops::Range<usize> {
        self.periodic.start as usize..(self.periodic.start + self.periodic.period) as usize
    }

    /// The variable for the level of the largest heap of class `kind`, the top one aside. It is 0 if there is none.
    pub fn level(&self, kind: usize) -> usize {
        kind + self.classes().len()
    }

    /// The variables for the top heap's level; the size of the second largest, or 0; the sum of the levels that no other
    /// variable holds; and the level of a heap that is moved in. They are the last.
    pub fn extras(&self) -> [usize; 4] {
        [0, 1, 2, 3].map(|index| self.level(self.classes().end) + index)
    }

    pub fn variables(&self) -> usize {
        self.extras()[3] + 1
    }

    pub(super) fn place(&self) -> Option<usize> {
        Some(self.top.map_or(0, |kind| 1 + kind - self.classes().start))
    }

    fn size(&self, kind: usize, level: &Linear) -> Linear {
        level.times(self.periodic.period).plus(kind)
    }

    /// The number of heaps of `kind`, the top one aside.
    pub(super) fn others(&self, kind: usize) -> Linear {
        Linear::variable(kind).plus(-i32::from(self.top == Some(kind)))
    }

    fn top_size(&self) -> Linear {
        self.top.map_or(Linear::default(), |kind| self.size(kind, &Linear::variable(self.extras()[0])))
    }

    /// The variables of the region: the counts, then `top`, then `total`.
    fn columns(&self) -> Image {
        let [top, _, rest, _] = self.extras();
        let levels = self.classes().map(|kind| self.level(kind)).chain([rest]).chain(self.top.map(|_| top));
        let levels = levels.map(|level| (level, self.periodic.period as usize));
        let total = Linear::from_terms(self.classes().map(|kind| (kind, kind)).chain(levels));
        (1..self.classes().end).map(Linear::variable).chain([self.top_size(), total]).enumerate().collect()
    }

    /// What is true of the view of every position, and that the region holds there or not.
    pub fn given(&self, holds: bool) -> Vec<Condition> {
        let [_, second, rest, _] = self.extras().map(Linear::variable);
        let (zero, one) = (&Linear::number(0), &Linear::number(1));
        let mut facts = vec![at_most(&second, &self.top_size())];
        let (mut second_exists, mut rest_exists) = (vec![at_most(&second, zero)], vec![at_most(&rest, zero)]);
        for kind in self.classes() {
            let (others, level) = (&self.others(kind), &Linear::variable(self.level(kind)));
            let absent = All(vec![at_most(zero, others), at_most(others, zero), at_most(level, zero)]);
            facts.push(Any(vec![absent, All(vec![at_most(one, others), at_most(&self.size(kind, level), &second)])]));
            second_exists.push(All(vec![at_most(one, others), at_most(&second, &self.size(kind, level))]));
            rest_exists.push(All(vec![at_most(&Linear::number(2), others), at_most(one, level)]));
        }
        facts.into_iter().chain([Any(second_exists), Any(rest_exists), Region(self.columns().into(), holds)]).collect()
    }

    /// The moves in the top heap, in the largest other heap of each class, and in the small heaps.
    pub(super) fn named_moves(&self) -> Vec<Rule> {
        let in_top = self.top.map(|kind| self.moves(kind, &Linear::variable(self.extras()[0]), true));
        let others = self.top.iter().flat_map(|_| self.classes());
        let others = others.map(|kind| self.moves(kind, &Linear::variable(self.level(kind)), false));
        in_top.into_iter().chain(others).chain([self.small_moves()]).flatten().collect()
    }

    pub(super) fn small_moves(&self) -> Vec<Rule> {
        (1..self.classes().start).flat_map(|heap| self.moves(heap, &Linear::default(), false)).collect()
    }

    /// Every move in a heap of this `kind` and `level`. Its updates are the columns of the position that it leads to.
    pub(super) fn moves(&self, kind: usize, level: &Linear, is_top: bool) -> Vec<Rule> {
        let (start, period, columns) = (self.classes().start, i64::from(self.periodic.period), self.columns());
        let (kinds, second) = (1..self.classes().end, Linear::variable(self.extras()[1]));
        let (top, total) = (kinds.len(), kinds.len() + 1);
        let pairs = iproduct!(kinds.clone(), kinds.clone()).map(|(first, other)| (4, vec![first, other]));
        let shapes = [(1, Vec::new())].into_iter().chain(kinds.map(|only| (2, vec![only]))).chain(pairs);
        let mut rules = Vec::new();
        for ((bit, parts), (taken, digit)) in iproduct!(shapes, self.digits.iter().enumerate()) {
            let beans = kind as i64 - taken as i64 - parts.iter().sum::<usize>() as i64;
            if digit & bit == 0 || beans % period != 0 {
                continue;
            }
            // The large parts share these levels. If there are two, the second takes as many as the move's parameter.
            let (spare, large) =
                (level.clone().plus(beans / period), parts.iter().filter(|&&part| part >= start).count());
            let chosen = if large == 2 { Linear::variable(self.variables()) } else { Linear::default() };
            let levels = [spare.clone().plus_times(-1, &chosen), chosen];
            let sizes = parts.iter().zip(&levels).map(|(&part, level)| self.size(part, level)).collect_vec();
            let mut bounds = [&levels[..], std::slice::from_ref(&spare)].concat();
            bounds.extend((large == 0).then(|| spare.times(-1)));
            bounds.extend((!is_top).then(|| self.others(kind).plus(-1)));
            // The larger part is the first, so it is large if either is.
            bounds.extend(sizes.iter().tuple_windows().map(|(first, other)| first.clone().plus_times(-1, other)));
            if large == 1 && parts[0] < start
                || bounds.iter().any(|bound| bound.is_constant() && bound.constant < 0.into())
            {
                continue;
            }
            let mut updates = columns.clone();
            let lost = (kind, -1, self.size(kind, level));
            for (kind, change, size) in
                parts.iter().zip(&sizes).map(|(&part, size)| (part, 1, size.clone())).chain([lost])
            {
                updates.insert(kind - 1, updates[&(kind - 1)].clone().plus(change));
                updates
                    .insert(total, updates[&total].clone().plus_times(if kind >= start { change } else { 0 }, &size));
            }
            let rivals =
                if is_top { sizes.iter().take(large.min(1)).chain([&second]).collect() } else { vec![&columns[&top]] };
            for &largest in &rivals {
                let (mut bounds, mut updates) = (bounds.clone(), updates.clone());
                bounds.extend(rivals.iter().map(|&rival| largest.clone().plus_times(-1, rival)));
                updates.insert(top, largest.clone());
                let parameters = usize::from(large == 2);
                rules.push(Rule { parameters, place: self.place(), bounds, condition: None, updates, playable: None });
            }
        }
        rules
    }
}

pub(super) fn at_most(less: &Linear, more: &Linear) -> Condition {
    NonNegative(more.clone().plus_times(-1, less))
}
