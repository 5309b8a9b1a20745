//! Grundy values of single heaps, and their period when the periodicity theorem proves one.
//!
//! docs/outcome.md proves the theorem, for finite codes and for codes with a repeating tail.

#[cfg(test)]
mod tests;
mod value_set;

use std::collections::VecDeque;

use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::game::{HeapRules, Periodic};

use self::value_set::ValueSet;

/// The Grundy values of a heap game in normal play, computed as far as they are asked for.
#[derive(Clone, Debug)]
pub struct GrundySequence {
    rules: HeapRules,
    /// The value of each heap from 0 on.
    values: Vec<u32>,
    /// The values of the ways to split each of the latest heaps in two, newest first.
    splits: VecDeque<ValueSet>,
    /// The values that the tail of the code reaches from each of the latest heaps, newest first.
    by_tail: VecDeque<ValueSet>,
    largest: u32,
    period: Option<Periodic>,
    /// The number of values at which to look for a period again.
    next_look: usize,
}

impl GrundySequence {
    pub fn new(rules: &HeapRules) -> Self {
        let (splits, by_tail) = Default::default();
        Self { rules: rules.clone(), values: vec![0], splits, by_tail, largest: 0, period: None, next_look: 16 }
    }

    /// The Grundy value of one heap.
    pub fn value(&mut self, heap: u64, budget: &Budget) -> Result<u32, Stop> {
        loop {
            if let Some(value) = self.known(heap) {
                return Ok(value);
            }
            self.extend(budget)?;
        }
    }

    /// The value of `heap`, if it is computed or follows from a proved period.
    pub fn known(&self, heap: u64) -> Option<u32> {
        let like = self.period.map_or(heap, |period| period.representative(heap));
        self.values.get(usize::try_from(like).ok()?).copied()
    }

    /// Computes values until a period is proved. It is the least one, with the earliest start.
    pub fn prove_period(&mut self, budget: &Budget) -> Result<Periodic, Stop> {
        loop {
            match self.period {
                Some(period) => return Ok(period),
                None => self.extend(budget)?,
            }
        }
    }

    /// The period, if one has been proved so far.
    pub fn period(&self) -> Option<Periodic> {
        self.period
    }

    /// The values computed so far, from heap 0 on.
    pub fn values(&self) -> &[u32] {
        &self.values
    }

    fn extend(&mut self, budget: &Budget) -> Result<(), Stop> {
        let heap = self.values.len();
        let (length, tail, splits) = match &self.rules {
            HeapRules::Octal { digits, tail } => {
                (digits.len(), tail.len(), digits.iter().chain(tail).any(|digit| digit & 4 != 0))
            }
            HeapRules::Listed(_) => (0, 0, false),
        };
        let set_words = 1 + self.largest as usize / 64;
        budget.spend((4 + (usize::from(splits) * heap / 2 + (length + tail) * set_words) / 64) as u64)?;
        let reached = match &self.rules {
            HeapRules::Octal { digits, tail } => {
                let split = if splits { self.split_values(heap) } else { ValueSet::default() };
                self.splits.push_front(split);
                self.splits.truncate(digits.len() + tail.len());
                // The digits after the first round of the tail reach what the whole tail reaches from a smaller heap.
                let mut reached = ValueSet::default();
                if !tail.is_empty() {
                    if self.by_tail.len() == tail.len() {
                        reached = self.by_tail.pop_back().unwrap_or_default();
                    }
                    self.reach(heap, tail, digits.len(), &mut reached);
                    self.by_tail.push_front(reached.clone());
                }
                self.reach(heap, digits, 0, &mut reached);
                reached
            }
            listed => {
                let sum = |left: &Vec<u32>| left.iter().fold(0, |sum, &part| sum ^ self.values[part as usize]);
                listed.options(heap as u32).iter().map(sum).collect()
            }
        };
        self.values.push(reached.least_absent());
        self.largest = self.largest.max(self.values[heap]);
        if self.values.len() >= self.next_look {
            self.next_look += self.next_look / 4;
            self.period = self.proved_period();
        }
        Ok(())
    }

    /// Adds what `digits`, the first of which takes `first` beans, reach from `heap`.
    fn reach(&self, heap: usize, digits: &[u8], first: usize, reached: &mut ValueSet) {
        for (taken, digit) in (first..=heap).zip(digits) {
            let rest = heap - taken;
            if digit & 1 != 0 && rest == 0 || digit & 2 != 0 && rest > 0 {
                reached.insert(self.values[rest]);
            }
            if digit & 4 != 0 && rest > 0 {
                reached.insert_all(&self.splits[taken]);
            }
        }
    }

    fn split_values(&self, heap: usize) -> ValueSet {
        // Bytes, unlike bits, can be marked without waiting for the mark before.
        let mut marks = vec![false; (self.largest as usize + 1).next_power_of_two()];
        let pairs = self.values[1..=heap / 2].iter().zip(self.values.iter().rev());
        pairs.for_each(|(smaller, larger)| marks[(smaller ^ larger) as usize] = true);
        (0..).zip(marks).filter_map(|(value, marked)| marked.then_some(value)).collect()
    }

    /// The least period that the values so far prove. Listed rules end at a last heap, and have none.
    fn proved_period(&self) -> Option<Periodic> {
        let known = self.values.len();
        let HeapRules::Octal { digits, tail } = &self.rules else { return None };
        let (length, tail) = (digits.len(), tail.len().max(1));
        let proves = |&period: &usize| 2 * self.repeats_from(period).max(1) + 3 * period + length <= known;
        let proved = (tail..=known / 3).step_by(tail).find(proves)?;
        // A period of the values need not be a multiple of the tail's length, though the theorem's must be.
        let start = self.repeats_from(proved);
        let period = (1..=proved).find(|&part| proved % part == 0 && self.repeats_from(part) <= start)?;
        Some(Periodic { start: start as u32, period: period as u32 })
    }

    /// The least heap from which on the values so far repeat with `period`.
    fn repeats_from(&self, period: usize) -> usize {
        let mut pairs = self.values.iter().zip(&self.values[period..]);
        pairs.rposition(|(value, later)| value != later).map_or(0, |last| last + 1)
    }
}
