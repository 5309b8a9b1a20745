//! Records what each clause was derived from, so that a proof holds only what its contradiction needs.

use itertools::Itertools;
use nimstrata_check::{Clause, Step};
use nimstrata_core::formula::Linear;

use super::{Literal, Reason, Solver, proposition};

/// The number of a clause that the checker has without being told.
pub const GIVEN: u32 = u32::MAX;

#[derive(Clone, Default)]
pub struct Record {
    entries: Vec<Entry>,
    /// The premises of all entries, one after the other, and then those of the clause that is being derived.
    premises: Vec<Reason>,
    /// Clauses that hold by arithmetic, by their numbers.
    lemmas: Vec<(u32, Clause)>,
}

#[derive(Clone)]
struct Entry {
    /// Where the clause starts in the arena.
    clause: u32,
    premises_end: usize,
    /// The number of the last clause that was derived from it.
    last_use: usize,
}

impl Record {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn last_use(&self, number: u32) -> usize {
        self.entries[number as usize].last_use
    }

    /// The number of a new clause, which follows from the premises since the last one.
    pub fn close(&mut self, clause: u32) -> u32 {
        self.entries.push(Entry { clause, premises_end: self.premises.len(), last_use: self.entries.len() });
        self.entries.len() as u32 - 1
    }

    /// The premises of the clause with this number. One past the last is the contradiction.
    fn premises(&self, number: usize) -> &[Reason] {
        let start = number.checked_sub(1).map_or(0, |before| self.entries[before].premises_end);
        &self.premises[start..self.entries.get(number).map_or(self.premises.len(), |entry| entry.premises_end)]
    }
}

impl Solver<'_> {
    /// Notes a premise of the clause that is being derived.
    #[inline]
    pub(super) fn rely_on(&mut self, reason: Reason) {
        if let Reason::Clause(clause) = reason {
            let next = self.record.len();
            let Some(entry) = self.record.entries.get_mut(self.arena[clause as usize + 1] as usize) else { return };
            entry.last_use = next;
        }
        self.record.premises.push(reason);
    }

    /// Ends the search with a conflict that depends on no decision.
    pub(super) fn fail(&mut self, failed: Reason) {
        self.contradictory = true;
        self.rely_on(failed);
        for place in 0..self.trail.len() {
            self.rely_on(self.assignments[proposition(self.trail[place])].reason);
        }
    }

    /// Adds the clause that `facts` cannot all hold, as `refutation` shows.
    pub fn lemma(&mut self, facts: Vec<Literal>, refutation: Vec<Step>) {
        let clause = facts.iter().map(|fact| fact ^ 1).collect_vec();
        let number = self.record.close(self.arena.len() as u32);
        self.record.lemmas.push((number, Clause(facts, refutation)));
        self.add_at_root(&clause, number);
    }

    /// The balances and the clauses that the contradiction rests on.
    pub fn proof(&self) -> (Vec<Linear>, Vec<Clause>) {
        let (record, combinations) = (&self.record, &self.balances.combinations);
        let (mut is_needed, mut is_weighed) = (vec![false; record.len() + 1], vec![false; combinations.len()]);
        is_needed[record.len()] = true;
        for number in (0..=record.len()).rev() {
            for &premise in record.premises(number).iter().filter(|_| is_needed[number]).collect_vec() {
                match premise {
                    Reason::Clause(clause) => is_needed[self.arena[clause as usize + 1] as usize] = true,
                    Reason::Balance(balance) => is_weighed[balance as usize] = true,
                    Reason::Chosen => {}
                }
            }
        }
        let clause = |number: usize| match record.lemmas.binary_search_by_key(&(number as u32), |lemma| lemma.0) {
            Ok(lemma) => record.lemmas[lemma].1.clone(),
            Err(_) => {
                let literals = self.literals(record.entries[number].clause);
                Clause(literals.iter().map(|literal| literal ^ 1).sorted_unstable().collect(), Vec::new())
            }
        };
        let balances = combinations.iter().zip(is_weighed).filter(|&(_, is_weighed)| is_weighed);
        let numbers = (0..record.len()).filter(|&number| is_needed[number]);
        (balances.map(|(combination, _)| combination.clone()).collect(), numbers.map(clause).collect())
    }
}
