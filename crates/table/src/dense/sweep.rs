//! Solves the layers in order of cost. The vectors of one layer are independent, so its chunks run in parallel.

use std::collections::VecDeque;
use std::ops::Range;

use nimstrata_core::budget::{Budget, Stop};
use rayon::prelude::*;

use super::layout::Layout;
use super::signals::Signals;

/// Vectors in a chunk. It is a multiple of 64, so that chunks never share a word of outcomes.
const CHUNK: usize = 1 << 12;

/// The outcomes of each layer, from the word `starts[cost]` on.
pub fn solve(
    layout: &Layout,
    signals: &Signals,
    terminal_is_p: bool,
    starts: &[usize],
    budget: &Budget,
) -> Result<Vec<u64>, Stop> {
    let mut bits = zeros(starts[starts.len() - 1], budget)?;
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
    Ok(bits)
}

/// The units of work that [`solve`] takes.
pub fn work(layout: &Layout, signals: &Signals) -> u64 {
    let vectors: u64 = (0..=layout.top).map(|cost| layout.layer(cost)).sum();
    vectors.saturating_mul((signals.steps.len() + signals.places.len()) as u64) / 16 + 4 * layout.top
}

/// Zeroed words, if the budget and the system have room for them.
pub fn zeros<T: Clone + Default>(length: usize, budget: &Budget) -> Result<Vec<T>, Stop> {
    budget.reserve((size_of::<T>() * length) as u64)?;
    let mut words = Vec::new();
    words.try_reserve_exact(length).map_err(|_| Stop::Memory)?;
    while words.len() < length {
        budget.check()?;
        words.resize(length.min(words.len() + (1 << 22)), T::default());
    }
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
        let (heard, legal) = (vec![0; range.len() * self.signals.words], vec![0; range.len() * self.signals.words]);
        let mut walk = Walk { layer: self, range, neighbours: neighbours.collect(), heard, legal };
        walk.descend(0, self.cost, 0, 0);
        match self.signals.words {
            1 => self.decide(&walk, outcomes, sent, 1),
            words => self.decide(&walk, outcomes, sent, words),
        }
    }

    /// Settles every place of the token on each vector. It is inlined so that the usual single word needs no loops.
    #[inline(always)]
    fn decide(&self, walk: &Walk, outcomes: &mut [u64], sent: &mut [u64], words: usize) {
        let Signals { places, relayed, .. } = self.signals;
        let mut sent = sent.chunks_exact_mut(words);
        for (index, (heard, legal)) in walk.heard.chunks_exact(words).zip(walk.legal.chunks_exact(words)).enumerate() {
            let sent = sent.next().unwrap_or_default();
            itertools::izip!(&mut *sent, heard, relayed).for_each(|(sent, heard, relayed)| *sent = heard & relayed);
            for (place, bit) in places.iter().zip(index * places.len()..) {
                let meets = |mask: &[u64]| (0..words).any(|word| mask[word] & place.hears[word] != 0);
                let is_p = u64::from(!meets(heard) & (self.terminal_is_p | meets(legal)));
                outcomes[bit / 64] |= is_p << (bit % 64);
                sent.iter_mut().zip(&place.raises).for_each(|(sent, raised)| *sent |= raised & is_p.wrapping_neg());
            }
        }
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
    /// A stack with, for each chosen entry, the neighbours that have no negative entry so far.
    neighbours: Vec<Neighbour<'a>>,
    /// For each vector of the range, the signals that reach it, and those of the moves that are legal there.
    heard: Vec<u64>,
    legal: Vec<u64>,
}

impl Walk<'_> {
    /// Gathers for the vectors from `index` on whose entries from `entry` on cost `cost`.
    /// Their neighbours start at `first`.
    fn descend(&mut self, entry: usize, cost: u64, mut index: usize, first: usize) {
        let Layer { layout, signals, .. } = self.layer;
        let end = self.neighbours.len();
        let settled = |neighbour: &Neighbour| signals.steps[neighbour.step].end <= entry;
        // The cost fixes the last entry, and a neighbour's last entry is not negative since its cost is not.
        if entry + 1 >= layout.dimensions() || cost == 0 && self.neighbours[first..].iter().all(settled) {
            return (first..end).for_each(|slot| self.listen(self.neighbours[slot], index..index + 1));
        }
        let weight = layout.weights[entry];
        if layout.weights[entry..] == [1, 1] {
            return self.gather_run(entry, cost, index, first);
        }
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

    /// Gathers over the last two entries at once. As one rises the other falls, and each neighbour moves in step.
    fn gather_run(&mut self, entry: usize, cost: u64, index: usize, first: usize) {
        let Layer { layout, signals, .. } = self.layer;
        let least = cost.saturating_sub(layout.sides[entry + 1]) as i64;
        let most = cost.min(layout.sides[entry]) as i64;
        for slot in first..self.neighbours.len() {
            let mut neighbour = self.neighbours[slot];
            let taken = signals.steps[neighbour.step].vector[entry];
            let (from, to) = (least.max(taken), most.min(taken + neighbour.cost as i64));
            if from <= to {
                neighbour.index += layout.preceding(entry, neighbour.cost, neighbour.cost - (from - taken) as u64);
                self.listen(neighbour, index + (from - least) as usize..index + (to - least) as usize + 1);
            }
        }
    }

    /// Lets each of `vectors` that is in the range hear its neighbour. That of the first is `neighbour`.
    #[inline(always)]
    fn listen(&mut self, neighbour: Neighbour, vectors: Range<usize>) {
        let carries = &self.layer.signals.steps[neighbour.step].carries;
        let (start, end) = (vectors.start.max(self.range.start), vectors.end.min(self.range.end));
        let words = carries.len();
        for (word, carried) in carries.iter().enumerate() {
            for vector in start..end {
                let (own, other) = (vector - self.range.start, neighbour.index as usize + vector - vectors.start);
                self.heard[own * words + word] |= neighbour.sent[other * words + word] & carried;
                self.legal[own * words + word] |= carried;
            }
        }
    }
}
