//! The induction step of a heap game, over classes of heaps that the region treats alike.

use std::collections::BTreeSet;

use itertools::Itertools;
use nimstrata_core::formula::{Formula, Linear};
use nimstrata_core::game::{Convention, Family, HeapRules, Periodic};

use super::evaluate::Evaluator;
use super::query::{Classes, Goal, Image};
use super::verdict::Meter;
use super::{Flaw, Undecided};

/// The checker lists the options of no larger heap.
const LARGEST_HEAP: u64 = 1 << 12;

/// If a region with this period passes the induction step for heaps up to this size, it passes for all.
pub fn last_heap_needed(rules: &HeapRules, Periodic { start, period }: Periodic) -> u64 {
    let (start, period) = (u64::from(start), u64::from(period));
    match rules {
        HeapRules::Listed(options) => period + options.keys().fold(start, |most, &heap| most.max(heap.into())),
        HeapRules::Octal { digits, tail } => {
            let repeat = tail.len().max(1) as u64;
            let periods = (1..repeat).find(|times| (times * period).is_multiple_of(repeat)).unwrap_or(repeat);
            digits.len() as u64 + 2 * start + 3 * periods * period
        }
    }
}

/// A heap: the variable that counts it, and the variables of the heaps that each move leaves.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Heap {
    variable: usize,
    options: BTreeSet<Vec<usize>>,
}

impl Heap {
    fn changes<'a>(&self, left: &'a [usize]) -> impl Iterator<Item = (usize, i64)> + use<'a> {
        left.iter().map(|&variable| (variable, 1)).chain([(self.variable, -1)])
    }
}

/// Every heap that matters, smallest first.
#[derive(Clone, Debug)]
pub struct Heaps {
    heaps: Vec<Heap>,
    convention: Convention,
}

impl Heaps {
    pub fn new(
        rules: &HeapRules,
        convention: Convention,
        family: &Family,
        periodic: Option<Periodic>,
        meter: &mut Meter,
    ) -> Result<Self, Undecided> {
        let largest = periodic.map_or(family.largest().into(), |periodic| last_heap_needed(rules, periodic));
        if largest > LARGEST_HEAP {
            return Err(Undecided::TooLarge);
        }
        let variable = |heap: u32| {
            let like = periodic.map_or(heap, |periodic| periodic.representative(heap.into()) as u32);
            family.index_of(like).ok_or(Undecided::OutsideFamily)
        };
        let mut heaps = Vec::new();
        for heap in (1..=largest as u32).filter(|&heap| variable(heap).is_ok()) {
            let options = rules.options(heap);
            meter.spend(options.len())?;
            if options.iter().flatten().any(|&part| part >= heap) {
                return Err(Undecided::MayNotEnd);
            }
            let options = options.into_iter().map(|left| left.into_iter().map(variable).collect()).try_collect()?;
            heaps.push(Heap { variable: variable(heap)?, options });
        }
        Ok(Self { heaps: heaps.into_iter().unique().collect(), convention })
    }

    /// The goal of a position wrongly called P, and that of one wrongly called N.
    pub fn goals(&self, classes: &Classes) -> [Goal; 2] {
        let mut kinds = vec![BTreeSet::new(); classes.leaders.len()];
        for heap in &self.heaps {
            let images: BTreeSet<Image> = heap.options.iter().map(|left| classes.shift(heap.changes(left))).collect();
            kinds[classes.class_of[heap.variable]].insert(images);
        }
        let some = |class| Goal::Holds(Linear::variable(class).plus(-1));
        let none = |class| Goal::Holds(Linear::variable(class).times(-1));
        let has_loser = |class: usize, must_move: bool| {
            let candidates = kinds[class].iter().filter(|images| !(must_move && images.is_empty()));
            let losers = candidates.map(|images| Goal::All(images.iter().map(Goal::outside).collect()));
            Goal::All(vec![some(class), Goal::Any(losers.collect())])
        };
        let has_winner = |class: usize| {
            let images = kinds[class].iter().flatten().sorted().dedup();
            Goal::All(vec![some(class), Goal::Any(images.map(Goal::inside).collect())])
        };
        let all = || 0..kinds.len();
        let mut not_p = all().map(has_winner).collect_vec();
        let mut not_n = vec![Goal::outside(&Image::new())];
        not_n.extend(all().map(|class| Goal::Any(vec![none(class), has_loser(class, false)])));
        if self.convention == Convention::Misere {
            not_p.push(Goal::All(all().filter(|&class| !kinds[class].contains(&BTreeSet::new())).map(none).collect()));
            not_n.push(Goal::Any(all().map(|class| has_loser(class, true)).collect()));
        }
        [Goal::All(vec![Goal::inside(&Image::new()), Goal::Any(not_p)]), Goal::All(not_n)]
    }

    /// For each list of class totals, a position with those totals that breaks the step, checked move by move.
    pub fn positions(
        &self,
        classes: &Classes,
        all: &[Vec<u64>],
        meter: &mut Meter,
    ) -> Result<Vec<Vec<u64>>, Undecided> {
        let mut region = Evaluator::new(&classes.region);
        let mut positions = Vec::new();
        for totals in all {
            meter.spend(16 * self.heaps.len())?;
            if let Some((_, chosen)) = self.flaw(&mut region, &classes.class_of, totals) {
                let mut position = vec![0; classes.class_of.len()];
                chosen.iter().for_each(|heap| position[heap.variable] = totals[classes.class_of[heap.variable]]);
                positions.push(position);
            }
        }
        Ok(positions)
    }

    pub fn explain(&self, formula: &Formula, position: &[u64]) -> Option<Flaw> {
        let own_classes = (0..position.len()).collect_vec();
        self.flaw(&mut Evaluator::new(formula), &own_classes, position).map(|(flaw, _)| flaw)
    }

    /// A flaw at these class totals, and a heap from each class that is not empty with which it shows.
    fn flaw(&self, region: &mut Evaluator, class_of: &[usize], totals: &[u64]) -> Option<(Flaw, Vec<&Heap>)> {
        let point = totals.iter().map(|&total| i128::from(total)).collect_vec();
        let is_p = region.holds(&point);
        let class = |heap: &Heap| class_of[heap.variable];
        let present = self.heaps.iter().filter(|heap| totals[class(heap)] > 0);
        let mut winning_move = |heap: &Heap| {
            let mut options = heap.options.iter().map(|left| {
                let mut option = point.clone();
                heap.changes(left).for_each(|(variable, by)| option[class_of[variable]] += i128::from(by));
                option
            });
            options.find(|option| region.holds(option))
        };
        let one_each = |preferred: Vec<_>| {
            let chosen: Vec<&Heap> = preferred.into_iter().unique_by(|heap: &&Heap| class(heap)).collect();
            (chosen.len() == totals.iter().filter(|&&total| total > 0).count()).then_some(chosen)
        };
        if is_p != self.convention.terminal().is_p()
            && let Some(stuck) = one_each(present.clone().filter(|heap| heap.options.is_empty()).collect())
        {
            return Some((Flaw::Terminal, stuck));
        }
        if is_p {
            let (winner, option) = present.clone().find_map(|heap| Some((heap, winning_move(heap)?)))?;
            let option = option.into_iter().map(|count| u64::try_from(count).ok()).collect::<Option<_>>()?;
            return Some((Flaw::MoveToP(option), one_each([winner].into_iter().chain(present).collect())?));
        }
        let losers = present.filter(|heap| winning_move(heap).is_none()).collect_vec();
        let mover = *losers.iter().find(|heap| !heap.options.is_empty())?;
        Some((Flaw::NoMoveToP, one_each([mover].into_iter().chain(losers).collect())?))
    }
}
