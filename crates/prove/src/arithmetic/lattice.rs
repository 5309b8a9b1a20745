//! Changes the integer variables to ones that are good to branch on (Hermite's normal form).
//!
//! Where `x - 7 p` and `x - 7 q` are both bounded, branching on `x`, `p` and `q` never ends, but `p - q` has few values.

use dashu_int::IBig;
use dashu_int::ops::{DivEuclid, UnsignedAbs};
use nimstrata_core::formula::Linear;

/// Forms that are all integers just where the variables are. The first few depend on the first few of `bounded` alone.
pub fn basis(bounded: &[Linear], variables: usize) -> Vec<Linear> {
    let column = |variable| bounded.iter().map(|form| form.coefficient(variable)).collect();
    // Form `r` of `bounded` is always the sum over `c` of `columns[c][r]` times `basis[c]`.
    let mut columns: Vec<Vec<IBig>> = (0..variables).map(column).collect();
    let mut basis: Vec<Linear> = (0..variables).map(Linear::variable).collect();
    let mut rank = 0;
    for row in 0..bounded.len() {
        while let Some(least) = (rank..variables)
            .filter(|&column| !columns[column][row].is_zero())
            .min_by_key(|&column| (&columns[column][row]).unsigned_abs())
        {
            columns.swap(rank, least);
            basis.swap(rank, least);
            let pivot = columns[rank].clone();
            for other in (0..variables).filter(|&other| other != rank) {
                let times = (&columns[other][row]).div_euclid(&pivot[row]);
                if !times.is_zero() {
                    columns[other].iter_mut().zip(&pivot).for_each(|(entry, step)| *entry -= step * &times);
                    basis[rank] = basis[rank].clone().plus_times(times, &basis[other]);
                }
            }
            if columns[rank + 1..].iter().all(|column| column[row].is_zero()) {
                rank += 1;
                break;
            }
        }
    }
    basis
}
