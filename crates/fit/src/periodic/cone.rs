//! A cone of lattice points, and the forms, moduli and thresholds that describe it.

use itertools::Itertools;
use nimstrata_core::formula::Form;
use num_integer::Integer;

use crate::forms::primitive;
use crate::invariants::{dot, kernel};
use crate::literal::{Literal, RankTest, Term};
use crate::measure::{Column, Measure};
use crate::points::value;

/// The points `base + a periods[0] + b periods[1] + …` for natural `a`, `b`, …. The periods are independent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cone {
    pub base: Vec<i64>,
    pub periods: Vec<Vec<i64>>,
}

impl Cone {
    /// A basis of the forms whose thresholds and residues make the cone: for each period one that the other periods
    /// keep, and then those that all periods keep.
    pub fn forms(&self) -> Vec<Form> {
        let width = self.base.len();
        let keeping = |vectors: &[Vec<i64>]| kernel(vectors.iter().cloned().map(Some), width, None).unwrap_or_default();
        let mut basis = self.periods.clone();
        for unit in keeping(&[]).into_iter().rev() {
            if keeping(&basis).iter().any(|form| dot(form, &unit) != Some(0)) {
                basis.push(unit);
            }
        }
        let others = basis.into_iter().combinations(width - 1);
        others.filter_map(|others| primitive(keeping(&others).first()?)).collect()
    }

    /// Those forms, and their residues.
    pub fn measures(&self) -> impl Iterator<Item = Measure> {
        self.forms().into_iter().flat_map(|form| {
            [None, self.spacing(&form).try_into().ok()].map(|modulus| Measure { form: form.clone(), modulus })
        })
    }

    /// The step between the values that `form` takes on the cone, which is 0 if it takes one.
    pub fn spacing(&self, form: &Form) -> i64 {
        self.periods.iter().fold(0, |all, period| value(form, period).gcd(&all))
    }

    /// The bounds on `form` from below and from above, where it has them, as loose as its spacing allows.
    pub fn limits(&self, form: &Form) -> [Option<i64>; 2] {
        let slack = (self.spacing(form) - 1).max(0);
        [1, -1].map(|sign| {
            let is_bounded = self.periods.iter().all(|period| sign * value(form, period) >= 0);
            is_bounded.then(|| value(form, &self.base) - sign * slack)
        })
    }

    /// The conjunction that holds on exactly the points of the cone.
    pub fn term(&self, columns: &[Column]) -> Term {
        let literals = |form: Form| {
            let (spacing, at_base) = (self.spacing(&form), value(&form, &self.base));
            let [least, most] = self.limits(&form);
            let tests = match spacing {
                0 => vec![(None, RankTest::Equal, Some(at_base))],
                _ => vec![
                    (None, RankTest::AtLeast, least),
                    (None, RankTest::Below, most.map(|most| most + 1)),
                    (
                        u32::try_from(spacing).ok(),
                        RankTest::Equal,
                        Some(at_base.rem_euclid(spacing)).filter(|_| spacing > 1),
                    ),
                ],
            };
            tests.into_iter().filter_map(move |(modulus, test, value)| {
                Literal::at(columns, &Measure { form: form.clone(), modulus }, test, value?.into())
            })
        };
        self.forms().into_iter().flat_map(literals).collect()
    }
}
