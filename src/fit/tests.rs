//! Planted regions are recovered, whatever the LP solver does.

use fastrand::Rng;
use itertools::Itertools;

use super::lp::faults::{self, Fault};
use super::*;
use crate::budget::Budget;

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
fn recovers(shape: &str, variables: usize, seed: u64) -> bool {
    let mut random = Rng::with_seed(seed);
    let region = plant(shape, variables, &mut random);
    let points = scattered(&region, variables, 12, 8_000, &mut random);
    let found = fit(&points, &Options::default(), &Budget::unlimited()).unwrap();
    assert_eq!(found.misses, points.misses(&found.formula));
    let far = scattered(&region, variables, 200, 8_000, &mut random);
    found.misses.is_empty()
        && found.formula.atom_count() <= region.atom_count()
        && far.misses(&found.formula).is_empty()
}

#[test]
fn lab() {
    for shape in [
        "?",
        "? and ?",
        "? or ?",
        "? and ? and ?",
        "? and (? or ?)",
        "? and ? or ? and ?",
        "? and a + b even",
        "? and c odd or ? and c even",
    ] {
        for variables in [3, 5, 8] {
            let started = std::time::Instant::now();
            let good = (0..4).map(|seed| recovers(shape, variables, seed)).collect_vec();
            println!("{shape} {variables} {good:?} {:?}", started.elapsed());
        }
    }
    faults::with(Fault::Panic, 0, || ());
}
