//! Conflict-driven clause learning over any [`Theory`], with a record of why each clause holds.

mod activity;
mod analysis;
mod arena;
mod record;
mod theory;
mod trail;
mod upkeep;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::Itertools;
use nimstrata_check::gates::Literal;
use nimstrata_check::{Clause, Poller};

use crate::verdict::Undecided;
use analysis::Analysis;
pub use theory::{Propagation, Theory};
pub use trail::{Reason, Trail, proposition};

/// The search gives up when its clauses fill this many words.
const MOST_WORDS: u32 = 1 << 27;

/// Where a search has got to.
#[derive(PartialEq, Eq)]
pub enum Progress {
    /// The clauses contradict each other, or the assumptions.
    Contradiction,
    /// Everything that matters has a value, and nothing that the learner knows is violated.
    Complete,
    /// It has had its share of conflicts. The values that it has are free of any that it can see.
    Paused,
}

#[derive(Clone)]
pub struct Learner<T> {
    pub theory: T,
    pub trail: Trail,
    pub is_contradictory: bool,
    /// How much of the trail the clauses and the theory have been told of.
    propagated: usize,
    arena: arena::Arena,
    activity: activity::Activity,
    scratch: analysis::Scratch,
    record: record::Record,
    upkeep: upkeep::Upkeep,
}

impl<T: Theory> Learner<T> {
    pub fn new(theory: T) -> Self {
        let (trail, arena, activity, scratch, record, upkeep) = Default::default();
        Self { theory, trail, is_contradictory: false, propagated: 0, arena, activity, scratch, record, upkeep }
    }

    /// Makes room for this many propositions in all.
    pub fn grow(&mut self, propositions: usize) {
        self.trail.grow(propositions);
        self.arena.grow(propositions);
        self.activity.grow(propositions);
        self.scratch.grow(propositions);
    }

    /// No assignment is complete without a value for `literal`.
    pub fn must_decide(&mut self, literal: Literal) {
        self.activity.enlist(proposition(literal));
    }

    /// Adds a clause that the checker has too, and draws its conclusions.
    pub fn give(&mut self, clause: &[Literal]) {
        self.backtrack(0);
        if self.is_contradictory || clause.iter().any(|&literal| self.trail.holds(literal)) {
            return;
        }
        let open = clause.iter().copied().filter(|&literal| !self.trail.holds(literal ^ 1)).dedup().collect_vec();
        let stored = Reason::Clause(self.arena.store(&open, record::GIVEN));
        match open[..] {
            [] => self.fail(stored),
            [only] => {
                self.trail.assign(only, stored);
                self.propagate_at_root();
            }
            _ => {}
        }
    }

    /// Draws all conclusions, when no decision has been made.
    pub fn propagate_at_root(&mut self) {
        self.propagate().into_iter().for_each(|failed| self.fail(failed));
    }

    /// Learns that the literals of `lemma`, which are all true, cannot all hold.
    pub fn add_lemma(&mut self, lemma: Clause) -> Result<(), Undecided> {
        let latest_first = lemma.0.iter().sorted_unstable_by_key(|&&fact| Reverse(self.trail.of(fact).place));
        let literals = latest_first.map(|fact| fact ^ 1).collect_vec();
        self.backtrack(literals.first().map_or(0, |&literal| self.trail.of(literal).level));
        let number = self.record.close(&self.arena, Some(lemma));
        let clause = self.arena.store(&literals, number);
        self.learn(Reason::Clause(clause))
    }

    /// Searches on for about this many conflicts, with `assumptions` for its first decisions.
    pub fn search(
        &mut self,
        assumptions: &[Literal],
        mut conflicts: usize,
        poller: &mut Poller,
    ) -> Result<Progress, Undecided> {
        while !self.is_contradictory {
            poller.tick(1 + std::mem::take(&mut self.arena.work) / 8)?;
            if let Some(failed) = self.propagate() {
                conflicts = conflicts.saturating_sub(1);
                self.learn(failed)?;
            } else if let Some(lemma) = self.theory.lemma(poller)? {
                self.add_lemma(lemma)?;
            } else if conflicts == 0 {
                return Ok(Progress::Paused);
            } else {
                let assumption = assumptions.iter().copied().find(|&literal| !self.trail.holds(literal));
                let Some(literal) = assumption.or_else(|| self.choose()) else { return Ok(Progress::Complete) };
                if self.trail.holds(literal ^ 1) {
                    break;
                }
                self.trail.decisions.push((self.trail.literals.len(), self.theory.mark()));
                self.trail.assign(literal, Reason::Decision);
            }
        }
        Ok(Progress::Contradiction)
    }

    /// The rules of the theory and the derived clauses that the contradiction rests on.
    pub fn proof(&self) -> (BTreeSet<u32>, Vec<Clause>) {
        self.record.proof(&self.arena)
    }

    fn choose(&mut self) -> Option<Literal> {
        loop {
            let (best, last_value) = self.activity.take_best()?;
            if self.trail.value(2 * best as Literal).is_none() {
                return Some(2 * best as Literal + Literal::from(!self.theory.preference(best).unwrap_or(last_value)));
            }
        }
    }

    pub fn backtrack(&mut self, level: u32) {
        let Some(&(place, mark)) = self.trail.decisions.get(level as usize) else { return };
        self.trail
            .unassign_from(place)
            .for_each(|literal| self.activity.put_back(proposition(literal), literal % 2 == 0));
        self.trail.decisions.truncate(level as usize);
        self.theory.undo(mark);
        self.propagated = place;
    }

    /// Draws all conclusions from the trail, by clauses first since they are cheaper. Returns what fails, if anything.
    fn propagate(&mut self) -> Option<Reason> {
        loop {
            while let Some(&literal) = self.trail.literals.get(self.propagated) {
                self.propagated += 1;
                self.theory.assume(literal);
                if let Some(failed) = self.arena.visit_watchers(literal ^ 1, &mut self.trail) {
                    return Some(Reason::Clause(failed));
                }
            }
            match self.theory.propagate(&mut self.trail) {
                Propagation::Idle => return None,
                Propagation::Applied => self.arena.work += 2,
                Propagation::Conflict(rule) => return Some(Reason::Theory(rule)),
            }
        }
    }

    /// Learns a clause from a conflict, and jumps back to where that clause forces a literal.
    fn learn(&mut self, failed: Reason) -> Result<(), Undecided> {
        if self.trail.decisions.is_empty() {
            self.fail(failed);
            return Ok(());
        }
        if self.arena.end() > MOST_WORDS {
            return Err(Undecided::TooManyCases);
        }
        let Self { trail, arena, theory, record, scratch, activity, .. } = self;
        let causes = Analysis { trail, arena, theory, record, scratch }.causes_of(failed, activity);
        let levels = causes.iter().map(|&cause| trail.of(cause).level).dedup().collect_vec();
        let latest = levels.first().copied().unwrap_or(0);
        let is_current = latest as usize == trail.decisions.len();
        let number = record.close(arena, None);
        let clause = arena.store(&causes.iter().map(|cause| cause ^ 1).collect_vec(), number);
        if !is_current {
            self.backtrack(latest);
            return self.learn(Reason::Clause(clause));
        }
        self.backtrack(levels.get(1).copied().unwrap_or(0));
        self.trail.assign(causes[0] ^ 1, Reason::Clause(clause));
        self.activity.age();
        if self.upkeep.after_learning(clause, levels.len(), &mut self.arena, &self.record) {
            self.backtrack(0);
        }
        Ok(())
    }

    /// Ends the search with a conflict that depends on no decision.
    fn fail(&mut self, failed: Reason) {
        self.is_contradictory = true;
        let forced = self.trail.literals.iter().map(|&literal| self.trail.of(literal).reason);
        forced.chain([failed]).for_each(|reason| self.record.rely_on(reason, &self.arena));
    }
}
