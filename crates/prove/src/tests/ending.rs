//! Why play ends, or why it may not.

use dashu_int::IBig;
use fastrand::Rng;
use itertools::Itertools;
use nimstrata_check::Poller;
use nimstrata_check::descent::failure_to_descend;
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::Linear;
use nimstrata_core::game::{Convention, Rules};

use super::written::written;
use crate::query::{Answer, Query};
use crate::{Cycle, clauses, falling_weights, ranking};

fn weights(vectors: &[Vec<i64>]) -> Result<Vec<u64>, Cycle> {
    let losses = vectors.iter().map(|vector| Linear::from_terms((0..).zip(vector.clone()))).collect_vec();
    falling_weights(&losses, vectors[0].len(), &Budget::unlimited()).unwrap()
}

#[test]
fn random_vector_games_get_weights_or_a_cycle() {
    let (mut random, mut ending) = (Rng::with_seed(5), 0);
    for _ in 0..400 {
        let vectors = (0..random.usize(1..6)).map(|_| (0..4).map(|_| random.i64(-4..=4)).collect_vec()).collect_vec();
        match weights(&vectors) {
            Ok(weights) => {
                let taken = |vector: &Vec<i64>| vector.iter().zip(&weights).map(|(&a, &b)| a * b as i64).sum::<i64>();
                assert!(vectors.iter().all(|vector| taken(vector) > 0) && !weights.contains(&0));
                ending += 1;
            }
            Err(cycle) => {
                let taken = |heap: usize| cycle.iter().map(|(at, times)| vectors[*at][heap] * times).sum::<IBig>();
                assert!(!cycle.is_empty() && cycle.iter().all(|(_, times)| *times > IBig::ZERO));
                assert!((0..4).all(|heap| taken(heap) <= IBig::ZERO), "{vectors:?}");
            }
        }
    }
    assert!((100..300).contains(&ending));
    assert_eq!(weights(&[vec![1, -1000, 0], vec![0, 1, -1000]]), Ok(vec![1_001_001, 1001, 1]));
}

fn is_ranked(variables: &str, domain: &str, moves: &[&str]) -> bool {
    let case = written(variables, domain, moves, Convention::Normal, "true");
    let Rules::Vector(rules) = case.game.rules(&case.family) else { panic!("not a vector game") };
    let budget = Budget::unlimited();
    let Some(measures) = ranking(&rules, &budget).unwrap() else { return false };
    let query = Query { obligation: &failure_to_descend(&rules, &measures).unwrap(), sizes: &vec![1; rules.variables] };
    assert!(matches!(clauses::answer(query, &mut Poller::searching(&budget)), Ok(Answer::Empty(_))), "{moves:?}");
    true
}

#[test]
fn rules_that_end_get_a_ranking() {
    let even_out = ["ab", "ba", "ac", "ca", "bc", "cb"].map(|pair| {
        let (from, to) = pair.split_at(1);
        format!("k | k >= 1 and {to} + k < {from} | {from} = {from} - k, {to} = {to} + k")
    });
    assert!(is_ranked("abc", "true", &even_out.each_ref().map(String::as_str)));
    assert!(is_ranked("ab", "true", &["k | a >= 1 | a = a - 1, b = k", " | true | b = b - 1"]));
    assert!(is_ranked("ab", "true", &["k | k >= 1 | a = a - k, b = b + 9 k", "k | k >= 1 | b = b - k"]));
    assert!(is_ranked("ap", "p <= 1", &["k | k >= 1 | a = a - k", " | a >= 1 | p = p + 1"]));
    assert!(is_ranked("ab", "true", &["k | k >= 1 and a + k <= b | a = a + k"]));
    assert!(is_ranked("a", "a <= 100", &["k | 1 <= k <= 10 | a = a + k"]));
    assert!(is_ranked(
        "abt",
        "t <= 1",
        &[" | a > b + 1 | a = a - 1, b = b + 1, t = 1 - t", " | b > a + 1 | b = b - 1, a = a + 1, t = 1 - t"]
    ));
    assert!(is_ranked("a", "true", &[" | false | a = a"]));
}

#[test]
fn rules_that_need_not_end_get_none() {
    assert!(!is_ranked("a", "true", &[" | true | a = a + 1"]));
    assert!(!is_ranked("a", "true", &["k | k <= 2 | a = a - k"]));
    assert!(!is_ranked("ab", "true", &[" | a > b | a = a - 1, b = b + 1", " | b > a | b = b - 1, a = a + 1"]));
    assert!(!is_ranked("a", "true", &[" | true | a = a - 1", " | a = 1000000 | a = a + 5"]));
}
