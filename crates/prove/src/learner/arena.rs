//! Stores clauses, and finds those that force a literal by watching two literals of each.

use hashbrown::HashSet;
use nimstrata_check::gates::Literal;

use super::trail::{Reason, Trail};

#[derive(Clone, Copy)]
struct Watch {
    /// Where the clause starts.
    clause: u32,
    /// Another of its literals. If that is true, the clause need not be read.
    hint: Literal,
    is_binary: bool,
}

#[derive(Clone, Default)]
pub struct Arena {
    /// Each clause is its length, its number in the record, and its literals, of which the first two are watched.
    words: Vec<u32>,
    watches: Vec<Vec<Watch>>,
    /// Steps of propagation that have not been charged yet.
    pub work: usize,
}

impl Arena {
    pub fn grow(&mut self, propositions: usize) {
        self.watches.resize(2 * propositions, Vec::new());
    }

    /// Where the next clause will start.
    pub fn end(&self) -> u32 {
        self.words.len() as u32
    }

    pub fn store(&mut self, literals: &[Literal], number: u32) -> u32 {
        let clause = self.end();
        self.words.extend([literals.len() as u32, number]);
        self.words.extend(literals);
        if let [first, second, ..] = *literals {
            let is_binary = literals.len() == 2;
            self.watches[first as usize].push(Watch { clause, hint: second, is_binary });
            self.watches[second as usize].push(Watch { clause, hint: first, is_binary });
        }
        clause
    }

    pub fn number(&self, clause: u32) -> usize {
        self.words[clause as usize + 1] as usize
    }

    pub fn literals(&self, clause: u32) -> &[Literal] {
        &self.words[clause as usize + 2..][..self.words[clause as usize] as usize]
    }

    /// Stops watching these clauses. They stay stored, since a proof may need them.
    pub fn forget(&mut self, clauses: &HashSet<u32>) {
        self.watches.iter_mut().for_each(|watchers| watchers.retain(|watch| !clauses.contains(&watch.clause)));
    }

    /// Assigns what is forced now that `falsified` is false. Returns a clause that fails, if one does.
    pub fn visit_watchers(&mut self, falsified: Literal, trail: &mut Trail) -> Option<u32> {
        let mut watchers = std::mem::take(&mut self.watches[falsified as usize]);
        self.work += 1 + watchers.len();
        let mut failed = None;
        watchers.retain_mut(|watch| {
            if trail.holds(watch.hint) || failed.is_some() {
                return true;
            }
            if !watch.is_binary {
                let start = watch.clause as usize;
                let length = self.words[start] as usize;
                let literals = &mut self.words[start + 2..][..length];
                watch.hint = literals[0] ^ literals[1] ^ falsified;
                if trail.holds(watch.hint) {
                    return true;
                }
                if let Some(spare) = literals[2..].iter().position(|&literal| !trail.holds(literal ^ 1)) {
                    (literals[0], literals[1], literals[2 + spare]) = (watch.hint, literals[2 + spare], falsified);
                    self.watches[literals[1] as usize].push(*watch);
                    return false;
                }
            }
            if trail.holds(watch.hint ^ 1) {
                failed = Some(watch.clause);
            } else {
                trail.assign(watch.hint, Reason::Clause(watch.clause));
            }
            true
        });
        self.watches[falsified as usize] = watchers;
        failed
    }
}
