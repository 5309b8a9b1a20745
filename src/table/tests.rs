//! Tables against plain search and against the reference data.

use std::ops::ControlFlow;

use super::*;
use crate::budget::Budget;
use crate::game::{Convention, Family, Game, HeapRules, Kind, Split};

fn heap_game(rules: HeapRules, convention: Convention) -> Game {
    Game { name: "test".into(), convention, kind: Kind::Heap(rules) }
}

fn misere(digits: &[u8], tail: &[u8]) -> Game {
    heap_game(HeapRules::Octal { digits: digits.to_vec(), tail: tail.to_vec() }, Convention::Misere)
}

fn beans() -> Game {
    misere(&[0, 7], &[1])
}

fn build(game: &Game, largest: u32, bound: Bound) -> Table {
    Table::build(game, &Family::new(1..=largest), bound, &Budget::unlimited()).unwrap()
}

fn assert_agrees_with_search(game: &Game, family: &Family, size: u64, depth: u64) {
    let Kind::Heap(rules) = &game.kind else { panic!("not a heap game") };
    let budget = Budget::unlimited();
    let [by_size, by_depth] =
        [Bound::Size(size), Bound::Depth(depth)].map(|bound| Table::build(game, family, bound, &budget).unwrap());
    let mut search = Search::new(rules, game.convention);
    let split = Split { moduli: vec![2; family.members().len()] };
    let mut visited = 0;
    let _: ControlFlow<()> = by_size.visit_points(&split, &split.whole(), |position, outcome| {
        let heaps = family.members().iter().zip(position).flat_map(|(&heap, &count)| vec![heap; count as usize]);
        let expected = search.outcome(&heaps.collect::<Vec<_>>(), &budget).unwrap();
        assert_eq!(outcome, expected, "{game:?} at {position:?}");
        let covered = by_depth.depth_of(position) <= depth;
        assert_eq!(by_depth.outcome(position), covered.then_some(expected), "{game:?} at {position:?}");
        visited += 1;
        ControlFlow::Continue(())
    });
    assert_eq!(visited, by_size.count_points(&split, &split.whole()));
    for table in [by_size, by_depth] {
        assert_eq!(Table::from_bytes(&table.to_bytes()), Ok(table));
    }
}

#[test]
fn random_octal_games_agree_with_plain_search() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..60 {
        let mut digits: Vec<u8> = (0..random.usize(2..6)).map(|_| random.u8(..8)).collect();
        digits[0] = if round % 7 == 0 { 4 } else { 0 };
        let tail = (0..random.usize(..5).saturating_sub(2)).map(|_| random.u8(..8)).collect();
        let convention = if round % 3 == 0 { Convention::Normal } else { Convention::Misere };
        let family = Family::new((1..=10).filter(|_| round % 2 == 0 || random.bool()));
        assert_agrees_with_search(&heap_game(HeapRules::Octal { digits, tail }, convention), &family, 24, 3);
    }
}

#[test]
fn beans_closes_up_to_heap_eleven() {
    assert!(build(&beans(), 11, Bound::Depth(2)).is_exact());
    assert!(!build(&beans(), 12, Bound::Depth(2)).is_exact());
}
