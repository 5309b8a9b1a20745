//! Checks that a list of linear inequalities has no integer solution.

use dashu_int::IBig;
use nimstrata_core::formula::Linear;

use super::rejection::Poller;
use super::{Inference, Rejection};

/// Checks that no integer point, whose first `naturals` entries are at least 0, makes all `facts` at least 0.
pub fn refute(facts: Vec<Linear>, naturals: usize, steps: &[Inference], poller: &mut Poller) -> Result<(), Rejection> {
    let mut facts: Vec<_> = facts.into_iter().map(Linear::tightened).collect();
    // The second cases of the splits above, each with the number of facts that hold there.
    let mut waiting = Vec::new();
    for (number, step) in steps.iter().enumerate() {
        match step {
            Inference::Split(inequality) => {
                poller.tick(16 * (1 + inequality.terms().len()))?;
                waiting.push((facts.len(), inequality.negation().tightened()));
                facts.push(inequality.clone().tightened());
            }
            Inference::Sum(multipliers) => {
                is_absurd(&facts, naturals, multipliers, poller)?;
                let Some((kept, second_case)) = waiting.pop() else {
                    return if number + 1 == steps.len() { Ok(()) } else { Err(Rejection::BrokenTree) };
                };
                facts.truncate(kept);
                facts.push(second_case);
            }
        }
    }
    Err(Rejection::BrokenTree)
}

/// A sum of facts is at least 0. It cannot be if its constant is negative and no variable can make up for that.
fn is_absurd(facts: &[Linear], naturals: usize, multipliers: &Linear, poller: &mut Poller) -> Result<(), Rejection> {
    let mut sum = Linear::default();
    for (index, multiplier) in multipliers.terms() {
        let fact = facts.get(index).filter(|_| *multiplier > IBig::ZERO).ok_or(Rejection::BadMultiplier)?;
        poller.tick(1 + fact.terms().len())?;
        sum = sum.plus_times(multiplier.clone(), fact);
    }
    let never_helps = |(variable, coefficient): (usize, &IBig)| variable < naturals && *coefficient < IBig::ZERO;
    if sum.constant < IBig::ZERO && sum.terms().all(never_helps) { Ok(()) } else { Err(Rejection::NotAbsurd) }
}
