//! Planted regions are recovered, whatever the LP solver does.

use fastrand::Rng;
use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_notation::formula::{Outlined, ParseFormula, ShowFormula};

use self::faults::Fault;
use super::lp::separate;
use super::*;

fn names(variables: usize) -> Vec<String> {
    ('a'..).take(variables).map(String::from).collect()
}

fn labelled(region: &Formula, variables: usize, points: impl Iterator<Item = Vec<i64>>) -> Points {
    let mut labelled = Points::new(variables);
    points.for_each(|point| labelled.push(&point, region.holds(&point)));
    labelled
}

fn scattered(region: &Formula, variables: usize, side: i64, count: usize, random: &mut Rng) -> Points {
    let point = |_| (0..variables).map(|_| random.i64(-side..=side)).collect();
    labelled(region, variables, (0..count).map(point))
}

/// A region of the given shape, in which each `?` stands for a random half-space with coefficients up to ±7.
fn plant(shape: &str, variables: usize, random: &mut Rng) -> Formula {
    let mut half_space = || {
        let terms = names(variables)
            .into_iter()
            .map(|name| format!("{} {} {name}", if random.bool() { '+' } else { '-' }, random.u8(1..=7)));
        format!("0 {} >= {}", terms.collect_vec().join(" "), random.i64(-9..=9))
    };
    let text: String = shape.chars().map(|symbol| if symbol == '?' { half_space() } else { symbol.into() }).collect();
    Formula::parse(&text, &names(variables)).unwrap()
}

/// Whether the fit of a planted region is no longer than it, and right far outside its data.
fn recovers(shape: &str, variables: usize, seed: u64, options: &Options) -> bool {
    let mut random = Rng::with_seed(seed);
    let region = plant(shape, variables, &mut random);
    let points = scattered(&region, variables, 12, 8_000, &mut random);
    let found = fit(&points, options, &Budget::unlimited()).unwrap();
    assert_eq!(found.misses, points.misses(&found.formula));
    let far = scattered(&region, variables, 200, 8_000, &mut random);
    found.misses.is_empty()
        && found.formula.atom_count() <= region.atom_count()
        && far.misses(&found.formula).is_empty()
}

fn grid(text: &str, variables: usize, side: i64) -> (Formula, Points) {
    let region = Formula::parse(text, &names(variables)).unwrap();
    let points = labelled(&region, variables, (0..variables).map(|_| 0..=side).multi_cartesian_product());
    (region, points)
}

const SLANTED: [(&str, usize); 5] =
    [("?", 8), ("? and ?", 8), ("? or ?", 5), ("? and (? or ?)", 4), ("? and a + b even", 6)];

#[test]
fn planted_slopes_are_recovered() {
    for (seed, (shape, variables)) in (0..).zip(SLANTED) {
        assert!(recovers(shape, variables, seed, &Options::default()), "{shape} in {variables} variables");
    }
}

#[test]
fn planted_slopes_are_not_recovered_without_the_lp() {
    let options = Options { work: 10_000_000, ..Options::default() };
    assert!(recovers("?", 8, 0, &options));
    let (recovered, struck) = faults::with(Fault::NoAnswer, u64::MAX, || recovers("?", 8, 0, &options));
    assert!(!recovered && struck > 0);
}

#[test]
fn a_bad_solution_costs_one_candidate() {
    for fault in [Fault::Panic, Fault::WrongAnswer, Fault::NotANumber] {
        assert_eq!(faults::with(fault, 2, || recovers("?", 5, 1, &Options::default())), (true, 2), "{fault:?}");
    }
}

#[test]
fn a_separator_is_checked_exactly() {
    let (above, below): ([&[i64]; 2], [&[i64]; 2]) = ([&[2, 1], &[5, 3]], [&[1, 1], &[3, 2]]);
    let form = separate(&above, &below).unwrap();
    assert!(above.iter().cartesian_product(below).all(|(high, low)| form.value(high) > form.value(low)));
    assert_eq!(separate(&[&[0, 0], &[2, 2]], &[&[1, 1]]), None);
    assert_eq!(faults::with(Fault::WrongAnswer, u64::MAX, || separate(&above, &below)).0, None);
}

#[test]
fn equations_boundary_cases_and_congruences_are_recovered() {
    for text in [
        "3 a - 5 b + 2 d = 1",
        "a = c and b = d",
        "a + b >= c + 2 and (a + d > b + c or a + d = b + c and a = 0)",
        "a + 2 b + d = 1 mod 3 and c <= 4",
        "a + b + c even or a >= d + 3",
    ] {
        let (region, points) = grid(text, 4, 9);
        let found = fit(&points, &Options::default(), &Budget::unlimited()).unwrap();
        let shown = found.formula.show(&names(4));
        assert!(found.formula.atom_count() <= region.atom_count(), "{text}: {shown}");
        assert_eq!(grid(text, 4, 15).1.misses(&found.formula), [0; 0], "{text}: {shown}");
    }
}

#[test]
fn a_hint_is_used() {
    let (_, points) = grid("31 a >= 47 b + 5", 2, 99);
    let options = Options { hints: vec![Form::from_coefficients([-31, 47])], ..Options::default() };
    let found = fit(&points, &options, &Budget::unlimited()).unwrap();
    assert_eq!((found.formula.atom_count(), found.misses.len()), (1, 0));
}

#[test]
fn noise_ends_in_a_best_attempt_with_its_misses() {
    let mut random = Rng::with_seed(0);
    let mut points = Points::new(3);
    (0..3).map(|_| 0..14).multi_cartesian_product().for_each(|point| points.push(&point, random.bool()));
    let found = fit(&points, &Options { work: 2_000_000, ..Options::default() }, &Budget::unlimited()).unwrap();
    assert!(!found.misses.is_empty());
    assert_eq!(found.misses, points.misses(&found.formula));
}

#[test]
fn extreme_entries_do_not_overflow() {
    let region = Formula::parse("a >= 1 and b <= 0", &names(2)).unwrap();
    let entries = [i64::MIN, i64::MIN + 1, -3, 0, 1, 2, i64::MAX - 1, i64::MAX];
    let points = labelled(&region, 2, (0..2).map(|_| entries).multi_cartesian_product());
    assert_eq!(fit(&points, &Options::default(), &Budget::unlimited()).unwrap().misses, [0; 0]);
}

/// Makes the solver misbehave on the current thread.
pub mod faults {
    use std::cell::Cell;

    #[derive(Clone, Copy, Debug)]
    pub enum Fault {
        NoAnswer,
        Panic,
        WrongAnswer,
        NotANumber,
    }

    thread_local!(static PLAN: Cell<(Fault, u64)> = const { Cell::new((Fault::NoAnswer, 0)) });

    /// Runs `test` with `fault` in its first `count` solutions, and also returns how many were struck.
    pub fn with<T>(fault: Fault, count: u64, test: impl FnOnce() -> T) -> (T, u64) {
        PLAN.set((fault, count));
        let result = test();
        (result, count - PLAN.replace((fault, 0)).1)
    }

    pub fn inject(weights: Vec<f64>) -> Option<Vec<f64>> {
        let (fault, left) = PLAN.get();
        if left == 0 {
            return Some(weights);
        }
        PLAN.set((fault, left - 1));
        match fault {
            Fault::NoAnswer => None,
            Fault::Panic => panic!("singular matrix"),
            Fault::WrongAnswer => Some(weights.iter().map(|weight| 1.0 - weight).collect()),
            Fault::NotANumber => Some(vec![f64::NAN; weights.len()]),
        }
    }
}
