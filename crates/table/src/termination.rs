//! Decides whether play in a vector game always ends.
//!
//! By Ville's theorem of the alternative, either some positive weights are lowered by every move, or some mixture of
//! moves lowers no heap and so can be repeated for ever. An LP proposes each; only a check in integers is believed.

use good_lp::{Expression, ProblemVariables, Solution, SolverModel, microlp, variable};
use itertools::Itertools;
use nimstrata_core::game::Move;

/// Why no weights were found.
#[derive(Debug, PartialEq, Eq)]
pub enum Endless {
    /// Making the move with each index so many times lowers no heap.
    Cycle(Vec<(usize, u64)>),
    /// Neither weights nor a cycle of moderate size exist.
    Unknown,
}

/// A positive weight for each of the `heaps`, such that every move lowers the weighted sum.
pub fn falling_weights(heaps: usize, moves: &[Move]) -> Result<Vec<u64>, Endless> {
    // Any positive weights will do for a move that only lowers heaps, but such a move cannot be part of the reason why
    // play goes on either: a cycle without it lowers no heap all the more.
    let (indices, vectors): (Vec<usize>, Vec<&[i64]>) = (moves.iter().enumerate())
        .filter_map(|(index, each)| Some((index, each.vector()?)))
        .filter(|(_, vector)| vector.iter().any(|&entry| entry < 0) || vector.iter().all(|&entry| entry == 0))
        .unzip();
    let lowered = |weights: &Vec<u64>| vectors.iter().all(|vector| dot(weights, vector.iter().copied()) > 0);
    let ones = vec![1; heaps];
    if lowered(&ones) {
        return Ok(ones);
    }
    let rows = vectors.iter().map(|vector| (vector.to_vec(), 1.0)).collect();
    if let Some(weights) = candidates(heaps, 1.0, rows).find(|weights| !weights.contains(&0) && lowered(weights)) {
        return Ok(weights);
    }
    let gains = |heap: usize| vectors.iter().map(move |vector| -vector[heap]);
    let rows = (0..heaps).map(|heap| (gains(heap).collect(), 0.0)).chain([(vec![1; vectors.len()], 1.0)]).collect();
    let repeats =
        |times: &Vec<u64>| times.iter().any(|&times| times > 0) && (0..heaps).all(|heap| dot(times, gains(heap)) >= 0);
    Err(match candidates(vectors.len(), 0.0, rows).find(repeats) {
        Some(times) => Endless::Cycle(indices.into_iter().zip(times).filter(|&(_, times)| times > 0).collect()),
        None => Endless::Unknown,
    })
}

fn dot(factors: &[u64], entries: impl Iterator<Item = i64>) -> i128 {
    factors.iter().zip(entries).map(|(&factor, entry)| i128::from(factor) * i128::from(entry)).sum()
}

/// Roundings, small ones first, of multiples of the least unknowns from `least` up with `row · unknowns >= bound`.
fn candidates(unknowns: usize, least: f64, rows: Vec<(Vec<i64>, f64)>) -> impl Iterator<Item = Vec<u64>> {
    const LARGEST: f64 = (1u64 << 50) as f64;
    let solve = || {
        let mut problem = ProblemVariables::new();
        let unknowns = problem.add_vector(variable().min(least), unknowns);
        let mut model = problem.minimise(unknowns.iter().sum::<Expression>()).using(microlp);
        for (row, bound) in &rows {
            let sum: Expression = row.iter().zip(&unknowns).map(|(&entry, &unknown)| entry as f64 * unknown).sum();
            model.add_constraint(sum.geq(*bound));
        }
        let solution = model.solve().ok()?;
        Some(unknowns.iter().map(|&unknown| solution.value(unknown)).collect_vec())
    };
    let values = solve();
    let scales = (1..=4096).map(f64::from).chain((13..32).map(|power| 2f64.powi(power)));
    scales.filter_map(move |scale| {
        Some(values.as_ref()?.iter().map(|value| (value * scale).round().clamp(0.0, LARGEST) as u64).collect())
    })
}
