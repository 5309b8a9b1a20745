//! The search against a plain one, and its use of symmetry.

use itertools::Itertools;
use nimstrata_core::game::{Convention, Graph};

use super::*;
use crate::dense::tests::{plain_options, plain_outcome, random_game};

fn graph_game(vertices: usize, edges: Vec<(usize, usize)>, convention: Convention) -> (Game, Family) {
    let family = Family::new(1..=edges.len() as u32);
    (Game { name: "graph".into(), convention, kind: Kind::Graph(Graph { vertices, edges }) }, family)
}

fn plain_grundy(moves: &[Move], position: &[u64], known: &mut HashMap<Vec<u64>, u64>) -> u64 {
    if !known.contains_key(position) {
        let values =
            plain_options(moves, position).iter().map(|option| plain_grundy(moves, option, known)).collect_vec();
        known.insert(position.to_vec(), (0..).find(|value| !values.contains(value)).unwrap());
    }
    known[position]
}

#[test]
fn options_outcomes_values_and_lines_agree_with_plain_search() {
    let budget = Budget::unlimited();
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (game, family) = match random_game(seed) {
            (game, _) if seed % 6 == 0 => {
                let edges =
                    (0..6).array_combinations().map(|[a, b]| (a, b)).filter(|_| random.bool()).take(8).collect();
                graph_game(6, edges, game.convention)
            }
            small => small,
        };
        let (moves, mut solver) = (game.moves(&family), Solver::new(&game, &family));
        let (mut outcomes, mut values) = Default::default();
        for _ in 0..4 {
            let position = game.variables(&family).iter().map(|_| random.u64(..3)).collect_vec();
            let options = Options::new(&moves, position.clone()).map(Result::unwrap).sorted().collect_vec();
            assert_eq!(options, plain_options(&moves, &position).into_iter().sorted().collect_vec());
            let expected = plain_outcome(&game, &moves, &position, &mut outcomes);
            assert_eq!(solver.outcome(&position, &budget), Ok(expected), "{game:?} {position:?}");
            assert_eq!(solver.grundy(&position, &budget), Ok(plain_grundy(&moves, &position, &mut values)));

            let line = solver.winning_line(&position, &budget).unwrap();
            assert!(plain_options(&moves, line.last().unwrap()).is_empty());
            for (before, after) in line.iter().tuple_windows() {
                assert!(plain_options(&moves, before).contains(after));
                let [before, after] = [before, after].map(|each| plain_outcome(&game, &moves, each, &mut outcomes));
                assert_ne!(before, after);
            }
        }
    }
}

#[test]
fn symmetry_keeps_the_search_of_unit_graphs_small() {
    let two_by_twelve = (0..2).cartesian_product(2..14).collect();
    let complete = (0..7).array_combinations().map(|[a, b]| (a, b)).collect();
    for (vertices, edges, is_p, most) in [(14, two_by_twelve, true, 200), (7, complete, false, 2000)] {
        let (game, family) = graph_game(vertices, edges, Convention::Normal);
        let mut solver = Solver::new(&game, &family);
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
    let mut solver = Solver::new(&vector_game(vec![Move::Subtract(vec![1, -1])]), &family);
    assert_eq!(solver.outcome(&[1, u64::MAX], &budget), Err(Overflow.into()));
    assert_eq!(solver.outcome(&[1 << 40, 0], &budget), Err(Stop::Work.into()));
}
