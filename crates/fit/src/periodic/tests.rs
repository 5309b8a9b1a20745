//! Planted periodic regions are recovered from a box, and regions that no formula describes are not.

use itertools::Itertools;
use nimstrata_notation::formula::{Outlined, ParseFormula, ShowFormula};

use super::*;

fn labelled(sides: &[i64], label: impl Fn(&[i64]) -> Option<bool>) -> Points {
    let mut points = Points::new(sides.len());
    for point in sides.iter().map(|&side| 0..side).multi_cartesian_product() {
        label(&point).inspect(|&is_p| points.push(&point, is_p));
    }
    points
}

fn fitted(points: &Points) -> Option<Formula> {
    fit_periodic(
        points,
        &Points::default(),
        &Options { natural: true, max_atoms: 600, ..Options::default() },
        &Budget::unlimited(),
    )
    .unwrap()
}

/// Fits `text` on the points of a box where `domain` holds. The fit must be as short, and right in a box `far`.
fn assert_recovered(text: &str, domain: &str, sides: &[i64], far: &[i64]) {
    let names = ["x", "y", "z"].map(String::from);
    let [planted, domain] = [text, domain].map(|text| Formula::parse(text, &names[..sides.len()]).unwrap());
    let points = |sides| labelled(sides, |point| domain.holds(point).then(|| planted.holds(point)));
    let found = fitted(&points(sides)).unwrap_or_else(|| panic!("nothing was found for {text}"));
    let shown = found.show(&names);
    assert!(points(far).misses(&found).is_empty(), "{text}: {shown}");
    assert!(found.atom_count() <= planted.atom_count(), "{text}: {shown}");
}

#[test]
fn long_periods_and_preperiods_are_found() {
    assert_recovered("x = 0 mod 311", "true", &[2_000], &[9_000]);
    assert_recovered("x = 17 or x >= 400 and (x = 3 mod 97 or x = 50 mod 97)", "true", &[2_000], &[9_000]);
    assert_recovered("x != 5 mod 23", "true", &[200], &[900]);
}

#[test]
fn a_variable_with_few_values_makes_cases() {
    assert_recovered(
        "y = 0 and x = 2 mod 13 or y = 2 and x = 0 mod 7 or y = 3 and x = 9",
        "true",
        &[300, 5],
        &[2_000, 5],
    );
    assert_recovered("x + y = 0 mod 11", "true", &[200, 6], &[900, 6]);
}

#[test]
fn congruences_of_forms_rays_and_wedges_are_found() {
    for text in [
        "x = y mod 17",
        "x = y mod 19 and x != 0 mod 19",
        "y = 5 x + 2 and x = 1 mod 3",
        "2 y >= x and y <= 3 x",
        "x <= y and x = 0 mod 5 or y <= x and y = 0 mod 5",
        "x = y and x >= 9 or x = 3 and y = 7",
    ] {
        assert_recovered(text, "true", &[100, 100], &[330, 330]);
    }
    assert_recovered("x + y + z = 0 mod 7", "true", &[32; 3], &[50; 3]);
}

#[test]
fn what_is_outside_the_data_is_left_unsaid() {
    assert_recovered("x = y + 1", "x >= y", &[60, 60], &[200, 200]);
    assert_recovered("x + y even", "x != y", &[60, 60], &[200, 200]);
}

#[test]
fn a_region_that_does_not_repeat_has_no_description() {
    assert_eq!(fitted(&labelled(&[3_000], |x| Some(x[0].isqrt().pow(2) == x[0]))), None);
    assert_eq!(fitted(&labelled(&[200, 200], |x| Some(x[0] * x[0] / 200 == x[1]))), None);
}

#[test]
fn whatever_is_found_in_noise_is_right_on_it() {
    let random = std::cell::RefCell::new(fastrand::Rng::with_seed(0));
    for inner in 1..12 {
        let noise = |x: &[i64]| Some(if x[0].max(x[1]) < inner { random.borrow_mut().bool() } else { x[0] % 3 == 0 });
        let points = labelled(&[30, 30], noise);
        assert_eq!(points.misses(&fitted(&points).unwrap()), [0; 0]);
    }
}

#[test]
fn held_out_points_turn_a_wrong_description_down() {
    let points = labelled(&[200], |x| Some(x[0] % 7 == 0));
    for (far, is_found) in [(700, true), (701, false)] {
        let mut held_out = Points::new(1);
        held_out.push(&[far], true);
        let found = fit_periodic(&points, &held_out, &Options::default(), &Budget::unlimited()).unwrap();
        assert_eq!(found.is_some(), is_found);
    }
}

#[test]
fn the_general_fitter_uses_periods() {
    let points = labelled(&[900], |x| Some(x[0] % 53 == 2));
    let found = crate::fit(&points, &Options::default(), &Budget::unlimited()).unwrap();
    assert_eq!(found.formula.show(&["x".to_owned()]), "x = 2 mod 53");
}
