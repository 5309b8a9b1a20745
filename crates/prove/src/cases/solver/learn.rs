//! Learns a clause from a conflict, and decides when to restart and which clauses to forget.

use std::cmp::Reverse;

use hashbrown::HashSet;
use itertools::Itertools;

use super::{Literal, Reason, Solver, proposition};
use crate::Undecided;

/// A case gives up when its clauses fill this many words.
const MOST_WORDS: usize = 1 << 27;
const DEEPEST_SHORTENING: usize = 30;
/// A restart comes when recent clauses span this many times as many levels as clauses do on the whole.
const RESTART_MARGIN: f64 = 1.1;
const SHORTEST_RUN: usize = 8;
/// A clause that spans no more levels than this is never forgotten.
const PRECIOUS: usize = 3;
const FORGET_EVERY: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Unseen,
    /// It is in the clause, or follows from literals that are.
    Known,
    /// It does not follow from the literals of the clause.
    Needed,
}

#[derive(Clone, Default)]
pub struct Learner {
    marks: Vec<Mark>,
    marked: Vec<usize>,
    /// A stack of the causes that are being looked at.
    causes: Vec<Literal>,
    /// The clauses that may be forgotten, each with the number of levels that it spanned (Audemard and Simon).
    mortal: Vec<(u32, usize)>,
    conflicts: usize,
    last_restart: usize,
    recent_span: f64,
    total_span: f64,
}

impl Learner {
    pub fn grow(&mut self) {
        self.marks.push(Mark::Unseen);
    }

    fn mark(&mut self, literal: Literal, mark: Mark) {
        self.marks[proposition(literal)] = mark;
        self.marked.push(proposition(literal));
    }
}

impl Solver<'_> {
    fn level(&self, literal: Literal) -> usize {
        self.assignments[proposition(literal)].level as usize
    }

    /// Pushes the true literals that, for `reason`, force `forced` or else a conflict.
    fn push_causes(&mut self, reason: Reason, forced: Option<Literal>) {
        let mut causes = std::mem::take(&mut self.learner.causes);
        match reason {
            Reason::Chosen => {}
            Reason::Clause(clause) => {
                causes.extend(self.literals(clause).iter().filter(|&&each| Some(each) != forced).map(|each| each ^ 1));
            }
            Reason::Balance(balance) => self.explain_balance(balance, forced, &mut causes),
        }
        self.learner.causes = causes;
    }

    /// Resolves back to the first unique implication point, and jumps to where the new clause forces a literal.
    pub(super) fn learn(&mut self, failed: Reason) -> Result<(), Undecided> {
        if self.levels.is_empty() {
            self.fail(failed);
            return Ok(());
        }
        if self.arena.len() > MOST_WORDS {
            return Err(Undecided::TooManyCases);
        }
        let (mut reason, mut forced) = (failed, None);
        let (mut earlier, mut open, mut place) = (Vec::new(), 0, self.trail.len());
        let turning_point = loop {
            self.rely_on(reason);
            self.push_causes(reason, forced);
            while let Some(cause) = self.learner.causes.pop() {
                if self.level(cause) > 0 && self.learner.marks[proposition(cause)] == Mark::Unseen {
                    self.learner.mark(cause, Mark::Known);
                    self.activity.reward(proposition(cause));
                    self.phases[proposition(cause)].get_or_insert(false);
                    if self.level(cause) == self.levels.len() { open += 1 } else { earlier.push(cause) }
                }
            }
            if open == 0 {
                // A balance can explain its failure by earlier levels alone.
                self.learner.marked.drain(..).for_each(|marked| self.learner.marks[marked] = Mark::Unseen);
                self.backtrack(earlier.iter().map(|&cause| self.level(cause)).max().unwrap_or(0));
                return self.learn(failed);
            }
            let is_unseen = |literal: &&Literal| self.learner.marks[proposition(**literal)] == Mark::Unseen;
            place -= 1 + self.trail[..place].iter().rev().take_while(is_unseen).count();
            open -= 1;
            if open == 0 {
                break self.trail[place];
            }
            (reason, forced) = (self.assignments[proposition(self.trail[place])].reason, Some(self.trail[place]));
        };
        earlier.retain(|&literal| !self.follows(literal, 0));
        self.learner.marked.drain(..).for_each(|marked| self.learner.marks[marked] = Mark::Unseen);
        earlier.sort_unstable_by_key(|&literal| Reverse(self.place(literal)));
        let span = 1 + earlier.iter().map(|&literal| self.level(literal)).dedup().count();
        self.backtrack(earlier.first().map_or(0, |&literal| self.level(literal)));

        let literals = [turning_point].iter().chain(&earlier).map(|literal| literal ^ 1).collect_vec();
        let number = self.record.close(self.arena.len() as u32);
        let clause = self.store(&literals, number);
        self.assign(turning_point ^ 1, Reason::Clause(clause));
        self.after_conflict(clause, span);
        Ok(())
    }

    /// Whether the causes of `literal` all follow from the literals of the clause.
    fn follows(&mut self, literal: Literal, depth: usize) -> bool {
        let reason = self.assignments[proposition(literal)].reason;
        if reason == Reason::Chosen || depth > DEEPEST_SHORTENING {
            return false;
        }
        let base = self.learner.causes.len();
        self.push_causes(reason, Some(literal));
        let follows = (base..self.learner.causes.len()).all(|index| {
            let cause = self.learner.causes[index];
            match self.learner.marks[proposition(cause)] {
                Mark::Unseen if self.level(cause) > 0 => {
                    let follows = self.follows(cause, depth + 1);
                    self.learner.mark(cause, if follows { Mark::Known } else { Mark::Needed });
                    follows
                }
                mark => mark != Mark::Needed,
            }
        });
        self.learner.causes.truncate(base);
        if follows {
            self.rely_on(reason);
        }
        follows
    }

    fn after_conflict(&mut self, clause: u32, span: usize) {
        self.activity.age();
        let learner = &mut self.learner;
        learner.mortal.extend((span > PRECIOUS).then_some((clause, span)));
        learner.conflicts += 1;
        learner.total_span += span as f64;
        learner.recent_span += (span as f64 - learner.recent_span) / 32.0;
        let is_worse = learner.recent_span > RESTART_MARGIN * learner.total_span / learner.conflicts as f64;
        if is_worse && learner.conflicts >= learner.last_restart + SHORTEST_RUN {
            learner.last_restart = learner.conflicts;
            self.backtrack(0);
        }
        if self.learner.conflicts.is_multiple_of(FORGET_EVERY) {
            self.forget();
        }
    }

    /// Stops watching the worse half of the clauses that have not been used lately. They stay in the arena.
    fn forget(&mut self) {
        let lately = self.record.len().saturating_sub(FORGET_EVERY);
        let is_idle = |&(clause, _): &(u32, usize)| self.record.last_use(self.arena[clause as usize + 1]) < lately;
        let idle = self.learner.mortal.iter().copied().filter(is_idle).sorted_by_key(|&(_, span)| Reverse(span));
        let count = idle.len() / 2;
        let forgotten: HashSet<u32> = idle.take(count).map(|(clause, _)| clause).collect();
        self.learner.mortal.retain(|(clause, _)| !forgotten.contains(clause));
        for watchers in &mut self.watches {
            watchers.retain(|watch| !forgotten.contains(&watch.clause));
        }
    }
}
