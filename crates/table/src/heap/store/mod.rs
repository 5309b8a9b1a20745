//! Sets of positions, each stored once, in an arena that threads share without locks.

mod renewal;

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicU32, AtomicUsize};

use nimstrata_core::budget::Stop;

use super::pages::{prefetch, zeroed};

/// A set of positions: 0 and 1 are the leaves, and any other is the place of its node in the arena.
pub type Set = u32;

/// The most children that a node of an unbounded level can have.
pub const LONGEST_LOOP: usize = (1 << 10) - 1;
/// The largest budget that a node can have.
pub const LARGEST_BUDGET: u64 = (1 << 20) - 1;
/// The words that a thread takes from the arena at a time.
const CHUNK: usize = 1 << 10;
/// The place after the leaves.
const FIRST_NODE: usize = 2;

/// The first word of a node: its level, and its budget or (on an unbounded level) its loop start and length.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Head(u32);

impl Head {
    pub fn bounded(level: usize, budget: u32) -> Self {
        Self((level as u32) << 21 | budget)
    }

    pub fn unbounded(level: usize, loop_start: usize, length: usize) -> Self {
        Self((level << 21 | 1 << 20 | loop_start << 10 | length) as u32)
    }

    pub fn level(self) -> usize {
        (self.0 >> 21) as usize
    }

    pub fn budget(self) -> Option<u32> {
        (self.0 >> 20 & 1 == 0).then_some(self.0 & LARGEST_BUDGET as u32)
    }

    /// Only for an unbounded level.
    pub fn loop_start(self) -> usize {
        self.0 as usize >> 10 & LONGEST_LOOP
    }
}

/// A node, as it lies in the arena.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub head: Head,
    words: &'a [AtomicU32],
}

impl<'a> View<'a> {
    pub fn length(self) -> usize {
        self.words.len()
    }

    /// Only for an unbounded level.
    pub fn period(self) -> usize {
        self.length() - self.head.loop_start()
    }

    /// The child for `count` heaps, which must be within the budget.
    #[inline(always)]
    pub fn child(self, count: usize) -> Set {
        let round_the_loop = || &self.words[self.head.loop_start() + (count - self.length()) % self.period()];
        self.words.get(count).unwrap_or_else(round_the_loop).load(Relaxed)
    }

    #[inline(always)]
    pub fn children(self) -> impl Iterator<Item = Set> + use<'a> {
        self.words.iter().map(|word| word.load(Relaxed))
    }
}

pub struct Store<'a> {
    costs: &'a [u32],
    words: Vec<AtomicU32>,
    taken: AtomicUsize,
    /// Open addressing. An entry is a set, with some bits of its hash in the bits that no set uses.
    index: Vec<AtomicU32>,
    id_bits: u32,
}

impl<'a> Store<'a> {
    /// An arena of `2^id_bits` words.
    pub fn new(costs: &'a [u32], id_bits: u32) -> Result<Self, Stop> {
        Ok(Self { costs, words: zeroed(id_bits)?, taken: FIRST_NODE.into(), index: zeroed(id_bits - 1)?, id_bits })
    }

    /// The words that have been handed out.
    fn used(&self) -> usize {
        self.taken.load(Relaxed).min(self.words.len())
    }

    /// Frees the index, after which sets can be read but not made.
    pub fn retire(&mut self) {
        self.index = Vec::new();
    }

    /// Starts to load a node, which may run into a second cache line.
    #[inline(always)]
    pub fn prefetch(&self, set: Set) {
        let start = self.words.as_ptr().wrapping_add(set as usize);
        prefetch(start);
        prefetch(start.wrapping_add(7));
    }

    #[inline(always)]
    pub fn view(&self, set: Set) -> View<'_> {
        let head = Head(self.words[set as usize].load(Relaxed));
        let length = match head.budget() {
            Some(budget) => (budget / self.costs[head.level()]) as usize + 1,
            None => head.0 as usize & LONGEST_LOOP,
        };
        View { head, words: &self.words[set as usize + 1..][..length] }
    }

    /// A node with the same head as `model`.
    #[inline(always)]
    pub fn view_like(&self, set: Set, model: View<'_>) -> View<'_> {
        View { head: model.head, words: &self.words[set as usize + 1..][..model.length()] }
    }

    /// The set with this node, or `None` if the arena is full. `room` is the calling thread's part of the arena.
    #[inline]
    pub fn intern(&self, head: Head, children: &[Set], room: &mut Range<usize>) -> Option<Set> {
        self.intern_hashed(hash(head, children.iter().copied()), head, children, room)
    }

    /// Like [`Self::intern`], when the [`hash`] is known.
    #[inline(always)]
    pub fn intern_hashed(&self, hash: u64, head: Head, children: &[Set], room: &mut Range<usize>) -> Option<Set> {
        let (mut place, tag) = self.locate(hash);
        loop {
            let mut entry = self.index[place].load(Acquire);
            if entry == 0 {
                let size = node_size(children.len());
                let set = self.write(head, children, size, room)?;
                match self.index[place].compare_exchange(0, tag | set, AcqRel, Acquire) {
                    Ok(_) => {
                        room.start += size;
                        return Some(set);
                    }
                    Err(rival) => entry = rival,
                }
            }
            let set = entry ^ tag;
            if set >> self.id_bits == 0 && self.holds(set, head, children) {
                return Some(set);
            }
            place = (place + 1) & (self.index.len() - 1);
        }
    }

    /// Where in the index the search for a node starts, and the tag of its entry.
    #[inline(always)]
    fn locate(&self, hash: u64) -> (usize, u32) {
        ((hash >> (65 - self.id_bits)) as usize, (hash >> 24 << self.id_bits) as u32)
    }

    /// Starts to load the part of the index where a node with this hash belongs.
    #[inline(always)]
    pub fn expect(&self, hash: u64) {
        prefetch(&self.index[self.locate(hash).0]);
    }

    /// Starts to load the node that is most likely to have this hash.
    #[inline(always)]
    pub fn expect_match(&self, hash: u64) {
        let (place, tag) = self.locate(hash);
        let candidates = (0..2).map(|probe| self.index[(place + probe) & (self.index.len() - 1)].load(Relaxed) ^ tag);
        let set = candidates.fold(u32::MAX, u32::min);
        self.prefetch(select_unpredictable(set >> self.id_bits == 0, set, 0));
    }

    #[inline(always)]
    fn holds(&self, set: Set, head: Head, children: &[Set]) -> bool {
        let words = &self.words[set as usize..];
        words[0].load(Relaxed) == head.0
            && words[1..].iter().zip(children).all(|(word, &child)| word.load(Relaxed) == child)
    }

    #[inline(always)]
    fn write(&self, head: Head, children: &[Set], size: usize, room: &mut Range<usize>) -> Option<Set> {
        if room.len() < size {
            let start = self.taken.fetch_add(size + CHUNK, Relaxed);
            *room = Some(start..start + size + CHUNK).filter(|room| room.end <= self.words.len())?;
        }
        let words = &self.words[room.clone()];
        words[0].store(head.0, Relaxed);
        words[1..].iter().zip(children).for_each(|(word, &child)| word.store(child, Relaxed));
        Some(room.start as Set)
    }
}

/// The words that a node takes. There are at least three, which keeps the index at most two thirds full.
#[inline(always)]
fn node_size(children: usize) -> usize {
    1 + children.max(2)
}

#[inline(always)]
pub fn hash(head: Head, children: impl Iterator<Item = Set>) -> u64 {
    let mix = |hash: u64, word: u32| (hash.rotate_left(26) ^ u64::from(word)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    children.fold(mix(0, head.0), mix)
}
