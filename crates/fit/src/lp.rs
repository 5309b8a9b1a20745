//! Linear programming proposes the forms that separate two sets of points; exact integers accept or drop them.

use good_lp::{Expression, ProblemVariables, Solution, SolverModel, microlp, variable};
use itertools::Itertools;
use nimstrata_core::formula::Form;

use crate::guard::guarded;

/// The largest coefficient that is proposed.
pub const MAX_COEFFICIENT: i64 = 12;

/// About the work of one separation.
pub const WORK: u64 = 10_000;

/// Points that the first program holds from each side, and that each later one adds.
const BATCH: usize = 10;
const MAX_PROGRAMS: usize = 24;

/// A form with small coefficients that is greater on all of `above` than on any of `below`, if one is found.
pub fn separate(above: &[&[i64]], below: &[&[i64]]) -> Option<Form> {
    roundings(&direction(above, below)?)
        .find(|factors| overlap(factors, above, below) == 0)
        .map(Form::from_coefficients)
}

/// The fewest points that any threshold on a form puts on the wrong side.
pub fn overlap(factors: &[i64], above: &[&[i64]], below: &[&[i64]]) -> usize {
    let value = |point: &[i64]| point.iter().zip(factors).map(|(&a, &b)| i128::from(a) * i128::from(b)).sum::<i128>();
    let points = above.iter().map(|point| (value(point), false)).chain(below.iter().map(|point| (value(point), true)));
    // Among equal values those of `above` come first, so that no threshold between them can look better.
    let wrong = points.sorted_unstable().scan(below.len(), |wrong, (_, is_below)| {
        *wrong = if is_below { *wrong - 1 } else { *wrong + 1 };
        Some(*wrong)
    });
    wrong.fold(below.len(), usize::min)
}

/// The integer vectors that point nearly along `direction`, shortest first.
pub fn roundings(direction: &[f64]) -> impl Iterator<Item = Vec<i64>> {
    let largest = direction.iter().fold(f64::MIN_POSITIVE, |largest, weight| largest.max(weight.abs()));
    (4..=4 * MAX_COEFFICIENT)
        .map(move |quarters| {
            direction.iter().map(|weight| (weight / largest * quarters as f64 / 4.0).round() as i64).collect_vec()
        })
        .dedup()
}

/// The real weights of least norm that separate the sets. Only the points that matter enter a program: each
/// solution is tried on all points, and the worst offenders join the next one.
pub fn direction(above: &[&[i64]], below: &[&[i64]]) -> Option<Vec<f64>> {
    let origin = *above.first()?;
    below.first()?;
    // With a last entry for the constant and the lower set negated, every row must score at least 1.
    let row = |point: &[i64], sign: f64| -> Vec<f64> {
        let offsets = point.iter().zip(origin).map(|(&entry, &base)| entry as f64 - base as f64);
        offsets.chain([1.0]).map(|offset| sign * offset).collect()
    };
    let sides = [(above, 1.0), (below, -1.0)].map(|(side, sign)| side.iter().map(|at| row(at, sign)).collect_vec());
    let mut rows = sides.iter().flat_map(|side| side.iter().step_by(side.len().div_ceil(BATCH))).collect_vec();
    for _ in 0..MAX_PROGRAMS {
        let mut weights = guarded(|| least_norm(&rows))?;
        let score = |row: &[f64]| row.iter().zip(&weights).map(|(entry, weight)| entry * weight).sum::<f64>();
        if weights.len() != origin.len() + 1 || !rows.iter().all(|row| score(row) > 0.5) {
            return None;
        }
        let known = rows.len();
        for side in &sides {
            let offenders = side.iter().map(|row| (score(row), row)).filter(|&(score, _)| score < 0.5);
            rows.extend(offenders.k_smallest_by(BATCH, |a, b| a.0.total_cmp(&b.0)).map(|(_, row)| row));
        }
        if rows.len() == known {
            weights.pop();
            return Some(weights);
        }
    }
    None
}

/// Minimises the sum of the absolute weights, the last one apart, so that every row scores at least 1.
fn least_norm(rows: &[&Vec<f64>]) -> Option<Vec<f64>> {
    let mut problem = ProblemVariables::new();
    let parts = rows[0].iter().map(|_| [(); 2].map(|()| problem.add(variable().min(0)))).collect_vec();
    let norm: Expression = parts[..parts.len() - 1].iter().flatten().sum();
    let mut model = problem.minimise(norm).using(microlp);
    for row in rows {
        let score: Expression = row.iter().zip(&parts).map(|(&entry, &[plus, minus])| entry * (plus - minus)).sum();
        model.add_constraint(score.geq(1));
    }
    let solution = model.solve().ok()?;
    let weights = parts.iter().map(|&[plus, minus]| solution.value(plus) - solution.value(minus)).collect();
    #[cfg(test)]
    let weights = crate::tests::faults::inject(weights)?;
    Some(weights)
}
