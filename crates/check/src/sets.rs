//! Sets of cells as reduced, ordered decision diagrams. A node has a child for each cell of its level.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::{HashMap, HashTable};

use super::Rejection;
use super::rejection::Poller;

pub type Set = u32;
pub const EMPTY: Set = 0;
pub const FULL: Set = 1;

/// The most words in all nodes together, and the most results that one operation remembers.
const MOST_WORDS: usize = 1 << 30;
pub const MOST_RESULTS: usize = 1 << 26;
/// The most results that one operation hands to the next.
const MOST_KEPT: usize = 1 << 17;

/// By the three operands. Two share a word, which is quicker to hash.
pub type Results = HashMap<(u64, Set), Set>;

/// A set is the index in `words` of its node, which is its level and then its children.
pub struct Sets<'a> {
    widths: Vec<usize>,
    words: Vec<u32>,
    unique: HashTable<Set>,
    /// The children of the nodes that are being made.
    pending: Vec<Set>,
    /// Recent results for tests that lie below every moved level, and so are the same for all moves.
    unmoved: Results,
    pub poller: Poller<'a>,
}

impl<'a> Sets<'a> {
    pub fn new(widths: Vec<usize>, poller: Poller<'a>) -> Self {
        let (unique, pending, unmoved) = Default::default();
        Self { words: vec![widths.len() as u32; 2], widths, unique, pending, unmoved, poller }
    }

    /// The level of the top node. The two constant sets lie below all levels.
    pub fn level(&self, set: Set) -> usize {
        self.words[set as usize] as usize
    }

    pub fn children(&self, node: Set) -> &[Set] {
        &self.words[node as usize + 1..][..self.widths[self.level(node)]]
    }

    /// The moment to give to `forget_since`.
    pub fn mark(&self) -> usize {
        self.words.len()
    }

    /// Frees the sets that were made after `mark`, if they are enough to be worth it.
    pub fn forget_since(&mut self, mark: usize) {
        if self.words.len() > 2 * mark {
            self.words.truncate(mark);
            self.unmoved = Results::new();
            self.unique.retain(|set| (*set as usize) < mark);
        }
    }

    /// The set with these children, all of which lie below `level`.
    pub fn node(&mut self, level: usize, children: impl IntoIterator<Item = Set>) -> Result<Set, Rejection> {
        let start = self.pending.len();
        self.pending.push(level as u32);
        self.pending.extend(children);
        self.finish_node(start)
    }

    fn finish_node(&mut self, start: usize) -> Result<Set, Rejection> {
        let Self { widths, words, unique, pending, poller, .. } = self;
        let node = &pending[start..];
        poller.tick(node.len())?;
        if words.len() > MOST_WORDS {
            return Err(Rejection::TooLarge);
        }
        let hash = |node: &[u32]| FixedState::default().hash_one(node);
        let stored = |set: &Set| &words[*set as usize..][..=widths[words[*set as usize] as usize]];
        let set = if node[1..].iter().all(|&child| child == node[1]) {
            node[1]
        } else if let Some(&known) = unique.find(hash(node), |set| stored(set) == node) {
            known
        } else {
            let new = words.len() as Set;
            unique.insert_unique(hash(node), new, |set| hash(stored(set)));
            words.extend_from_slice(node);
            new
        };
        pending.truncate(start);
        Ok(set)
    }

    /// `then` within `test`, and `otherwise` outside it.
    pub fn choose(&mut self, test: Set, then: Set, otherwise: Set) -> Result<Set, Rejection> {
        self.choose_moved(&[], [test, then, otherwise])
    }

    /// Like `choose`, but in cell `c` of level `l` the test is read at cell `moved[l][c]`, where there is one.
    pub fn choose_moved(&mut self, moved: &[Vec<usize>], sets: [Set; 3]) -> Result<Set, Rejection> {
        self.choose_knowing(moved, sets, &mut Results::new())
    }

    /// The same, with the `known` results of earlier calls that had this `moved`. No set may have been forgotten since.
    pub fn choose_knowing(
        &mut self,
        moved: &[Vec<usize>],
        sets: [Set; 3],
        known: &mut Results,
    ) -> Result<Set, Rejection> {
        if self.unmoved.len() > MOST_KEPT {
            self.unmoved = Results::new();
        }
        let moving = moved.iter().rposition(|cells| !cells.is_empty()).map_or(0, |last| last + 1);
        self.choose_below(&moved[..moving], sets, known)
    }

    /// `own` holds the results that depend on `moved`.
    #[inline(always)]
    fn choose_below(&mut self, moved: &[Vec<usize>], sets: [Set; 3], own: &mut Results) -> Result<Set, Rejection> {
        match sets {
            [_, then, otherwise] if then == otherwise => Ok(then),
            [FULL, then, _] => Ok(then),
            [EMPTY, _, otherwise] => Ok(otherwise),
            [test, FULL, EMPTY] if self.level(test) >= moved.len() => Ok(test),
            _ => self.descend(moved, sets, own),
        }
    }

    fn descend(&mut self, moved: &[Vec<usize>], sets: [Set; 3], own: &mut Results) -> Result<Set, Rejection> {
        let [test, then, otherwise] = sets;
        let moves = self.level(test) < moved.len();
        let known = if moves { &*own } else { &self.unmoved };
        let key = (u64::from(test) << 32 | u64::from(then), otherwise);
        if let Some(&result) = known.get(&key) {
            return Ok(result);
        }
        if known.len() > MOST_RESULTS {
            return Err(Rejection::TooLarge);
        }
        let level = self.level(test).min(self.level(then)).min(self.level(otherwise));
        let moved_here = moved.get(level).map_or(&[][..], Vec::as_slice);
        let start = self.pending.len();
        self.pending.push(level as u32);
        let tops = sets.map(|set| self.level(set) == level);
        // Neighbouring cells mostly have the same operands. Three empty ones do give the empty set.
        let (mut last, mut child) = ([EMPTY; 3], EMPTY);
        for cell in 0..self.widths[level] {
            let cells = [moved_here.get(cell).copied().unwrap_or(cell), cell, cell];
            let part = |at: usize| if tops[at] { self.words[sets[at] as usize + 1 + cells[at]] } else { sets[at] };
            let below = [part(0), part(1), part(2)];
            if below != last {
                (last, child) = (below, self.choose_below(moved, below, own)?);
            }
            self.pending.push(child);
        }
        let result = self.finish_node(start)?;
        if moves { own } else { &mut self.unmoved }.insert(key, result);
        Ok(result)
    }
}
