//! Grundy sequences against the definition, and their periods against the literature and against further values.

use super::*;

fn octal(digits: &[u8], tail: &[u8]) -> HeapRules {
    HeapRules::Octal { digits: digits.to_vec(), tail: tail.to_vec() }
}

fn by_definition(rules: &HeapRules, last: u32) -> Vec<u32> {
    let mut values = vec![0];
    for heap in 1..=last {
        let sum = |left: &Vec<u32>| left.iter().fold(0, |sum, &part| sum ^ values[part as usize]);
        let reached: std::collections::BTreeSet<u32> = rules.options(heap).iter().map(sum).collect();
        values.push((0..).find(|value| !reached.contains(value)).unwrap());
    }
    values
}

#[test]
fn published_periods_are_proved() {
    let known = [(octal(&[0, 7, 7], &[]), 71, 12), (octal(&[0, 1, 3, 7], &[]), 52, 34), (octal(&[0, 7], &[1]), 1, 2)];
    for (rules, start, period) in known {
        assert_eq!(GrundySequence::new(&rules).prove_period(&Budget::unlimited()), Ok(Periodic { start, period }));
    }
}

#[test]
fn nim_has_no_period() {
    let mut nim = GrundySequence::new(&octal(&[0], &[3]));
    assert_eq!(nim.prove_period(&Budget::unlimited().with_work(20_000)), Err(Stop::Work));
    assert_eq!(nim.known(1000), Some(1000));
}

#[test]
fn random_codes_agree_with_the_definition_far_past_the_proof_of_their_period() {
    let mut proved_early = 0;
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let digits: Vec<u8> = [4 * random.u8(..2)].into_iter().chain((0..seed % 4).map(|_| random.u8(..8))).collect();
        let tail: Vec<u8> = (0..seed % 5 % 4).map(|_| random.u8(..8) & random.u8(..8)).collect();
        let rules = octal(&digits, &tail);
        let mut sequence = GrundySequence::new(&rules);
        for (heap, value) in (0..).zip(by_definition(&rules, 120)) {
            assert_eq!(sequence.value(heap, &Budget::unlimited()), Ok(value), "{rules:?} at {heap}");
        }
        proved_early += usize::from(!tail.is_empty() && sequence.values().len() < 60);
    }
    assert!(proved_early > 10, "only {proved_early} periods of repeating codes were put to the test");
}

#[test]
fn listed_rules_have_values_and_no_period() {
    let rules = HeapRules::Listed([(1, vec![vec![]]), (40, vec![vec![1], vec![1, 1, 2]])].into());
    let mut sequence = GrundySequence::new(&rules);
    assert_eq!(sequence.value(40, &Budget::unlimited()), Ok(2));
    assert_eq!(sequence.period(), None);
}
