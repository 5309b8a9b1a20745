//! Seeded generators of formulas and of damaged text, which the tests of several crates share.

use fastrand::Rng;
use itertools::Itertools;
use nimstrata_core::formula::{Builder, Form, Formula, Test};

pub fn variables() -> Vec<String> {
    ["n1", "n2", "n6", "n12"].map(String::from).into()
}

/// A formula over four variables, with every kind of node and much sharing.
pub fn random_formula(rng: &mut Rng, steps: usize) -> Formula {
    let mut builder = Builder::default();
    let forms = (0..4).map(|_| Form::from_coefficients((0..4).map(|_| rng.i64(-3..=3) * rng.i64(0..=1)))).collect_vec();
    let mut ids = vec![builder.constant(rng.bool())];
    for _ in 0..steps {
        let [first, second, third] = [3, 6, 40].map(|reach| ids[rng.usize(ids.len().saturating_sub(reach)..ids.len())]);
        let (bound, modulus, form) = (rng.i128(-6..=6), rng.u64(1..=6), &forms[rng.usize(..4)]);
        let form = if rng.bool() { form.clone() } else { form.negated().unwrap() };
        let congruent = Test::Congruent { residue: rng.u64(..modulus), modulus };
        ids.push(match rng.u8(..9) {
            kind @ 0..4 => builder
                .atom(form, [Test::AtLeast(bound), Test::AtMost(bound), Test::Equals(bound), congruent][kind as usize]),
            4 => builder.not(first),
            5 => builder.and([first, second]),
            6 => builder.or([first, second, third]),
            _ => builder.branch(third, second, first),
        });
    }
    let root = builder.branch(ids[steps / 2], ids[steps], ids[steps - 1]);
    builder.finish(root)
}

/// Seeded texts, each one of `samples` with a few pieces removed, repeated or inserted.
pub fn mutations(samples: &[&str], count: usize) -> impl Iterator<Item = String> {
    let pieces = "( ) [ ] { } , ; : . .. - − ^ ² * # = \" ' \\ @ ~ é ≥ \u{FEFF} \n \r \t 0 1 8 3.0 1e9 mod not let \
                  4294967296 9223372036854775807 18446744073709551616 999999999999999999999999999999";
    let pieces = pieces.split(' ').chain([" "]).collect_vec();
    let mut rng = Rng::with_seed(1);
    (0..count).map(move |_| {
        let mut text = samples[rng.usize(..samples.len())].chars().collect_vec();
        for _ in 0..rng.u8(1..4) {
            let start = rng.usize(..=text.len());
            let end = text.len().min(start + rng.usize(..4));
            let replacement = match rng.u8(..4) {
                0 => Vec::new(),
                1 => text[start..end].repeat(2),
                _ => pieces[rng.usize(..pieces.len())].chars().collect(),
            };
            text.splice(start..end, replacement);
        }
        text.into_iter().collect()
    })
}
