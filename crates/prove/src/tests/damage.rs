//! Seeded damage to true regions and to valid certificates never gives a false theorem.

use fastrand::Rng;
use itertools::Itertools;
use nimstrata_check::{Certificate, check};
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::{Form, Formula, Test};

use super::Case;
use super::known::{BEANS, BEANS_TO_12, around, beans, even_cycle};
use crate::Verdict;

fn true_cases() -> Vec<Case> {
    vec![
        beans(BEANS),
        Case::new("beans", None, "1..12", BEANS_TO_12),
        Case::new("circular-nim:5,3", None, "", &around(5, "A = 0 and B = E and B = C + D")),
        Case::new("slow-nim:3,2", None, "", "x1 + x2 even and x2 + x3 even"),
        Case::new("graph:C4", None, "", &even_cycle(4)),
    ]
}

/// Changes the constant, the relation or a coefficient of one atom, or negates it.
pub fn damaged(formula: &Formula, variables: usize, random: &mut Rng) -> Formula {
    let victim = formula.atoms().nth(random.usize(..formula.atoms().count())).unwrap();
    let (by, variable, way) = ([-1, 1][random.usize(..2)], random.usize(..variables), random.u8(..4));
    formula.map_atoms(|builder, atom| {
        let nudged = |index| atom.form.coefficient(index) + if index == variable { by } else { 0 };
        let test = match (way, atom.test) {
            _ if atom != victim => atom.test,
            (0, Test::AtLeast(bound)) => Test::AtLeast(bound + i128::from(by)),
            (0, Test::AtMost(bound)) => Test::AtMost(bound + i128::from(by)),
            (0, Test::Equals(bound)) => Test::Equals(bound + i128::from(by)),
            (1, Test::AtLeast(bound) | Test::AtMost(bound)) => Test::Equals(bound),
            (1, Test::Equals(bound)) => Test::AtLeast(bound),
            (1, Test::Congruent { residue, modulus }) => Test::Congruent { residue, modulus: modulus + 1 },
            (2, _) => return builder.atom(Form::from_coefficients((0..variables).map(nudged)), atom.test),
            _ => {
                let intact = builder.atom(atom.form.clone(), atom.test);
                return builder.not(intact);
            }
        };
        builder.atom(atom.form.clone(), test)
    })
}

/// Replaces one number of the text, or removes the stretch between two.
pub fn garbled(text: &str, random: &mut Rng) -> String {
    let is_number = |each: char| each.is_ascii_digit() || each == '-';
    let starts =
        text.char_indices().tuple_windows().filter(|((_, before), (_, at))| !is_number(*before) && is_number(*at));
    let starts = starts.map(|(_, (start, _))| start).collect_vec();
    let chosen = random.usize(..starts.len());
    let (head, rest) = text.split_at(starts[chosen]);
    let numbers = ["0", "1", "2", "3", "-1", "17", "4294967295", "18446744073709551615", &i128::MIN.to_string()];
    match starts.get(chosen + random.usize(1..9)) {
        Some(&later) if random.u8(..3) == 0 => format!("{head}{}", &text[later..]),
        _ => format!("{head}{}{}", numbers[random.usize(..numbers.len())], rest.trim_start_matches(is_number)),
    }
}

#[test]
fn no_certificate_is_accepted_for_a_refuted_region() {
    let (budget, mut random, mut refuted) = (Budget::unlimited(), Rng::with_seed(4), 0);
    for mut case in true_cases() {
        let mut certificate = case.certificate();
        let (truth, variables) = (case.formula.clone(), case.game.variables(&case.family).len());
        for _ in 0..16 {
            case.formula = damaged(&truth, variables, &mut random);
            let Verdict::Refuted(positions) = case.attempt() else {
                case.theorem();
                continue;
            };
            refuted += 1;
            assert!(positions.iter().take(10).all(|position| case.breaks(position)));
            certificate.formula = case.formula.clone();
            assert!(check(&case.game, &certificate, &budget).is_err());
            for _ in 0..4 {
                let read = Certificate::from_text(&garbled(&certificate.to_text(), &mut random));
                let Some(forged) = read.ok().filter(|forged| forged.formula == case.formula) else { continue };
                assert!(check(&case.game, &forged, &budget).is_err());
            }
        }
    }
    assert!(refuted > 60, "only {refuted} were refuted");
}

#[test]
fn garbled_certificates_cause_no_panic_and_prove_nothing_false() {
    let (budget, mut random, mut rejected) = (Budget::unlimited(), Rng::with_seed(5), 0);
    for mut case in true_cases() {
        let (text, truth) = (case.certificate().to_text(), case.formula.clone());
        for _ in 0..200 {
            let Ok(certificate) = Certificate::from_text(&garbled(&text, &mut random)) else { continue };
            match check(&case.game, &certificate, &budget) {
                Err(_) => rejected += 1,
                Ok(theorem) if *theorem.formula() == truth => {}
                Ok(theorem) => {
                    case.formula = theorem.formula().clone();
                    assert!(matches!(case.attempt(), Verdict::Proved(_)));
                }
            }
        }
    }
    assert!(rejected > 300, "only {rejected} were rejected");
}
