//! Records what each clause was derived from, so that a proof holds only what its contradiction needs.

use std::collections::BTreeSet;

use itertools::Itertools;
use nimstrata_check::Clause;

use super::arena::Arena;
use super::trail::Reason;

/// The number of a clause that the checker has without being told.
pub const GIVEN: u32 = u32::MAX;

#[derive(Clone, Default)]
pub struct Record {
    pub entries: Vec<Entry>,
    /// The premises of all entries, one after the other, and then those of the clause that is being derived.
    premises: Vec<Reason>,
}

#[derive(Clone)]
pub struct Entry {
    /// Where the clause starts in the arena.
    clause: u32,
    premises_end: usize,
    /// Set if the clause holds by arithmetic.
    lemma: Option<Box<Clause>>,
    /// The number of the last clause that was derived from it.
    pub last_use: usize,
}

impl Record {
    /// Notes a premise of the clause that is being derived.
    #[inline]
    pub fn rely_on(&mut self, reason: Reason, arena: &Arena) {
        if let Reason::Clause(clause) = reason {
            let next = self.entries.len();
            let Some(entry) = self.entries.get_mut(arena.number(clause)) else { return };
            entry.last_use = next;
        }
        self.premises.push(reason);
    }

    /// The number of the clause that `arena` stores next: a lemma, or what the premises since the last clause give.
    pub fn close(&mut self, arena: &Arena, lemma: Option<Clause>) -> u32 {
        let (premises_end, last_use) = (self.premises.len(), self.entries.len());
        self.entries.push(Entry { clause: arena.end(), premises_end, lemma: lemma.map(Box::new), last_use });
        last_use as u32
    }

    /// The rules of the theory and the clauses on which the premises since the last clause rest.
    pub fn proof(&self, arena: &Arena) -> (BTreeSet<u32>, Vec<Clause>) {
        let (mut is_needed, mut rules) = (vec![false; self.entries.len() + 1], BTreeSet::new());
        is_needed[self.entries.len()] = true;
        let mut end = self.premises.len();
        for number in (0..=self.entries.len()).rev() {
            let start = number.checked_sub(1).map_or(0, |before| self.entries[before].premises_end);
            for &premise in &self.premises[start..if is_needed[number] { end } else { start }] {
                match premise {
                    Reason::Clause(clause) => is_needed[arena.number(clause)] = true,
                    Reason::Theory(rule) => rules.extend([rule]),
                    Reason::Decision => {}
                }
            }
            end = start;
        }
        let written = |(entry, _): (&Entry, bool)| match &entry.lemma {
            Some(lemma) => Clause::clone(lemma),
            None => {
                Clause(arena.literals(entry.clause).iter().map(|each| each ^ 1).sorted_unstable().collect(), vec![])
            }
        };
        (rules, self.entries.iter().zip(is_needed).filter(|&(_, is_needed)| is_needed).map(written).collect())
    }
}
