//! Checks a proof by clauses: each follows by arithmetic or by unit propagation, and together they are contradictory.

use nimstrata_core::budget::Budget;

use super::circuit::Circuit;
use super::gates::Literal;
use super::obligation::Obligation;
use super::propagator::Propagator;
use super::rejection::Poller;
use super::{Clause, Quotient, Rejection};

pub fn check(
    obligation: &Obligation,
    quotients: &[Quotient],
    clauses: &[Clause],
    budget: &Budget,
) -> Result<(), Rejection> {
    let poller = &mut Poller::new(budget);
    let Circuit { mut gates, inequalities, .. } = Circuit::new(obligation, quotients, poller)?;
    let mut known = Propagator::default();
    known.take(&mut gates, poller)?;
    let fact = |literal: Literal, poller: &mut Poller| {
        let inequality = inequalities.get(&(literal & !1)).ok_or(Rejection::UnknownLiteral)?;
        poller.tick(16 + inequality.terms().len())?;
        Ok(if literal.is_multiple_of(2) { inequality.clone() } else { inequality.negation() })
    };
    known.follow(
        clauses,
        |all, poller| all.iter().map(|&each| fact(each, poller)).collect(),
        obligation.naturals,
        poller,
    )
}
