//! Regions with no forms, whose certificates go to the checker with no search.

use fastrand::Rng;
use itertools::Itertools;
use nimstrata_check::axes::Axes;
use nimstrata_check::diagram::Diagram;
use nimstrata_check::obligation::{Condition, Obligation};
use nimstrata_check::sets::FULL;
use nimstrata_check::{Poller, Proof, Rejection, check, obligations};
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::{Builder, Form, Formula, Test};
use nimstrata_core::game::Convention;

use super::Case;
use super::random::node;
use crate::Prover;

/// A random formula whose sums are all counts.
fn counting_formula(random: &mut Rng, variables: usize) -> Formula {
    let mut builder = Builder::default();
    let root = node(random, &mut builder, variables, 3);
    builder.finish(root).map_atoms(|builder, atom| {
        let form = Form::sum_of(atom.form.terms().iter().map(|term| term.0));
        builder.atom(form, if let Test::AtMost(most) = atom.test { Test::AtMost(most.abs()) } else { atom.test })
    })
}

fn holds_at(condition: &Condition, region: &Formula, point: &[i128]) -> bool {
    let exact = point.iter().map(|&entry| entry.into()).collect_vec();
    match condition {
        Condition::All(parts) => parts.iter().all(|part| holds_at(part, region, point)),
        Condition::Any(parts) => parts.iter().any(|part| holds_at(part, region, point)),
        Condition::NonNegative(sum) => sum.value(&exact) >= 0.into(),
        Condition::Region(image, inside) => {
            let entry = |at: usize| image.get(&at).map_or(point[at], |value| value.value(&exact).try_into().unwrap());
            region.holds(&(0..point.len()).map(entry).collect_vec()) == *inside
        }
        Condition::Holds(..) => panic!("a heap game has no guards"),
    }
}

#[test]
fn the_diagram_of_an_obligation_holds_exactly_its_points() {
    let (budget, mut random, mut counts) = (&Budget::unlimited(), Rng::with_seed(7), [0; 2]);
    for _ in 0..150 {
        let convention = Some([Convention::Normal, Convention::Misere][random.usize(..2)]);
        let code = format!("0.{}{}{}", random.u8(..8), random.u8(..8), random.u8(..8));
        let (case, formula) = (Case::new(&code, convention, "1..6", "true"), counting_formula(&mut random, 6));
        let certificate = Prover::new(&case.game, &case.family).presume(&formula, budget).unwrap();
        for (obligation, proof) in
            obligations(&case.game, &certificate, budget).unwrap().iter().zip(&certificate.proofs)
        {
            let (Proof::Diagram { axes, .. }, Obligation { region, condition, naturals, .. }) = (proof, obligation)
            else {
                panic!("it is no diagram");
            };
            let axes = Axes::new(obligation, axes, &mut Poller::new(budget)).unwrap();
            let mut diagram = Diagram::new(&axes, region, Poller::new(budget)).unwrap();
            let all = diagram.satisfying(FULL, condition).unwrap();
            for _ in 0..40 {
                let point = (0..*naturals).map(|_| random.i128(-4..9).max(0)).collect_vec();
                let mut set = all;
                while set > FULL {
                    let level = &axes.levels[diagram.sets.level(set)];
                    set = diagram.sets.children(set)[level.cell_of(point[level.form.as_variable().unwrap()])];
                }
                assert_eq!(set == FULL, holds_at(condition, region, &point), "{code} at {point:?}");
                counts[set as usize] += 1;
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 1000), "{counts:?}");
}

#[test]
fn a_presumed_certificate_passes_only_if_its_region_is_right() {
    let verdict = |formula| {
        let (case, budget) = (Case::new("0.7", Some(Convention::Misere), "1..4", formula), &Budget::unlimited());
        let presumed = Prover::new(&case.game, &case.family).presume(&case.formula, budget);
        presumed.map(|certificate| check(&case.game, &certificate, budget).map(drop))
    };
    assert_eq!(verdict("n1 + n3 odd"), Some(Ok(())));
    assert_eq!(verdict("n1 + n3 odd and n2 != 700"), Some(Err(Rejection::OpenCase)));
    assert_eq!(verdict("n1 + n3 odd or n2 > n4"), None);
}

#[test]
fn the_checker_spends_work_only_when_it_is_asked_to() {
    let text = (1..=9).map(|heap| format!("n{heap} mod 3 = {} or n{heap} = {heap}", heap % 3)).join(") and (");
    let (case, budget) = (Case::new("0.77", None, "1..9", &format!("({text})")), Budget::unlimited().with_work(1));
    let certificate = Prover::new(&case.game, &case.family).presume(&case.formula, &Budget::unlimited()).unwrap();
    let verdicts = [budget.clone(), budget.paying_for_checks()].map(|it| check(&case.game, &certificate, &it).err());
    assert_eq!(verdicts, [Some(Rejection::OpenCase), Some(Rejection::Stopped(Stop::Work))]);
}
