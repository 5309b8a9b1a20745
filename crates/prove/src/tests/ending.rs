//! Why play ends, or why it may not.

use dashu_int::IBig;
use fastrand::Rng;
use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::Linear;

use crate::{Cycle, falling_weights};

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
