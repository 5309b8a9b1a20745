//! Checks a proof by clauses: each follows by arithmetic or by unit propagation, and together they are contradictory.

use super::circuit::{Circuit, Literal};
use super::obligation::Obligation;
use super::rejection::Pulse;
use super::{Clause, Quotient, Rejection, arithmetic};
use crate::budget::Budget;

pub fn check(
    obligation: &Obligation,
    quotients: &[Quotient],
    clauses: &[Clause],
    budget: &Budget,
) -> Result<(), Rejection> {
    let pulse = &mut Pulse::new(budget);
    let Circuit { inequalities, clauses: given, .. } = Circuit::new(obligation, quotients, pulse)?;
    let mut known = Propagator::new(inequalities.len());
    given.into_iter().try_for_each(|clause| known.add(clause, pulse))?;
    for (number, Clause(literals, refutation)) in clauses.iter().enumerate() {
        if literals.iter().any(|&literal| literal as usize / 2 >= inequalities.len()) {
            return Err(Rejection::UnknownLiteral);
        }
        if !refutation.is_empty() {
            let fact = |&literal: &Literal| {
                let inequality = inequalities[literal as usize / 2].as_ref().ok_or(Rejection::UnknownLiteral)?;
                Ok(if literal % 2 == 0 { inequality.clone() } else { inequality.negation() })
            };
            let facts = literals.iter().map(fact).collect::<Result<_, Rejection>>()?;
            arithmetic::refute(facts, obligation.naturals, refutation, pulse)?;
        } else if !known.excludes(literals, pulse)? {
            return Err(Rejection::DoesNotFollow(number));
        }
        known.add(literals.iter().map(|literal| literal ^ 1).collect(), pulse)?;
    }
    if known.contradictory { Ok(()) } else { Err(Rejection::NoContradiction) }
}

/// Clauses, and the literals that they force.
struct Propagator {
    clauses: Vec<Vec<Literal>>,
    /// For each literal, the clauses that have it among their first two.
    watching: Vec<Vec<usize>>,
    is_true: Vec<bool>,
    /// The true literals, in the order in which they became so.
    trail: Vec<Literal>,
    contradictory: bool,
}

impl Propagator {
    fn new(propositions: usize) -> Self {
        let (watching, is_true) = (vec![Vec::new(); 2 * propositions], vec![false; 2 * propositions]);
        Self { clauses: Vec::new(), watching, is_true, trail: Vec::new(), contradictory: false }
    }

    /// Records that one of the literals of `clause` is true.
    fn add(&mut self, mut clause: Vec<Literal>, pulse: &mut Pulse) -> Result<(), Rejection> {
        clause.retain(|&literal| !self.is_true[literal as usize ^ 1]);
        clause.sort_unstable();
        clause.dedup();
        match clause[..] {
            [] => self.contradictory = true,
            [_] => self.contradictory |= self.leads_to_conflict(&clause, pulse)?,
            [first, second, ..] => {
                self.watching[first as usize].push(self.clauses.len());
                self.watching[second as usize].push(self.clauses.len());
                self.clauses.push(clause);
            }
        }
        Ok(())
    }

    /// Whether unit propagation shows that `literals` cannot all be true.
    fn excludes(&mut self, literals: &[Literal], pulse: &mut Pulse) -> Result<bool, Rejection> {
        let forced = self.trail.len();
        let excluded = self.contradictory || self.leads_to_conflict(literals, pulse)?;
        self.trail.drain(forced..).for_each(|literal| self.is_true[literal as usize] = false);
        Ok(excluded)
    }

    /// Makes `literals` true, and then each literal that is the last hope of a clause.
    fn leads_to_conflict(&mut self, literals: &[Literal], pulse: &mut Pulse) -> Result<bool, Rejection> {
        let mut next = self.trail.len();
        if !literals.iter().all(|&literal| self.assume(literal)) {
            return Ok(true);
        }
        while let Some(failed) = self.trail.get(next).map(|literal| literal ^ 1) {
            next += 1;
            pulse.tick(1 + self.watching[failed as usize].len())?;
            for place in (0..self.watching[failed as usize].len()).rev() {
                let number = self.watching[failed as usize][place];
                let clause = &mut self.clauses[number];
                if clause[0] == failed {
                    clause.swap(0, 1);
                }
                let other = clause[0];
                if self.is_true[other as usize] {
                    continue;
                }
                if let Some(open) = (2..clause.len()).find(|&index| !self.is_true[clause[index] as usize ^ 1]) {
                    clause.swap(1, open);
                    self.watching[failed as usize].swap_remove(place);
                    self.watching[clause[1] as usize].push(number);
                } else if !self.assume(other) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Makes `literal` true, unless it is false already.
    fn assume(&mut self, literal: Literal) -> bool {
        let possible = !self.is_true[literal as usize ^ 1];
        if possible && !std::mem::replace(&mut self.is_true[literal as usize], true) {
            self.trail.push(literal);
        }
        possible
    }
}
