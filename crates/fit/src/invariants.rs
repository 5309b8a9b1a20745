//! The equations and congruences that a set of points satisfies, by Gaussian elimination.

use itertools::Itertools;
use nimstrata_core::formula::Form;

use super::forms::{common_factor, primitive};
use super::measure::Measure;

/// An equation with a larger coefficient is an accident of too few points.
const MAX_EQUATION_COEFFICIENT: u64 = 32;

/// A basis of the forms that are constant on `points`, of which there must be some: exactly, or modulo a prime.
pub fn invariants(points: &[&[i64]], prime: Option<u8>) -> Vec<Measure> {
    let offset = |point: &&[i64]| point.iter().zip(points[0]).map(|(entry, base)| entry.checked_sub(*base)).collect();
    let basis = kernel(points.iter().map(offset), points[0].len(), prime.map(i64::from)).unwrap_or_default();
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
        Some(Measure { form, modulus: prime.map(u32::from) })
    };
    basis.into_iter().filter_map(measure).collect()
}

/// The product of two vectors, unless it overflows.
pub fn dot(left: &[i64], right: &[i64]) -> Option<i64> {
    left.iter().zip(right).try_fold(0_i64, |sum, (left, right)| sum.checked_add(left.checked_mul(*right)?))
}

/// A basis of the forms that are 0 on all `vectors`, each of which eliminates at most one. `None` on overflow.
pub fn kernel(
    vectors: impl Iterator<Item = Option<Vec<i64>>>,
    width: usize,
    prime: Option<i64>,
) -> Option<Vec<Vec<i64>>> {
    let mut basis = (0..width).map(|unit| (0..width).map(|at| i64::from(at == unit)).collect_vec()).collect_vec();
    let reduce = |value: i64| prime.map_or(value, |prime| value.rem_euclid(prime));
    for vector in vectors {
        let mut changes: Vec<i64> =
            basis.iter().map(|form| dot(form, vector.as_ref()?).map(reduce)).collect::<Option<_>>()?;
        let Some(index) = changes.iter().position(|&change| change != 0) else { continue };
        let (pivot, pivot_change) = (basis.remove(index), changes.remove(index));
        for (form, change) in basis.iter_mut().zip(changes) {
            for (factor, other) in form.iter_mut().zip(&pivot) {
                *factor = reduce(factor.checked_mul(pivot_change)?.checked_sub(other.checked_mul(change)?)?);
            }
            let divisor = common_factor(form)?;
            form.iter_mut().for_each(|factor| *factor /= divisor);
        }
        if basis.is_empty() {
            break;
        }
    }
    Some(basis)
}
