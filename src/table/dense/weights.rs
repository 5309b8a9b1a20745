//! Weights for the entries of a vector, under which every move lowers its cost.

use crate::budget::{Budget, Stop};
use crate::game::Move;

/// Positive weights that every move lowers. They exist exactly when play always ends, and then the perceptron rule
/// (add any vector that is not yet lowered) finds them.
pub fn falling_weights(moves: &[Move], dimensions: usize, budget: &Budget) -> Result<Vec<u64>, Stop> {
    let mut weights = vec![1_i128; dimensions];
    let vectors = moves.iter().filter_map(|each| match each {
        Move::Subtract(vector) | Move::Multiple(vector) => Some(vector),
        _ => None,
    });
    loop {
        let lowers =
            |vector: &[i64]| vector.iter().zip(&weights).map(|(&entry, w)| i128::from(entry) * w).sum::<i128>() > 0;
        let Some(vector) = vectors.clone().find(|vector| !lowers(vector)) else { break };
        weights.iter_mut().zip(vector).for_each(|(weight, &entry)| *weight = (*weight + i128::from(entry)).max(1));
        if weights.iter().any(|&weight| weight > 1 << 30) {
            return Err(Stop::Memory);
        }
        budget.spend(moves.len() as u64)?;
    }
    Ok(weights.into_iter().map(|weight| weight as u64).collect())
}
