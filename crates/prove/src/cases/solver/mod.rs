//! Conflict-driven clause learning in which identities between forms propagate bounds, and explain them on demand
//! (lazy clause generation, of Ohrimenko, Stuckey and Codish).

mod activity;
mod balances;
mod clauses;
mod learn;
mod record;

use super::scales::Scales;
use crate::Undecided;
use crate::verdict::Meter;
use activity::Activity;
use balances::Balances;
use clauses::Watch;
use record::Record;

/// Twice the number of a proposition, plus 1 for its negation.
pub type Literal = u32;
pub const ALWAYS: Literal = 0;
pub const NEVER: Literal = 1;

/// Why a literal is true, or what failed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reason {
    Chosen,
    Clause(u32),
    Balance(u32),
}

#[derive(Clone, Copy)]
struct Assignment {
    level: u32,
    /// Its place on the trail.
    place: u32,
    reason: Reason,
}

/// How a spell of search ended.
#[derive(PartialEq, Eq)]
pub enum Ending {
    Contradiction,
    /// Everything that matters has a value, and nothing that the solver knows is violated.
    Complete,
    /// It has had its share of conflicts. The values that it has are free of any that it can see.
    Paused,
}

#[derive(Clone)]
pub struct Solver<'a> {
    scales: &'a Scales,
    /// Each clause is its length, its number in the record, and its literals, of which the first two are watched.
    arena: Vec<u32>,
    watches: Vec<Vec<Watch>>,
    is_true: Vec<bool>,
    assignments: Vec<Assignment>,
    /// The last value of each proposition, if the search has to give it one.
    phases: Vec<Option<bool>>,
    trail: Vec<Literal>,
    propagated: usize,
    /// For each decision, the length of the trail and the mark of the balances before it.
    levels: Vec<(usize, usize)>,
    balances: Balances,
    activity: Activity,
    learner: learn::Learner,
    record: Record,
    contradictory: bool,
    /// Steps of propagation that have not been charged yet.
    work: usize,
}

pub fn proposition(literal: Literal) -> usize {
    literal as usize / 2
}

impl<'a> Solver<'a> {
    pub fn new(scales: &'a Scales) -> Self {
        let mut this = Self {
            scales,
            arena: Vec::new(),
            watches: Vec::new(),
            is_true: Vec::new(),
            assignments: Vec::new(),
            phases: Vec::new(),
            trail: Vec::new(),
            propagated: 0,
            levels: Vec::new(),
            balances: Balances::new(scales),
            activity: Activity::new(),
            learner: learn::Learner::default(),
            record: Record::default(),
            contradictory: false,
            work: 0,
        };
        for _ in 0..scales.propositions() {
            this.fresh();
        }
        this.assign(ALWAYS, Reason::Chosen);
        scales.axioms().iter().for_each(|clause| this.give(clause));
        (0..scales.variables).for_each(|variable| this.must_decide(scales.odd(variable)));
        this
    }

    /// The literal that affirms a new proposition.
    pub fn fresh(&mut self) -> Literal {
        self.watches.extend([Vec::new(), Vec::new()]);
        self.is_true.extend([false; 2]);
        self.assignments.push(Assignment { level: 0, place: 0, reason: Reason::Chosen });
        self.phases.push(None);
        self.activity.grow();
        self.learner.grow();
        self.is_true.len() as Literal - 2
    }

    /// No assignment is complete without a value for `literal`.
    pub fn must_decide(&mut self, literal: Literal) {
        self.phases[proposition(literal)].get_or_insert(false);
        self.activity.offer(proposition(literal));
    }

    #[inline]
    pub fn holds(&self, literal: Literal) -> bool {
        self.is_true[literal as usize]
    }

    /// When a true literal became so.
    pub fn place(&self, literal: Literal) -> u32 {
        self.assignments[proposition(literal)].place
    }

    pub fn trail(&self) -> &[Literal] {
        &self.trail
    }

    pub fn is_contradictory(&self) -> bool {
        self.contradictory
    }

    /// Adds a clause that the checker has too, and draws its conclusions.
    pub fn give(&mut self, clause: &[Literal]) {
        self.add_at_root(clause, record::GIVEN);
    }

    fn add_at_root(&mut self, clause: &[Literal], number: u32) {
        self.backtrack(0);
        if self.contradictory || clause.iter().any(|&literal| self.holds(literal)) {
            return;
        }
        let open: Vec<_> = clause.iter().copied().filter(|&literal| !self.holds(literal ^ 1)).collect();
        let stored = self.store(&open, number);
        match open[..] {
            [] => self.fail(Reason::Clause(stored)),
            [only] => {
                self.assign(only, Reason::Clause(stored));
                self.propagate().into_iter().for_each(|failed| self.fail(failed));
            }
            _ => {}
        }
    }

    /// Searches on for about this many conflicts.
    pub fn search(&mut self, mut conflicts: usize, meter: &mut Meter) -> Result<Ending, Undecided> {
        while !self.contradictory {
            if let Some(failed) = self.propagate() {
                meter.spend(1 + std::mem::take(&mut self.work) / 64)?;
                conflicts = conflicts.saturating_sub(1);
                self.learn(failed)?;
            } else if conflicts == 0 {
                return Ok(Ending::Paused);
            } else if let Some(literal) = self.choose() {
                self.levels.push((self.trail.len(), self.balances.mark()));
                self.assign(literal, Reason::Chosen);
            } else {
                return Ok(Ending::Complete);
            }
        }
        Ok(Ending::Contradiction)
    }

    fn choose(&mut self) -> Option<Literal> {
        loop {
            let best = self.activity.take_best()?;
            if !self.is_true[2 * best] && !self.is_true[2 * best + 1] {
                return Some(2 * best as Literal + Literal::from(self.phases[best] != Some(true)));
            }
        }
    }

    #[inline]
    fn assign(&mut self, literal: Literal, reason: Reason) {
        self.is_true[literal as usize] = true;
        let (level, place) = (self.levels.len() as u32, self.trail.len() as u32);
        self.assignments[proposition(literal)] = Assignment { level, place, reason };
        self.trail.push(literal);
    }

    pub fn backtrack(&mut self, level: usize) {
        let Some(&(length, mark)) = self.levels.get(level) else { return };
        for literal in self.trail.drain(length..) {
            self.is_true[literal as usize] = false;
            if let Some(phase) = &mut self.phases[proposition(literal)] {
                *phase = literal % 2 == 0;
                self.activity.offer(proposition(literal));
            }
        }
        self.balances.undo(mark);
        self.levels.truncate(level);
        self.propagated = length;
    }

    /// Draws all conclusions from the trail, by clauses first since they are cheaper. Returns what fails, if anything.
    fn propagate(&mut self) -> Option<Reason> {
        loop {
            while let Some(&literal) = self.trail.get(self.propagated) {
                self.propagated += 1;
                if let Some(ceiling) = self.scales.ceiling(literal) {
                    self.balances.lower(ceiling);
                }
                if let Some(failed) = self.visit_watchers(literal ^ 1) {
                    return Some(Reason::Clause(failed));
                }
            }
            let balance = self.balances.next_changed()?;
            if !self.weigh(balance) {
                return Some(Reason::Balance(balance));
            }
        }
    }
}
