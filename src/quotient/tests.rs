//! Quotients against published orders, and against the outcomes that they must give.

use std::collections::BTreeMap;

use itertools::Itertools;
use nimstrata_check::Theorem;
use nimstrata_core::budget::Budget;
use nimstrata_core::game::{Family, Kind};

use super::infinite::Growth;
use super::{Presentation, Quotient, Word, guess_twins};
use crate::search::built_in;

fn theorem(spec: &str, heaps: u32) -> Theorem {
    let game = crate::import::load_game(spec, None).unwrap().game;
    let entry = built_in::about(&game).find(|entry| entry.covers(&Family::new(1..=heaps))).unwrap();
    entry.theorem(&game, &Budget::unlimited()).unwrap().unwrap()
}

fn reduced(mut word: Word, Presentation { relations, .. }: &Presentation) -> Word {
    let without = |word: &Word, part: &Word| {
        part.iter().try_fold(word.clone(), |mut word, letter| {
            word.remove(word.iter().position(|own| own == letter)?);
            Some(word)
        })
    };
    while let Some((rest, right)) = relations.iter().find_map(|(left, right)| Some((without(&word, left)?, right))) {
        word = [rest, right.clone()].concat();
    }
    word.into_iter().sorted().collect()
}

#[test]
fn finite_quotients_have_their_published_orders_and_give_the_outcomes() {
    let mut random = fastrand::Rng::with_seed(1);
    for (spec, heaps, order) in [("0.123", 30, 20), ("0.77", 96, 40), ("0.07", 33, 638)] {
        let (theorem, family) = (theorem(spec, heaps), Family::new(1..=heaps));
        let Ok(Quotient::Finite { presentation, .. }) = Quotient::of(&theorem, Some(&family), &Budget::unlimited())
        else {
            panic!("the quotient of {spec} is not finite");
        };
        assert_eq!(presentation.order, order, "{spec}");
        let region = crate::search::restate::stated_on(&theorem, &family);
        for _ in 0..200 {
            let position = (0..random.usize(..7)).map(|_| random.usize(..heaps as usize)).collect_vec();
            let word = position.iter().flat_map(|&heap| presentation.pretending[heap].clone()).collect();
            let counts =
                (0..heaps as usize).map(|heap| position.iter().filter(|&&own| own == heap).count()).collect_vec();
            assert_eq!(presentation.p_portion.contains(&reduced(word, &presentation)), region.holds(&counts), "{spec}");
        }
    }
}

#[test]
fn twins_are_guessed_only_once_every_kind_of_heap_is_known() {
    for (spec, too_few, enough) in [("0.77", 27, 28), ("0.123", 8, 9)] {
        let (theorem, goal, budget) = (theorem(spec, 150), &Family::new(1..=150), &Budget::unlimited());
        let Kind::Heap(rules) = &theorem.game().kind else { panic!("not a heap game") };
        let guess = |known: u32| {
            let region = crate::search::restate::stated_on(&theorem, &Family::new(1..=known));
            guess_twins(rules, goal, (&region, known as usize), budget).unwrap()
        };
        assert_eq!(guess(too_few), None, "{spec}");
        let Ok(Quotient::Finite { presentation, .. }) = Quotient::of(&theorem, Some(goal), budget) else {
            panic!("the quotient of {spec} is not finite");
        };
        let guessed = guess(enough).unwrap().into_iter().map(|twin| presentation.pretending[twin].clone());
        assert_eq!(guessed.collect_vec(), presentation.pretending, "{spec}");
    }
}

#[test]
fn the_positions_of_an_infinite_quotient_are_told_apart() {
    let (theorem, family) = (theorem("beans", 12), Family::new(1..=12));
    let Ok(Quotient::Infinite(distinct)) = Quotient::of(&theorem, Some(&family), &Budget::unlimited()) else {
        panic!("the quotient is not infinite");
    };
    let region = crate::search::restate::stated_on(&theorem, &family);
    for [k, m] in (0..9).array_combinations().chain((0..9).map(|k| [k, k])) {
        let mut heaps: BTreeMap<u64, u64> = distinct.fixed.clone();
        for (growth, times) in [(distinct.positions, m), (distinct.tests, k)] {
            let Growth::Copies { heap, copies } = growth else { panic!("a heap outgrows the family") };
            *heaps.entry(heap.into()).or_default() += copies * times;
        }
        let counts = (1..=12).map(|heap| heaps.get(&heap).copied().unwrap_or(0)).collect_vec();
        assert_eq!(region.holds(&counts), distinct.outcome.is_p() == (k == m));
    }
}
