//! The literals that are true so far, in order, and why each is.

use nimstrata_check::gates::Literal;

/// Why a literal is true, or what failed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    Decision,
    /// The clause that starts here in the arena.
    Clause(u32),
    /// The theory's own number for a rule, which it explains on demand.
    Theory(u32),
}

#[derive(Clone, Copy)]
pub struct Assignment {
    /// The number of decisions up to it.
    pub level: u32,
    /// Its place on the trail.
    pub place: u32,
    pub reason: Reason,
}

#[derive(Clone, Default)]
pub struct Trail {
    pub literals: Vec<Literal>,
    /// For each decision, its place and the mark of the theory before it.
    pub decisions: Vec<(usize, usize)>,
    is_true: Vec<bool>,
    assignments: Vec<Assignment>,
}

pub fn proposition(literal: Literal) -> usize {
    literal as usize / 2
}

impl Trail {
    pub fn grow(&mut self, propositions: usize) {
        self.is_true.resize(2 * propositions, false);
        self.assignments.resize(propositions, Assignment { level: 0, place: 0, reason: Reason::Decision });
    }

    #[inline]
    pub fn holds(&self, literal: Literal) -> bool {
        self.is_true[literal as usize]
    }

    #[inline]
    pub fn value(&self, literal: Literal) -> Option<bool> {
        (self.holds(literal) || self.holds(literal ^ 1)).then(|| self.holds(literal))
    }

    /// How `literal`, or its negation, became true.
    #[inline]
    pub fn of(&self, literal: Literal) -> Assignment {
        self.assignments[proposition(literal)]
    }

    #[inline]
    pub fn assign(&mut self, literal: Literal, reason: Reason) {
        self.is_true[literal as usize] = true;
        let (level, place) = (self.decisions.len() as u32, self.literals.len() as u32);
        self.assignments[proposition(literal)] = Assignment { level, place, reason };
        self.literals.push(literal);
    }

    /// Takes back the literals from `place` on.
    pub fn unassign_from(&mut self, place: usize) -> impl Iterator<Item = Literal> {
        self.literals.drain(place..).inspect(|&literal| self.is_true[literal as usize] = false)
    }
}
