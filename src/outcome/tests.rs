//! Every source of answers against plain search, and the moves that stand for those of huge heaps and amounts.

use itertools::Itertools;
use nimstrata_check::check;
use nimstrata_core::game::{Family, Periodic};
use nimstrata_notation::game::PositionText;
use nimstrata_prove::{Prover, Verdict};

use super::*;
use crate::import::load_game;

const MOVES: Wanted = Wanted { moves: true, grundy: false };

fn ask(oracle: &mut Oracle, text: &str) -> Answer {
    oracle.answer(&Position::parse(oracle.game, text, 0).unwrap(), MOVES).unwrap()
}

fn shown(game: &Game, answer: &Answer) -> Vec<String> {
    answer.moves.iter().flat_map(|moves| &moves.plays).map(|play| play.to.show(game)).sorted().collect()
}

fn with_theorem(game: &Game, family: &Family, prover: Prover, region: &str) -> Catalogue {
    let budget = Budget::unlimited();
    let Verdict::Proved(certificate) = prover.attempt(&game.parse_formula(family, region).unwrap(), &budget) else {
        panic!("{region} is not proved");
    };
    let mut catalogue = Catalogue::empty();
    catalogue.add(&check(game, &certificate, &budget).unwrap(), "a test".to_owned());
    catalogue
}

#[test]
fn shared_tables_and_nim_sums_give_the_moves_that_search_does() {
    let budget = Budget::unlimited();
    for (seed, code) in (0..).zip(["0.7[1]", "0.77", "0.07", "0.137", "4.3", "0.1[64]"]) {
        for convention in [Convention::Misere, Convention::Normal] {
            let game = load_game(code, Some(convention)).unwrap().game;
            let mut random = fastrand::Rng::with_seed(seed);
            let texts = (0..12).map(|_| (0..3).map(|_| random.u32(..7)).join(" ")).collect_vec();
            let positions = texts.iter().map(|text| Position::parse(&game, text, 0).unwrap()).collect_vec();
            let mut oracle = Oracle::new(&game, Catalogue::empty(), &budget);
            oracle.expect(&positions);
            for position in &positions {
                let answer = oracle.answer(position, MOVES).unwrap();
                let searched = oracle.consult(Source::Search, position, MOVES, &budget).unwrap();
                assert_ne!(answer.source, Source::Search);
                assert_eq!((answer.outcome, answer.moves), (searched.outcome, searched.moves), "{code} {position:?}");
            }
        }
    }
}

#[test]
fn a_huge_heap_has_a_legal_winning_move_exactly_when_it_is_n() {
    let budget = Budget::unlimited();
    for code in ["0.7[1]", "0.77", "0.137", "0.[1]", "0.3[01]", "0.4[1]", "0.7[001]"] {
        let game = load_game(code, Some(Convention::Normal)).unwrap().game;
        let mut oracle = Oracle::new(&game, Catalogue::empty(), &budget);
        let Searcher::Heaps { rules, values, .. } = &mut oracle.searcher else { panic!("{code} is a heap game") };
        let rules = *rules;
        values.prove_period(&budget.with_work(100_000)).unwrap_or_else(|_| panic!("{code} has no period"));
        for (heap, beside) in (500..520).cartesian_product([0, 1, 2, 5]) {
            let answer = ask(&mut oracle, &format!("{heap} {beside}"));
            let plays = answer.moves.unwrap().plays;
            assert_eq!(plays.is_empty(), answer.outcome.is_p(), "{code}: {heap} beside {beside}");
            let legal = rules.options(heap).into_iter().map(|left| format!("{} {beside}", left.iter().join(" ")));
            let legal = legal.map(|text| Position::parse(&game, &text, 0).unwrap()).collect_vec();
            let in_big_heap =
                |play: &&Play| play.change.as_ref().is_some_and(|change| change.starts_with(&heap.to_string()));
            assert!(plays.iter().filter(in_big_heap).all(|play| legal.contains(&play.to)), "{code}: {plays:?}");
        }
    }
}

#[test]
fn a_periodic_theorem_answers_any_heap() {
    // Taking one bean at a time, misère, only the parity of the total counts.
    let (game, budget) = (load_game("0.3", None).unwrap().game, Budget::unlimited());
    let prover = Prover::periodic(&game, Periodic { start: 1, period: 2 });
    let mut oracle = Oracle::new(&game, with_theorem(&game, &Family::new(1..=2), prover, "n1 odd"), &budget);
    let answer = ask(&mut oracle, "10000000000000000000^10000000000000000000");
    assert_eq!((answer.outcome, answer.source.to_string()), (Outcome::N, "the theorem in a test".to_owned()));
    assert_eq!(shown(&game, &answer), ["9999999999999999999.10000000000000000000^9999999999999999999"]);
}

#[test]
fn a_theorem_solves_for_the_amount_to_take() {
    let budget = Budget::unlimited();
    let cases = [
        ("circular-nim:4,2", "x1 = x3 and x2 = x4", "9000000000,7,5000000000,3", "5000000000,3,5000000000,3"),
        ("graph:P2", "w1 = 0", "9000000000", "0 at 1"),
    ];
    for (spec, region, position, option) in cases {
        let game = load_game(spec, None).unwrap().game;
        let family = whole_family(&game);
        let catalogue = with_theorem(&game, &family, Prover::new(&game, &family), region);
        assert_eq!(shown(&game, &ask(&mut Oracle::new(&game, catalogue, &budget), position)), [option]);
    }
}
