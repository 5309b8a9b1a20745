//! The equations and congruences that a set of points satisfies, by Gaussian elimination.

use itertools::Itertools;
use nimstrata_core::formula::Form;

use super::forms::{gcd, primitive};
use super::measure::Measure;

/// An equation with a larger coefficient is an accident of too few points.
const MAX_EQUATION_COEFFICIENT: u64 = 32;

/// A basis of the forms that are constant on `points`: exactly, or modulo a prime.
pub fn invariants(points: &[&[i64]], prime: Option<u8>) -> Vec<Measure> {
    let basis = kernel(points, prime.map(i64::from)).unwrap_or_default();
    let measure = |coefficients: Vec<i64>| {
        let form = match prime.map(i64::from) {
            None if coefficients.iter().any(|factor| factor.unsigned_abs() > MAX_EQUATION_COEFFICIENT) => return None,
            None => primitive(&coefficients)?,
            Some(prime) => {
                let first = coefficients.iter().find(|&&factor| factor != 0)?;
                let inverse = (1..prime).find(|inverse| inverse * first % prime == 1)?;
                Form::from_coefficients(coefficients.iter().map(|factor| factor * inverse % prime))
            }
        };
        Some(Measure { form, modulus: prime })
    };
    basis.into_iter().filter_map(measure).collect()
}

/// Starts from all variables, and lets each point eliminate one form. `None` on overflow.
fn kernel(points: &[&[i64]], prime: Option<i64>) -> Option<Vec<Vec<i64>>> {
    let origin = *points.first()?;
    let unit = |variable| (0..origin.len()).map(|other| i64::from(other == variable)).collect_vec();
    let mut basis = (0..origin.len()).map(unit).collect_vec();
    let reduce = |value: i64| prime.map_or(value, |prime| value.rem_euclid(prime));
    for point in points {
        let change = |form: &Vec<i64>| {
            let parts = itertools::izip!(form, *point, origin);
            let mut parts = parts.map(|(factor, entry, base)| entry.checked_sub(*base)?.checked_mul(*factor));
            parts.try_fold(0_i64, |sum, part| sum.checked_add(part?)).map(reduce)
        };
        let mut changes: Vec<i64> = basis.iter().map(change).collect::<Option<_>>()?;
        let Some(index) = changes.iter().position(|&change| change != 0) else { continue };
        let (pivot, pivot_change) = (basis.remove(index), changes.remove(index));
        for (form, change) in basis.iter_mut().zip(changes) {
            for (factor, other) in form.iter_mut().zip(&pivot) {
                *factor = reduce(factor.checked_mul(pivot_change)?.checked_sub(other.checked_mul(change)?)?);
            }
            let divisor = i64::try_from(form.iter().fold(0, |all, factor| gcd(all, factor.unsigned_abs()))).ok()?;
            form.iter_mut().for_each(|factor| *factor /= divisor);
        }
        if basis.is_empty() {
            break;
        }
    }
    Some(basis)
}
