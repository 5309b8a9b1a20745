//! Plants regions, and asks the learner to recover them from a bounded oracle.

use nimstrata_notation::formula::Outlined;

use super::*;

/// Learns `planted` from the points of cost at most `depth`, and compares the two on points several times as deep.
fn recovered(variables: usize, depth: u64, planted: impl Fn(&[i64]) -> bool + Sync) -> Formula {
    let truth = |point: &[u64]| planted(&point.iter().map(|&count| count as i64).collect_vec());
    let label = |point: &[u64]| (point.iter().sum::<u64>() <= depth).then(|| truth(point));
    let oracle = Oracle { label: &label, costs: &vec![1; variables], depth, colours: &vec![0; variables] };
    let formula = Learner::new(&[], 0, &oracle).guess(&oracle, &Budget::unlimited()).unwrap();
    let mut rng = Rng::with_seed(7);
    for _ in 0..5_000 {
        let scale = 1 << rng.u32(1..8);
        let point = (0..variables).map(|_| rng.u64(0..scale)).collect_vec();
        assert_eq!(formula.holds(&point), truth(&point), "at {point:?}");
    }
    formula
}

#[test]
fn periodic_variables_need_no_form() {
    let formula = recovered(4, 40, |x| (x[0] % 3 == 1 && x[1] >= 2) || (x[2] + x[3]) % 2 == 1);
    assert!(formula.atoms().all(|atom| atom.form.coefficient(2) == atom.form.coefficient(3)));
}

#[test]
fn finds_forms_with_other_slopes_than_one() {
    let formula = recovered(4, 50, |x| x[0] - 2 * x[1] + x[2] >= 1 && x[2] <= 3 * x[3] + 2);
    assert_eq!(formula.atom_count(), 2);
}

#[test]
fn each_state_has_its_own_constants() {
    recovered(5, 40, |x| match (x[3], x[4] % 2) {
        (0, 0) => x[0] - x[1] >= 2,
        (1, _) => x[0] - x[1] >= -1 && x[1] <= x[2],
        _ => x[0] == 0,
    });
}

#[test]
fn a_correction_mends_what_random_tests_miss() {
    let odd_one = vec![3, 3, 3, 3, 3, 3];
    let label = |point: &[u64]| (point.iter().sum::<u64>() <= 60).then(|| (point[0] >= 1) != (point == odd_one));
    let oracle = Oracle { label: &label, costs: &[1; 6], depth: 60, colours: &[0; 6] };
    let mut learner = Learner::of_lists(6);
    learner.correct([odd_one.clone()]);
    let formula = learner.guess(&oracle, &Budget::unlimited()).unwrap();
    assert!(!formula.holds(&odd_one) && formula.holds(&[3u64, 3, 3, 4, 3, 3]));
}

#[test]
fn a_region_that_is_not_linear_ends_in_an_error() {
    let label = |x: &[u64]| (x[0] + x[1] <= 400).then(|| x[0] * x[0] < 30 * x[1]);
    let oracle = Oracle { label: &label, costs: &[1; 2], depth: 400, colours: &[0; 2] };
    let guess = Learner::of_lists(2).guess(&oracle, &Budget::unlimited().with_work(50_000_000));
    assert_eq!(guess, Err(LearnError::Inseparable));
}

#[test]
fn a_supposed_label_holds_until_it_is_replaced_or_the_oracle_knows_better() {
    let (far, budget) = (vec![0, 2, 30], Budget::unlimited());
    let [shallow, deep] = [20, 40]
        .map(|depth| move |x: &[u64]| (x.iter().sum::<u64>() <= depth).then(|| x[0] >= 1 && x[1] >= 3 || x[2] == 0));
    let oracle = Oracle { label: &shallow, costs: &[1; 3], depth: 20, colours: &[0; 3] };
    let mut learner = Learner::of_lists(3);
    assert!(!learner.guess(&oracle, &budget).unwrap().holds(&far));
    assert!(learner.suppose(vec![(far.clone(), true)]));
    assert!(!learner.suppose(vec![(far.clone(), true)]));
    assert!(learner.guess(&oracle, &budget).unwrap().holds(&far));
    assert!(learner.suppose(vec![(far.clone(), false)]));
    assert!(!learner.guess(&oracle, &budget).unwrap().holds(&far));
    learner.suppose(vec![(far.clone(), true)]);
    assert!(learner.guess(&oracle, &budget).unwrap().holds(&far));
    learner.deepen();
    assert!(!learner.guess(&Oracle { label: &deep, depth: 40, ..oracle }, &budget).unwrap().holds(&far));
}
