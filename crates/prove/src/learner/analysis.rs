//! Finds a short cause for a conflict, by resolving back to the first unique implication point.

use std::cmp::Reverse;

use nimstrata_check::gates::Literal;

use super::activity::Activity;
use super::arena::Arena;
use super::record::Record;
use super::theory::Theory;
use super::trail::{Reason, Trail, proposition};

const DEEPEST_SHORTENING: usize = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Unseen,
    /// It is in the clause, or follows from literals that are.
    Known,
    /// It does not follow from the literals of the clause.
    Needed,
}

/// Working space that is kept from one conflict to the next.
#[derive(Clone, Default)]
pub struct Scratch {
    marks: Vec<Mark>,
    marked: Vec<usize>,
    /// A stack of the causes that are being looked at.
    causes: Vec<Literal>,
}

impl Scratch {
    pub fn grow(&mut self, propositions: usize) {
        self.marks.resize(propositions, Mark::Unseen);
    }

    fn mark(&mut self, literal: Literal, mark: Mark) {
        self.marks[proposition(literal)] = mark;
        self.marked.push(proposition(literal));
    }
}

pub struct Analysis<'a, T> {
    pub trail: &'a Trail,
    pub arena: &'a Arena,
    pub theory: &'a T,
    pub record: &'a mut Record,
    pub scratch: &'a mut Scratch,
}

impl<T: Theory> Analysis<'_, T> {
    /// True literals that cannot all hold, the latest first. At most one is of the current level.
    pub fn causes_of(mut self, failed: Reason, activity: &mut Activity) -> Vec<Literal> {
        let (trail, mut reason, mut forced) = (self.trail, failed, None);
        let (mut causes, mut open, mut place) = (Vec::new(), 0, trail.literals.len());
        loop {
            self.record.rely_on(reason, self.arena);
            self.push_causes(reason, forced);
            while let Some(cause) = self.scratch.causes.pop() {
                let level = trail.of(cause).level as usize;
                if level > 0 && self.scratch.marks[proposition(cause)] == Mark::Unseen {
                    self.scratch.mark(cause, Mark::Known);
                    activity.reward(proposition(cause));
                    if level == trail.decisions.len() { open += 1 } else { causes.push(cause) }
                }
            }
            // A theory can explain its failure by earlier levels alone.
            if open == 0 {
                forced = None;
                break;
            }
            let is_unseen = |literal: &&Literal| self.scratch.marks[proposition(**literal)] == Mark::Unseen;
            place -= 1 + trail.literals[..place].iter().rev().take_while(is_unseen).count();
            (reason, forced, open) = (trail.of(trail.literals[place]).reason, Some(trail.literals[place]), open - 1);
            if open == 0 {
                break;
            }
        }
        causes.retain(|&literal| !self.follows(literal, 0));
        causes.extend(forced);
        causes.sort_unstable_by_key(|&literal| Reverse(trail.of(literal).place));
        self.scratch.marked.drain(..).for_each(|marked| self.scratch.marks[marked] = Mark::Unseen);
        causes
    }

    /// Pushes the true literals that, for `reason`, force `forced` or else a conflict.
    fn push_causes(&mut self, reason: Reason, forced: Option<Literal>) {
        match reason {
            Reason::Decision => {}
            Reason::Clause(clause) => {
                let others = self.arena.literals(clause).iter().filter(|&&each| Some(each) != forced);
                self.scratch.causes.extend(others.map(|each| each ^ 1));
            }
            Reason::Theory(rule) => self.theory.explain(self.trail, rule, forced, &mut self.scratch.causes),
        }
    }

    /// Whether the causes of `literal` all follow from the literals of the clause.
    fn follows(&mut self, literal: Literal, depth: usize) -> bool {
        let reason = self.trail.of(literal).reason;
        if reason == Reason::Decision || depth > DEEPEST_SHORTENING {
            return false;
        }
        let base = self.scratch.causes.len();
        self.push_causes(reason, Some(literal));
        let follows = (base..self.scratch.causes.len()).all(|index| {
            let cause = self.scratch.causes[index];
            match self.scratch.marks[proposition(cause)] {
                Mark::Unseen if self.trail.of(cause).level > 0 => {
                    let follows = self.follows(cause, depth + 1);
                    self.scratch.mark(cause, if follows { Mark::Known } else { Mark::Needed });
                    follows
                }
                mark => mark != Mark::Needed,
            }
        });
        self.scratch.causes.truncate(base);
        if follows {
            self.record.rely_on(reason, self.arena);
        }
        follows
    }
}
