//! Makes room in an arena: by moving to a larger one, or by sliding the live nodes to its start.

use std::sync::atomic::AtomicU32;

use nimstrata_core::budget::{Budget, Stop};

use super::{FIRST_NODE, Set, Store, hash, node_size};
use crate::heap::pages::prefetch;

/// The nodes that are fetched from memory together.
const BATCH: usize = 256;

/// A bit for each word of an arena.
struct Marks(Vec<u64>);

impl Marks {
    fn new(words: usize) -> Self {
        Self(vec![0; words / 64])
    }

    /// Marks `word`, and tells whether it was unmarked.
    fn insert(&mut self, word: Set) -> bool {
        let (bits, bit) = (&mut self.0[word as usize / 64], 1 << (word % 64));
        std::mem::replace(bits, *bits | bit) & bit == 0
    }

    fn iter(&self) -> impl Iterator<Item = Set> {
        (0..).step_by(64).zip(&self.0).flat_map(|(start, &bits)| {
            let rests = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
            rests.take_while(|&bits| bits != 0).map(move |bits| start + bits.trailing_zeros())
        })
    }
}

/// The words that are kept. Each moves to the place that is the number of kept words before it.
pub struct Survivors {
    words: Marks,
    /// That number, for every 64th word.
    before: Vec<u32>,
    pub count: usize,
}

impl Survivors {
    pub fn new_name(&self, set: Set) -> Set {
        let block = set as usize / 64;
        self.before[block] + (self.words.0[block] & ((1 << (set % 64)) - 1)).count_ones()
    }
}

impl Store<'_> {
    /// The same sets under the same names, in a larger arena.
    pub fn grown(self, id_bits: u32, budget: &Budget) -> Result<Self, Stop> {
        let used = self.used();
        let Self { costs, mut words, index, .. } = self;
        // Marking where nodes start lets them be read in order, which is many times faster than through the index.
        let mut starts = Marks::new(words.len());
        for entry in index.into_iter().map(AtomicU32::into_inner).filter(|&entry| entry != 0) {
            starts.insert(entry & (words.len() - 1) as Set);
        }
        let mut grown = Self::new(costs, id_bits)?;
        words.truncate(used);
        *grown.taken.get_mut() = used;
        grown.words.iter_mut().zip(words).for_each(|(word, old)| *word = old);
        grown.add_to_index(starts.iter(), budget)?;
        Ok(grown)
    }

    /// The leaves, and the nodes that can be reached from `roots`.
    pub fn survivors(&self, mut roots: Vec<Set>, budget: &Budget) -> Result<Survivors, Stop> {
        let (mut words, mut batch) = (Marks::new(self.words.len()), Vec::new());
        (0..FIRST_NODE as Set).for_each(|leaf| _ = words.insert(leaf));
        while !roots.is_empty() {
            batch.extend(roots.drain(roots.len().saturating_sub(BATCH)..).filter(|&set| words.insert(set)));
            batch.iter().for_each(|&set| self.prefetch(set));
            for set in batch.drain(..) {
                let node = self.view(set);
                (set + 1..set + node_size(node.length()) as Set).for_each(|word| _ = words.insert(word));
                roots.extend(node.children());
            }
            budget.check()?;
        }
        let (mut before, mut count) = (Vec::with_capacity(words.0.len()), 0);
        for bits in &words.0 {
            before.push(count);
            count += bits.count_ones();
        }
        Ok(Survivors { words, before, count: count as usize })
    }

    /// Frees all but `survivors`, which get their new names. The memory is used again, as fresh pages are slow to get.
    pub fn keep(&mut self, survivors: &Survivors, budget: &Budget) -> Result<(), Stop> {
        let (mut kept, mut starts) = (survivors.words.iter().skip(FIRST_NODE), Marks::new(self.words.len()));
        for moved in 0_usize.. {
            let Some(set) = kept.next() else { break };
            let (from, to, length) = (set as usize, survivors.new_name(set) as usize, self.view(set).length());
            *self.words[to].get_mut() = *self.words[from].get_mut();
            for offset in 1..=length {
                *self.words[to + offset].get_mut() = survivors.new_name(*self.words[from + offset].get_mut());
            }
            starts.insert(to as Set);
            kept.by_ref().take(node_size(length) - 1).for_each(drop);
            if moved.is_multiple_of(BATCH) {
                budget.check()?;
            }
        }
        *self.taken.get_mut() = survivors.count;
        self.index.fill_with(AtomicU32::default);
        self.add_to_index(starts.iter(), budget)
    }

    fn add_to_index(&mut self, mut sets: impl Iterator<Item = Set>, budget: &Budget) -> Result<(), Stop> {
        let mut entries = Vec::new();
        loop {
            for set in sets.by_ref().take(BATCH) {
                let node = self.view(set);
                let (place, tag) = self.locate(hash(node.head, node.children()));
                prefetch(&self.index[place]);
                entries.push((place, tag | set));
            }
            if entries.is_empty() {
                return Ok(());
            }
            for (mut place, entry) in entries.drain(..) {
                while *self.index[place].get_mut() != 0 {
                    place = (place + 1) & (self.index.len() - 1);
                }
                *self.index[place].get_mut() = entry;
            }
            budget.check()?;
        }
    }
}
