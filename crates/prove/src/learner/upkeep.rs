//! Decides when to restart and which clauses to forget, by the number of levels that they span (Audemard and Simon).

use std::cmp::Reverse;

use hashbrown::HashSet;
use itertools::Itertools;

use super::arena::Arena;
use super::record::Record;

/// A restart comes when recent clauses span this many times as many levels as clauses do on the whole.
const RESTART_MARGIN: f64 = 1.1;
const SHORTEST_RUN: usize = 8;
/// A clause that spans no more levels than this is never forgotten.
const PRECIOUS: usize = 3;
const FORGET_EVERY: usize = 2000;

#[derive(Clone, Default)]
pub struct Upkeep {
    /// The clauses that may be forgotten, each with its span.
    forgettable: Vec<(u32, usize)>,
    conflicts: usize,
    last_restart: usize,
    recent_span: f64,
    total_span: f64,
}

impl Upkeep {
    /// Takes note of a new clause, and says whether to restart.
    pub fn after_learning(&mut self, clause: u32, span: usize, arena: &mut Arena, record: &Record) -> bool {
        self.forgettable.extend((span > PRECIOUS).then_some((clause, span)));
        self.conflicts += 1;
        self.total_span += span as f64;
        self.recent_span += (span as f64 - self.recent_span) / 32.0;
        if self.conflicts.is_multiple_of(FORGET_EVERY) {
            // The worse half of the clauses that have not been used lately goes.
            let lately = record.entries.len().saturating_sub(FORGET_EVERY);
            let is_idle = |&(clause, _): &(u32, usize)| record.entries[arena.number(clause)].last_use < lately;
            let idle = self.forgettable.iter().copied().filter(is_idle).sorted_by_key(|&(_, span)| Reverse(span));
            let count = idle.len() / 2;
            let forgotten: HashSet<u32> = idle.take(count).map(|(clause, _)| clause).collect();
            self.forgettable.retain(|(clause, _)| !forgotten.contains(clause));
            arena.forget(&forgotten);
        }
        let is_worse = self.recent_span > RESTART_MARGIN * self.total_span / self.conflicts as f64;
        let restart = is_worse && self.conflicts >= self.last_restart + SHORTEST_RUN;
        if restart {
            self.last_restart = self.conflicts;
        }
        restart
    }
}
