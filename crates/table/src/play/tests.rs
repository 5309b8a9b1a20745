//! The search against a plain one, and its use of symmetry.

use nimstrata_core::budget::Stop;
use nimstrata_core::game::{Family, Game, Graph, Kind, Move};

use super::*;
use crate::reference::{PlainSearch, random_game, random_written_game};

fn graph_game(vertices: usize, edges: Vec<(usize, usize)>, convention: Convention) -> (Game, Family) {
    let family = Family::new(1..=edges.len() as u32);
    (Game { name: "graph".into(), convention, kind: Kind::Graph(Graph { vertices, edges }) }, family)
}

fn search_of(game: &Game, family: &Family) -> VectorSearch {
    VectorSearch::new(&PlainSearch::new(game, family).rules, game.convention, &Budget::unlimited()).unwrap()
}

#[test]
fn options_outcomes_values_and_lines_agree_with_plain_search() {
    let budget = Budget::unlimited();
    for seed in 0..600 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (game, family) = match random_game(seed) {
            _ if seed >= 300 => random_written_game(seed),
            (game, _) if seed % 6 == 0 => {
                let edges =
                    (0..6).array_combinations().map(|[a, b]| (a, b)).filter(|_| random.bool()).take(8).collect();
                graph_game(6, edges, game.convention)
            }
            small => small,
        };
        let (mut plain, mut solver) = (PlainSearch::new(&game, &family), search_of(&game, &family));
        for _ in 0..4 {
            let position = game.variables(&family).iter().map(|_| random.u64(..3 + seed / 300)).collect_vec();
            if !plain.is_position(&position) {
                continue;
            }
            let options = crate::options(&game, &family, &position, usize::MAX, &budget).unwrap();
            assert_eq!(
                options.into_iter().sorted().dedup().collect_vec(),
                plain.options(&position),
                "{game:?} {position:?}"
            );
            let found = (solver.outcome(&position, &budget).unwrap(), solver.grundy(&position, &budget).unwrap());
            assert_eq!(found, plain.solve(&position), "{game:?} {position:?}");

            let line = solver.winning_line(&position, &budget).unwrap();
            assert!(plain.options(line.last().unwrap()).is_empty());
            for (before, after) in line.iter().tuple_windows() {
                assert!(plain.options(before).contains(after));
                assert_ne!(plain.solve(before).0, plain.solve(after).0);
            }
        }
    }
}

#[test]
fn huge_nim_heaps_are_not_searched() {
    let kind = Kind::Vector { heaps: 3, moves: vec![Move::AnyFrom(vec![0]), Move::Multiple(vec![0, 2, 3])] };
    let mut solver = search_of(&Game::new("nim".into(), kind, None), &Family::new(1..=3));
    assert_eq!(solver.grundy(&[1 << 40, 1 << 50, 3 << 41], &Budget::unlimited().with_work(1000)), Ok(3 << 40));
}

#[test]
fn symmetry_keeps_the_search_of_unit_graphs_small() {
    let two_by_twelve = (0..2).cartesian_product(2..14).collect();
    let complete = (0..7).array_combinations().map(|[a, b]| (a, b)).collect();
    for (vertices, edges, is_p, most) in [(14, two_by_twelve, true, 200), (7, complete, false, 2000)] {
        let (game, family) = graph_game(vertices, edges, Convention::Normal);
        let mut solver = search_of(&game, &family);
        let position = [vec![0], vec![1; family.members().len()]].concat();
        assert_eq!(solver.grundy(&position, &Budget::unlimited()).unwrap() == 0, is_p);
        assert!(solver.values.len() < most, "{} positions", solver.values.len());
    }
}

#[test]
fn a_search_stops_at_its_budget_and_at_an_overflow() {
    let vector_game =
        |moves| Game { name: "v".into(), convention: Convention::Normal, kind: Kind::Vector { heaps: 2, moves } };
    let (family, budget) = (Family::new(1..=2), Budget::unlimited().with_work(10_000));
    let mut solver = search_of(&vector_game(vec![Move::Subtract(vec![1, -1])]), &family);
    assert!(solver.outcome(&[1, u64::MAX], &budget).unwrap_err().to_string().contains("a number above"));
    assert_eq!(solver.outcome(&[1 << 40, 0], &budget), Err(Stop::Work.into()));
}
