//! Sets of cells as reduced, ordered decision diagrams. A node has a child for each cell of its level.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::{HashMap, HashTable};

use super::Rejection;
use super::rejection::Pulse;

pub type Set = u32;
pub const EMPTY: Set = 0;
pub const FULL: Set = 1;

/// The most words in all nodes together, and the most results that one operation remembers.
const MOST_WORDS: usize = 1 << 30;
pub const MOST_RESULTS: usize = 1 << 26;

/// A set is the index in `words` of its node, which is its level and then its children.
pub struct Sets<'a> {
    widths: Vec<usize>,
    words: Vec<u32>,
    unique: HashTable<Set>,
    /// The children of the nodes that are being made.
    pending: Vec<Set>,
    pub pulse: Pulse<'a>,
}

impl<'a> Sets<'a> {
    pub fn new(widths: Vec<usize>, pulse: Pulse<'a>) -> Self {
        Self { words: vec![widths.len() as u32; 2], widths, unique: HashTable::new(), pending: Vec::new(), pulse }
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
            self.unique.retain(|set| (*set as usize) < mark);
        }
    }

    /// What is left of `set` in a cell of `level`, which is not below the set's own.
    fn child(&self, set: Set, level: usize, cell: usize) -> Set {
        if self.level(set) == level { self.words[set as usize + 1 + cell] } else { set }
    }

    /// The set with these children, all of which lie below `level`.
    pub fn node(&mut self, level: usize, children: impl IntoIterator<Item = Set>) -> Result<Set, Rejection> {
        let start = self.pending.len();
        self.pending.push(level as u32);
        self.pending.extend(children);
        self.finish_node(start)
    }

    fn finish_node(&mut self, start: usize) -> Result<Set, Rejection> {
        let Self { widths, words, unique, pending, pulse } = self;
        let node = &pending[start..];
        pulse.tick(node.len())?;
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
        self.choose_moved(&[], [test, then, otherwise], &mut HashMap::new())
    }

    /// Like `choose`, but in cell `c` of level `l` the test is read at cell `moved[l][c]`, where there is one.
    pub fn choose_moved(
        &mut self,
        moved: &[Vec<usize>],
        sets @ [test, then, otherwise]: [Set; 3],
        known: &mut HashMap<[Set; 3], Set>,
    ) -> Result<Set, Rejection> {
        match sets {
            _ if then == otherwise => return Ok(then),
            [FULL, ..] => return Ok(then),
            [EMPTY, ..] => return Ok(otherwise),
            [_, FULL, EMPTY] if self.level(test) >= moved.len() => return Ok(test),
            _ if known.len() > MOST_RESULTS => return Err(Rejection::TooLarge),
            _ => {}
        }
        if let Some(&result) = known.get(&sets) {
            return Ok(result);
        }
        let level = self.level(test).min(self.level(then)).min(self.level(otherwise));
        let start = self.pending.len();
        self.pending.push(level as u32);
        for cell in 0..self.widths[level] {
            let read_at = moved.get(level).and_then(|cells| cells.get(cell)).copied().unwrap_or(cell);
            let below = [(test, read_at), (then, cell), (otherwise, cell)].map(|(set, at)| self.child(set, level, at));
            let child = self.choose_moved(moved, below, known)?;
            self.pending.push(child);
        }
        let result = self.finish_node(start)?;
        known.insert(sets, result);
        Ok(result)
    }
}
