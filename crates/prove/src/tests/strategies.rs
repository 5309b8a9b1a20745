//! Winning strategies, judged by the checker and by playing them.

use dashu_int::IBig;
use dashu_int::ops::DivEuclid;
use fastrand::Rng;
use itertools::Itertools;
use nimstrata_check::StrategyProof;
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::Linear;
use nimstrata_core::game::{Convention, Rules};

use super::Case;
use super::known::{around, even_cycle};
use super::written::{known_games, options, random_game};
use crate::{Verdict, strategy};

fn checked_strategy(case: &Case) -> StrategyProof {
    let (theorem, budget) = (case.theorem(), Budget::unlimited());
    let strategy = strategy(&theorem, &budget).unwrap();
    assert!(theorem.check_strategy(&strategy, &budget).is_ok(), "{}", case.game.name());
    strategy
}

/// Where the first choice that applies leads, in a game with no token.
fn played(case: &Case, strategy: &StrategyProof, position: &[u64]) -> Vec<u64> {
    let Rules::Vector(rules) = case.game.rules(&case.family) else { panic!("not a vector game") };
    let choice = strategy.choices.iter().find(|choice| choice.when.holds(position)).unwrap();
    let mut point = position.iter().map(|&entry| IBig::from(entry)).collect_vec();
    for quotient in &strategy.quotients {
        point.push(quotient.dividend.value(&point).div_euclid(IBig::from(quotient.divisor)));
    }
    let amounts = choice.amounts.iter().map(|amount| amount.value(&point)).collect_vec();
    let point = [&point[..position.len()], &amounts].concat();
    let entry = |entry| Linear::variable(entry).substitute(&rules.moves[choice.rule].updates).value(&point);
    (0..position.len()).map(|index| entry(index).try_into().unwrap()).collect()
}

#[test]
fn the_strategy_of_a_random_game_wins_from_every_small_position() {
    let (mut random, mut moves) = (Rng::with_seed(12), 0);
    for case in (0..40).filter_map(|_| random_game(&mut random)) {
        let Verdict::Proved(_) = case.attempt() else { continue };
        let (strategy, domain) = (checked_strategy(&case), case.game.domain(&case.family).unwrap());
        for position in (0..30).cartesian_product(0..4).map(|(x, y)| [x, y]).filter(|each| domain.holds(each)) {
            let options = options(&case, &position);
            if !case.formula.holds(&position) && !options.is_empty() {
                let option = played(&case, &strategy, &position);
                assert!(options.contains(&option) && case.formula.holds(&option), "{} {position:?}", case.game.name());
                moves += 1;
            }
        }
    }
    assert!(moves > 1000, "{moves}");
}

#[test]
fn simple_games_have_short_strategies() {
    let size = |case: &Case| {
        let choices = checked_strategy(case).choices;
        (choices.len(), choices.iter().map(|choice| choice.when.atoms().count()).sum::<usize>())
    };
    assert_eq!(size(&Case::new("nim:2", None, "", "x1 = x2")), (2, 1));
    // Chomp on two rows, Delete Nim, and taking up to a million from one heap.
    let games = known_games();
    assert_eq!([0, 1, 3].map(|index| size(&games[index])), [(2, 1), (2, 1), (1, 0)]);
}

#[test]
fn built_in_and_known_games_have_strategies() {
    let built_in = [
        Case::new("nim:2", Some(Convention::Misere), "", "x1 + x2 = 1 or (x1 = x2 and x1 >= 2)"),
        Case::new("slow-nim:3,2", None, "", "x1 + x2 even and x2 + x3 even"),
        Case::new("circular-nim:5,3", None, "", &around(5, "A = 0 and B = E and B = C + D")),
        Case::new("graph:C4", None, "", &even_cycle(4)),
    ];
    for case in built_in.into_iter().chain(known_games()) {
        checked_strategy(&case);
    }
}
