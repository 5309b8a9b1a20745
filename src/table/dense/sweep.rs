//! Solves the layers in order of cost. The vectors of one layer are independent, so its chunks run in parallel.

use std::collections::VecDeque;
use std::ops::Range;

use rayon::prelude::*;

use super::layout::Layout;
use super::signals::Signals;
use crate::budget::{Budget, Stop};

/// Vectors in a chunk. It is a multiple of 64, so that chunks never share a word of outcomes.
const CHUNK: usize = 1 << 12;

/// Fills `bits` with the outcomes of each layer, from the word `starts[cost]` on.
pub fn solve(
    layout: &Layout,
    signals: &Signals,
    terminal_is_p: bool,
    starts: &[usize],
    bits: &mut [u64],
    budget: &Budget,
) -> Result<(), Stop> {
    let longest_step = signals.steps.iter().map(|step| step.cost as usize).max().unwrap_or(0);
    // The signals sent by the latest layers, newest first. Older ones are out of reach of every step.
    let mut history: VecDeque<Vec<u64>> = VecDeque::new();
    for cost in 0..=layout.top {
        let vectors = layout.layer(cost) as usize;
        let outcomes = &mut bits[starts[cost as usize]..starts[cost as usize + 1]];
        // Nobody listens to the last layer, which in many variables is larger than all others together.
        let mut sent = zeros(if cost < layout.top { vectors * signals.words } else { 0 }, budget)?;
        let mut sent_chunks = sent.chunks_mut(CHUNK * signals.words);
        let chunks = outcomes.chunks_mut(CHUNK / 64 * signals.places.len());
        let chunks: Vec<_> = chunks.map(|outcomes| (outcomes, sent_chunks.next().unwrap_or_default())).collect();
        let layer = Layer { layout, signals, terminal_is_p, cost, history: &history };
        chunks.into_par_iter().enumerate().try_for_each(|(chunk, (outcomes, sent))| {
            let range = chunk * CHUNK..vectors.min((chunk + 1) * CHUNK);
            budget.check()?;
            layer.solve_chunk(range, outcomes, sent);
            Ok(())
        })?;
        history.push_front(sent);
        history.truncate(longest_step);
    }
    Ok(())
}

/// The units of work that [`solve`] takes.
pub fn work(layout: &Layout, signals: &Signals) -> u64 {
    let vectors: u64 = (0..=layout.top).map(|cost| layout.layer(cost)).sum();
    vectors.saturating_mul((signals.steps.len() + signals.places.len()) as u64) / 16 + 4 * layout.top
}

/// Zeroed words, if the budget and the system have room for them.
pub fn zeros(length: usize, budget: &Budget) -> Result<Vec<u64>, Stop> {
    budget.reserve(8 * length as u64)?;
    let mut words = Vec::new();
    words.try_reserve_exact(length).map_err(|_| Stop::Memory)?;
    words.resize(length, 0);
    Ok(words)
}

struct Layer<'a> {
    layout: &'a Layout,
    signals: &'a Signals,
    terminal_is_p: bool,
    cost: u64,
    history: &'a VecDeque<Vec<u64>>,
}

impl Layer<'_> {
    fn solve_chunk(&self, range: Range<usize>, outcomes: &mut [u64], sent: &mut [u64]) {
        let steps = self.signals.steps.iter().enumerate().filter(|(_, step)| step.cost <= self.cost);
        let neighbours = steps.map(|(index, step)| Neighbour {
            step: index,
            cost: self.cost - step.cost,
            index: 0,
            sent: &self.history[step.cost as usize - 1],
        });
        let words = self.signals.words;
        let (heard, legal) = (vec![0; words], vec![0; words]);
        let mut walk = Walk { layer: self, range, outcomes, sent, neighbours: neighbours.collect(), heard, legal };
        walk.descend(0, self.cost, 0, 0);
    }
}

/// The vector one step away from the one being built, as far as its entries are chosen.
#[derive(Clone, Copy)]
struct Neighbour<'a> {
    step: usize,
    /// What its remaining entries cost.
    cost: u64,
    /// The first index in its layer that agrees with the chosen entries.
    index: u64,
    sent: &'a [u64],
}

/// Chooses entries one by one and carries the neighbours' indices along, so that none is ranked from scratch.
struct Walk<'a> {
    layer: &'a Layer<'a>,
    range: Range<usize>,
    outcomes: &'a mut [u64],
    sent: &'a mut [u64],
    /// A stack with, for each chosen entry, the neighbours that have no negative entry so far.
    neighbours: Vec<Neighbour<'a>>,
    heard: Vec<u64>,
    legal: Vec<u64>,
}

impl Walk<'_> {
    /// Solves the vectors from `index` on whose entries from `entry` on cost `cost`. Their neighbours start at `first`.
    fn descend(&mut self, entry: usize, cost: u64, mut index: usize, first: usize) {
        let Layer { layout, signals, .. } = self.layer;
        let end = self.neighbours.len();
        let settled = |neighbour: &Neighbour| signals.steps[neighbour.step].end <= entry;
        // The cost fixes the last entry, and a neighbour's last entry is not negative since its cost is not.
        if entry + 1 >= layout.dimensions() || cost == 0 && self.neighbours[first..].iter().all(settled) {
            return if signals.words == 1 {
                self.decide(index, first, 1)
            } else {
                self.decide(index, first, signals.words)
            };
        }
        let weight = layout.weights[entry];
        for value in layout.values(entry, cost) {
            let rest = cost - value * weight;
            let ways = layout.ways(entry + 1, rest) as usize;
            if ways > 0 && index + ways > self.range.start {
                for slot in first..end {
                    let neighbour = self.neighbours[slot];
                    let lowered = value as i64 - signals.steps[neighbour.step].vector[entry];
                    let rest = neighbour.cost as i64 - lowered * weight as i64;
                    if lowered >= 0 && rest >= 0 {
                        let index = neighbour.index + layout.preceding(entry, neighbour.cost, rest as u64);
                        self.neighbours.push(Neighbour { cost: rest as u64, index, ..neighbour });
                    }
                }
                self.descend(entry + 1, rest, index, end);
                self.neighbours.truncate(end);
            }
            index += ways;
            if index >= self.range.end {
                return;
            }
        }
    }

    /// Settles every place of the token on one vector. It is inlined so that the usual single word needs no loops.
    #[inline(always)]
    fn decide(&mut self, index: usize, first: usize, words: usize) {
        let signals = self.layer.signals;
        let (heard, legal) = (&mut self.heard[..words], &mut self.legal[..words]);
        heard.fill(0);
        legal.fill(0);
        for neighbour in &self.neighbours[first..] {
            let carries = &signals.steps[neighbour.step].carries;
            for word in 0..words {
                heard[word] |= neighbour.sent[neighbour.index as usize * words + word] & carries[word];
                legal[word] |= carries[word];
            }
        }
        let index = index - self.range.start;
        let sent = self.sent.get_mut(index * words..(index + 1) * words).unwrap_or_default();
        for (word, sent) in sent.iter_mut().enumerate() {
            *sent = heard[word] & signals.relayed[word];
        }
        for (place, bit) in signals.places.iter().zip(index * signals.places.len()..) {
            let meets = |mask: &[u64]| (0..words).any(|word| mask[word] & place.hears[word] != 0);
            if !meets(heard) && (self.layer.terminal_is_p || meets(legal)) {
                self.outcomes[bit / 64] |= 1 << (bit % 64);
                sent.iter_mut().zip(&place.raises).for_each(|(sent, raised)| *sent |= raised);
            }
        }
    }
}
