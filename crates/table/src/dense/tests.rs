//! The dense tabulator against plain search.

use itertools::Itertools;
use nimstrata_core::budget::Stop;
use nimstrata_core::game::{Convention, Graph, Kind, Move};

use super::*;
use crate::Table;
use crate::reference::{PlainSearch, random_game, random_written_game, written_game};

fn assert_agrees(game: &Game, family: &Family, bound: Bound, side: u64) {
    let table = Table::build(game, family, bound, &Budget::unlimited()).unwrap();
    assert_eq!(Table::from_bytes(&table.to_bytes()).unwrap(), table);
    let closed = game.closure(family);
    let mut plain = PlainSearch::new(game, &closed);
    let adds = VectorMoves::new(&plain.rules, &Budget::unlimited()).unwrap().shifts.iter().flatten().any(Shift::adds);
    let token = game.token_places().map(|places| 0..=places as u64 - 1);
    let skipped = token.iter().len();
    for position in token.into_iter().chain(family.members().iter().map(|_| 0..=side)).multi_cartesian_product() {
        let values = &position[skipped..];
        let is_box = matches!(bound, Bound::Depth(_)) && !adds;
        let depth = if is_box { *values.iter().max().unwrap() } else { values.iter().sum() };
        let wide = closed.members().iter().map(|&member| family.index_of(member).map_or(0, |index| values[index]));
        let wide = position[..skipped].iter().copied().chain(wide).collect_vec();
        let expected = (depth <= bound.limit() && plain.is_position(&wide)).then(|| plain.solve(&wide).0);
        assert_eq!(table.outcome(&position), expected, "{game:?}, {family:?}, {bound}, {position:?}");
    }
}

#[test]
fn random_games_agree_with_plain_search_and_cover_just_their_bound() {
    for seed in 0..240 {
        let (game, family) = random_game(seed);
        assert_agrees(&game, &family, Bound::Size(5), 6);
        assert_agrees(&game, &family, Bound::Depth(3), 4);
        assert_agrees(&game, &Family::new([family.largest()]), Bound::Size(7), 8);
    }
}

#[test]
fn layers_of_many_chunks_give_the_nim_sum() {
    let kind = Kind::Vector { heaps: 5, moves: (0..5).map(|heap| Move::AnyFrom(vec![heap])).collect() };
    let game = Game { name: "nim".into(), convention: Convention::Normal, kind };
    let table = Dense::within(&game, &Family::new(1..=5), Bound::Depth(11), &Budget::unlimited()).unwrap();
    for position in (0..5).map(|_| 0..=11).multi_cartesian_product() {
        let sum = position.iter().fold(0, |sum, heap| sum ^ heap);
        assert_eq!(table.outcome(&position), Some(p_if(sum == 0)));
    }
}

#[test]
fn a_small_size_in_many_variables_takes_only_its_own_room() {
    let graph = Graph { vertices: 12, edges: (0..12).array_combinations().map(|[a, b]| (a, b)).collect() };
    let game = Game { name: "K12".into(), convention: Convention::Misere, kind: Kind::Graph(graph) };
    let family = Family::new(1..=66);
    let table = Dense::within(&game, &family, Bound::Size(3), &Budget::unlimited()).unwrap();
    let positions = (0..=table.layout.top).map(|size| table.layout.layer(size)).collect_vec();
    assert_eq!(positions, [1, 66, 2211, 50116]);
    let (mut plain, mut random) = (PlainSearch::new(&game, &family), fastrand::Rng::with_seed(1));
    for _ in 0..2000 {
        let mut position = vec![0; 67];
        position[0] = random.u64(7..12);
        (0..3).for_each(|_| position[random.usize(50..=66)] += 1);
        assert_eq!(table.outcome(&position), Some(plain.solve(&position).0));
    }
    assert_eq!(Dense::within(&game, &family, Bound::Depth(3), &Budget::unlimited()), Err(Stop::Memory.into()));
}

#[test]
fn random_written_rules_agree_with_plain_search() {
    let mut varied = 0;
    for seed in 0..450 {
        let (game, family) = random_written_game(seed);
        let side = [30, 9, 4][family.members().len() - 1];
        assert_agrees(&game, &family, Bound::Depth(side), side + 1);
        assert_agrees(&game, &family, Bound::Size(3), 4);
        assert_agrees(&game, &Family::new([family.largest()]), Bound::Size(5), 6);
        let table = Dense::within(&game, &family, Bound::Depth(side), &Budget::unlimited()).unwrap();
        let positions = family.members().iter().map(|_| 0..=side).multi_cartesian_product();
        varied += usize::from(!positions.filter_map(|position| table.outcome(&position)).all_equal());
    }
    assert!(varied > 200, "only {varied} games have both outcomes");
}

fn typed(domain: &str, terminal: &str, moves: &[[&str; 3]]) -> (Game, Family) {
    let moves = moves.iter().map(|[when, a, b]| (when.to_string(), vec![a.to_string(), b.to_string()])).collect_vec();
    written_game(domain, terminal, &moves, Convention::Misere)
}

#[test]
fn typed_rules_are_swept_just_when_they_are_shifts() {
    for (terminal, rule, is_swept) in [
        ("a = 0 and b = 0", ["k > 0 and a >= k", "a - k", "b"], true),
        ("false", ["k < a", "k", "b"], true),
        ("false", ["k + l >= 1", "a - k", "b - l"], true),
        ("false", ["k > 0 and 5 k = 3 l", "a - k", "b - l"], true),
        ("false", ["k >= 1 and k even", "a - k", "b + k"], true),
        ("a < 2", ["k = 2 or 5 <= k <= 7", "a - k", "b"], true),
        ("a < 3", ["k = 2 or 5 <= k <= 7", "a - k", "b"], false),
        ("false", ["k odd", "a - k", "b"], false),
        ("false", ["k >= 1 and l >= 1", "a - k", "b - l"], false),
        ("false", ["k >= 1 and a >= b", "a - k", "b"], false),
        ("false", ["k >= 1 and k < a", "a - k", "b"], false),
    ] {
        let (game, family) = typed("a >= 0", terminal, &[rule]);
        let moves = VectorMoves::new(&PlainSearch::new(&game, &family).rules, &Budget::unlimited()).unwrap();
        assert_eq!(moves.shifts.is_some(), is_swept, "{rule:?}");
        assert_agrees(&game, &family, Bound::Depth(12), 12);
    }
}

#[test]
fn a_long_row_in_a_narrow_domain_takes_little_work() {
    let (game, family) = typed("b = 0 or b = 1", "false", &[["k odd", "a - k", "b"], ["b = 1", "a", "0"]]);
    let table = Table::build(&game, &family, Bound::Depth(10_000), &Budget::unlimited().with_work(200_000)).unwrap();
    assert_eq!(table.reach(), [10_000, 1]);
    assert_eq!(
        [[9_999, 0], [9_999, 1], [5, 2]].map(|position| table.outcome(&position)),
        [Some(Outcome::P), Some(Outcome::N), None]
    );
}

#[test]
fn endless_play_and_endless_options_are_errors() {
    for (rule, cause) in [(["a != b", "b", "a"], "may not end"), (["a > 0", "a - 1", "k"], "endlessly many")] {
        let (game, family) = typed("true", "false", &[rule]);
        let error = Table::build(&game, &family, Bound::Depth(3), &Budget::unlimited()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
