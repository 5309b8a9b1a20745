//! Tables against plain search and against the reference data.

use std::ops::ControlFlow;

use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::game::{Convention, Family, Game, HeapRules, Kind, Split};
use nimstrata_notation::game::{PositionText, SplitText, built_in};

use super::*;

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
    let mut search = HeapSearch::new(rules, game.convention);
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
fn listed_options_with_many_parts_agree_with_plain_search() {
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..40 {
        // Every fourth game has moves that add beans.
        let adds = round % 4 == 0;
        let mut option = |heap: u32| {
            let mut parts: Vec<u32> =
                (0..random.usize(..5)).map(|_| random.u32(..heap)).filter(|&part| part > 0).collect();
            while parts.iter().sum::<u32>() > heap + u32::from(adds) {
                parts.pop();
            }
            parts.sort_unstable();
            parts
        };
        let rules = (1..=7).map(|heap| (heap, (0..(heap + round) % 4).map(|_| option(heap)).collect())).collect();
        let convention = if round % 3 == 0 { Convention::Normal } else { Convention::Misere };
        assert_agrees_with_search(&heap_game(HeapRules::Listed(rules), convention), &Family::new(1..=7), 16, 2);
    }
}

#[test]
fn bounded_levels_beside_unbounded_ones_agree_with_plain_search() {
    assert_agrees_with_search(&beans(), &Family::new((1..=34).chain([50])), 34, 1);
}

fn assert_matches_reference(table: &Table, game: &Game, rows: &str) {
    for (position, outcome) in rows.lines().skip(1).filter_map(|row| row.split_once(',')) {
        let (family, counts) = game.parse_position(position).unwrap();
        let counts = game.embed(&family, table.family(), &counts).unwrap();
        assert_eq!(table.outcome(&counts).map(|found| found.to_string()).as_deref(), Some(outcome), "{position}");
    }
}

#[test]
fn reference_positions_have_their_outcomes() {
    let table = build(&beans(), 32, Bound::Depth(12));
    assert_eq!(table.costs(), (1..=32).map(|heap| (heap + 1) / 9).collect::<Vec<_>>());
    assert_matches_reference(&table, &beans(), include_str!("../data/beans-positions.csv"));
    let dawsons_kayles = misere(&[0, 0, 7], &[]);
    let table = build(&dawsons_kayles, 33, Bound::Depth(0));
    assert_matches_reference(&table, &dawsons_kayles, include_str!("../data/dawsons-kayles-positions.csv"));
}

#[test]
fn tables_are_exact_just_where_a_finite_quotient_is_known() {
    let closes = |game: &Game, largest| build(game, largest, Bound::Depth(2)).is_exact();
    assert!(closes(&beans(), 11) && !closes(&beans(), 12));
    assert!(closes(&misere(&[0, 0, 7], &[]), 33) && !closes(&misere(&[0, 0, 7], &[]), 34));
    assert!(closes(&misere(&[0, 7, 7], &[]), 100) && closes(&misere(&[0, 1, 2, 3], &[]), 100));
    assert!(!build(&beans(), 4, Bound::Size(50)).is_exact());
}

#[test]
fn a_table_and_its_work_do_not_depend_on_the_threads() {
    let on_threads = |threads, work| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            Table::build(&beans(), &Family::new(1..=24), Bound::Depth(10), &Budget::unlimited().with_work(work))
        })
    };
    let alone = on_threads(1, u64::MAX);
    assert!(alone.is_ok() && alone == on_threads(4, u64::MAX));
    assert_eq!([1, 4].map(|threads| on_threads(threads, 500_000)), [const { Err(TableError::Stopped(Stop::Work)) }; 2]);
}

#[test]
fn a_restriction_is_the_table_of_the_smaller_family() {
    let family = Family::new([2, 6, 13]);
    let direct = Table::build(&beans(), &family, Bound::Depth(5), &Budget::unlimited()).ok();
    assert_eq!(build(&beans(), 13, Bound::Depth(5)).restrict(&family), direct);
    assert_eq!(direct.unwrap().restrict(&Family::new([3])), None);
}

#[test]
fn points_stay_in_their_subfamily_and_under_the_cap() {
    let table = Table::build(&beans(), &Family::new([2, 10, 20]), Bound::Depth(9), &Budget::unlimited()).unwrap();
    let split = Split { moduli: vec![2, 3, 2] };
    let pattern = split.parse_bits("12*").unwrap();
    let (all, sample) = (table.points(&split, &pattern, usize::MAX), table.points(&split, &pattern, 20));
    assert_eq!(all.len() as u64, table.count_points(&split, &pattern));
    assert!(all.len() > 20 && all.iter().all(|(position, _)| split.contains(&pattern, position)));
    assert!((10..=20).contains(&sample.len()) && sample.iter().all(|point| all.contains(point)));
}

#[test]
fn damaged_bytes_are_refused() {
    let bytes = build(&beans(), 13, Bound::Depth(2)).to_bytes();
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..500 {
        let mut damaged = bytes.clone();
        damaged[random.usize(..bytes.len() - 4)] ^= random.u8(1..);
        assert!(
            Table::from_bytes(&damaged).is_err() && Table::from_bytes(&bytes[..random.usize(..bytes.len())]).is_err()
        );
        // Under a checksum that fits, the damage must be refused or leave a diagram that answers whatever it covers.
        damaged.truncate(bytes.len() - 4);
        damaged.extend(saved::checksum(&damaged));
        if let Ok(table) = Table::from_bytes(&damaged) {
            let position: Vec<u64> =
                table.costs().iter().map(|&cost| if cost == 0 { random.u64(..) } else { 0 }).collect();
            assert!(table.depth_of(&position) > 0 || table.outcome(&position).is_some());
        }
    }
    let mut newer = bytes;
    newer[b"nimstrata table\n".len()] += 1;
    assert!(Table::from_bytes(&newer).unwrap_err().to_string().contains("version 2"));
}

#[test]
fn options_follow_the_rules() {
    let options = |spec: &str, text: &str| {
        let game = built_in(spec).unwrap().game;
        let (family, position) = game.parse_position(text).unwrap();
        let closed = game.closure(&family);
        let position = game.embed(&family, &closed, &position).unwrap();
        let options = options(&game, &closed, &position, usize::MAX, &Budget::unlimited()).unwrap();
        options.iter().map(|option| game.show_position(&closed, option)).sorted().dedup().join(" | ")
    };
    assert_eq!(options("beans", "4"), "0 | 1.2 | 3");
    assert_eq!(options("wythoff", "1,2"), "0,1 | 0,2 | 1,0 | 1,1");
    assert_eq!(options("circular-nim:4,2", "1,0,1,1"), "0,0,1,0 | 0,0,1,1 | 1,0,0,0 | 1,0,0,1 | 1,0,1,0");
    assert_eq!(options("slow-nim:3,2", "2,1,0"), "1,0,0 | 1,1,0 | 2,0,0");
    assert_eq!(options("graph:P3", "2,1 at 1"), "0,1 at 0 | 1,1 at 0 | 2,0 at 2");
}
