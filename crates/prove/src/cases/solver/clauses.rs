//! Stores clauses, and finds those that force a literal by watching two literals of each.

use super::{Literal, Reason, Solver};

#[derive(Clone, Copy)]
pub struct Watch {
    /// Where the clause starts in the arena.
    pub clause: u32,
    /// Another of its literals. If that is true, the clause need not be read.
    hint: Literal,
    is_binary: bool,
}

impl Solver<'_> {
    pub(super) fn store(&mut self, literals: &[Literal], number: u32) -> u32 {
        let clause = self.arena.len() as u32;
        self.arena.extend([literals.len() as u32, number]);
        self.arena.extend(literals);
        if let [first, second, ..] = *literals {
            let is_binary = literals.len() == 2;
            self.watches[first as usize].push(Watch { clause, hint: second, is_binary });
            self.watches[second as usize].push(Watch { clause, hint: first, is_binary });
        }
        clause
    }

    pub(super) fn literals(&self, clause: u32) -> &[Literal] {
        &self.arena[clause as usize + 2..][..self.arena[clause as usize] as usize]
    }

    /// Returns a clause that fails now that `falsified` is false, if one does.
    pub(super) fn visit_watchers(&mut self, falsified: Literal) -> Option<u32> {
        let mut watchers = std::mem::take(&mut self.watches[falsified as usize]);
        self.work += 1 + watchers.len();
        let mut failed = None;
        watchers.retain_mut(|watch| {
            if self.is_true[watch.hint as usize] || failed.is_some() {
                return true;
            }
            if !watch.is_binary {
                let start = watch.clause as usize;
                let length = self.arena[start] as usize;
                let literals = &mut self.arena[start + 2..][..length];
                watch.hint = literals[0] ^ literals[1] ^ falsified;
                if self.is_true[watch.hint as usize] {
                    return true;
                }
                if let Some(spare) = literals[2..].iter().position(|&literal| !self.is_true[literal as usize ^ 1]) {
                    (literals[0], literals[1], literals[2 + spare]) = (watch.hint, literals[2 + spare], falsified);
                    self.watches[literals[1] as usize].push(*watch);
                    return false;
                }
            }
            if self.is_true[watch.hint as usize ^ 1] {
                failed = Some(watch.clause);
            } else {
                self.assign(watch.hint, Reason::Clause(watch.clause));
            }
            true
        });
        self.watches[falsified as usize] = watchers;
        failed
    }
}
