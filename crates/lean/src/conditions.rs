//! The parts that obligations are built from, each with the gates that the library gives it.

use nimstrata_check::Quotient;
use nimstrata_check::obligation::Condition::{self, All, Any, Holds, NonNegative, Region};
use nimstrata_check::obligation::Image;
use nimstrata_core::formula::Linear;

pub fn not(condition: Condition) -> Condition {
    match condition {
        Region(image, holds) => Region(image, !holds),
        Holds(formula, image, holds) => Holds(formula, image, !holds),
        NonNegative(sum) => NonNegative(sum.negation()),
        All(parts) => Any(parts.into_iter().map(not).collect()),
        Any(parts) => All(parts.into_iter().map(not).collect()),
    }
}

/// Whether every variable that the leaves put in has a number below `count`.
pub fn is_over(condition: &Condition, count: usize) -> bool {
    match condition {
        Region(image, _) => image.values().all(|value| value.is_over(count)),
        Holds(_, image, _) => image.values().all(|value| value.is_over(count)),
        NonNegative(sum) => sum.is_over(count),
        All(parts) | Any(parts) => parts.iter().all(|part| is_over(part, count)),
    }
}

pub fn below(less: &Linear, more: &Linear) -> Condition {
    NonNegative(more.clone().plus_times(-1, less))
}

/// Puts `values` in the place of the first variables.
pub fn image(values: &[Linear]) -> Image {
    values.iter().cloned().enumerate().collect()
}

/// The region holds where its variables have `values`.
pub fn inside(values: &[Linear]) -> Condition {
    Region(image(values).into(), true)
}

/// The variables from `first` on are these `quotients`.
pub fn dividing(first: usize, quotients: &[Quotient]) -> Vec<Condition> {
    let bounds = (first..).zip(quotients).flat_map(|(variable, Quotient { dividend, divisor })| {
        let remainder = dividend.clone().plus_times(-i128::from(*divisor), &Linear::variable(variable));
        [remainder.clone(), remainder.times(-1).plus(divisor - 1)]
    });
    bounds.map(NonNegative).collect()
}
