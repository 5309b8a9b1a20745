//! Many operations at once.
//!
//! The time goes into waiting for memory, and dozens of reads can wait together. So operations go down the diagram in
//! batches, and each pass over a batch starts the reads of the next. Prefetches get short loops of their own, as each
//! holds up what follows it until its page is found. The long passes are not inlined, to keep the recursion's frames
//! small.

use std::ops::Range;

use super::operation::{Operation, Shape};
use super::{Worker, tightened};
use crate::heap::memo::Key;
use crate::heap::space::Halt;
use crate::heap::store::{Set, hash};

/// The most questions in a batch.
pub const WIDEST: usize = 512;
/// The number of hashes by which equal operations in a batch find each other.
pub const HASHES: usize = 1 << 11;
/// No more operations of a batch are expanded once they have asked this many questions.
const MOST_QUESTIONS: usize = 1 << 14;
/// The operations that a worker does between two looks at the limits.
const POLL_INTERVAL: usize = 1 << 11;

/// An operation that was not in the cache.
pub struct Open {
    key: Key,
    /// Where the result belongs.
    place: usize,
    shape: Shape,
    /// The places of the result's children.
    pub children: Range<usize>,
    /// The end of its questions, which start with the children.
    end: usize,
    /// The hash of the result's node, if it must be searched for.
    hash: u64,
}

impl Open {
    /// The places of one of its lists of questions, if it asked so many.
    pub fn list(&self, index: usize) -> Option<Range<usize>> {
        let start = self.children.start + index * self.children.len();
        (start < self.end).then(|| start..start + self.children.len())
    }
}

/// An operation that is the same as an open one.
pub struct Twin {
    place: usize,
    original: usize,
}

impl Worker<'_> {
    /// Answers the questions from `first` on.
    pub(super) fn answer<O: Operation>(&mut self, first: usize) -> Result<(), Halt> {
        let end = self.questions.len();
        if self.answers.len() < end {
            self.answers.resize(end, 0);
        }
        let mut next = first;
        while next < end {
            let (first_open, first_twin, stop) = (self.open.len(), self.twins.len(), end.min(next + self.width));
            self.look_up::<O>(next..stop);
            next = stop;
            while self.open.len() > first_open {
                self.compute::<O>(first_open)?;
            }
            for twin in self.twins.drain(first_twin..) {
                self.answers[twin.place] = self.answers[twin.original];
            }
        }
        Ok(())
    }

    /// Answers what it can from the cache, and opens the other operations.
    #[inline(never)]
    fn look_up<O: Operation>(&mut self, places: Range<usize>) {
        let memo = O::memo(self.space).reader();
        let (questions, answers, pending) = (&self.questions[..], &mut self.answers[..], &mut self.pending[..]);
        // Whether an answer is known is a toss-up, so each question is written down, and kept or not without a branch.
        let mut asked = 0_usize;
        for ((place, &key), answer) in places.clone().zip(&questions[places.clone()]).zip(&mut answers[places]) {
            let (is_obvious, set) = O::obvious(key);
            (*answer, pending[asked]) = (set, (place, memo.address(key)));
            asked += usize::from(!is_obvious);
        }
        pending[..asked].iter().for_each(|&(_, address)| memo.prefetch(address));
        let mut missed = 0_usize;
        for index in 0..asked {
            let (place, address) = pending[index];
            let set = memo.get(address);
            (answers[place], pending[missed].0) = (set.unwrap_or(Set::MAX), place);
            missed += usize::from(set.is_none());
        }
        pending[..missed].iter().for_each(|&(place, _)| O::prefetch(self.space, questions[place]));
        let first_open = self.open.len();
        for &(place, _) in &pending[..missed] {
            let key = questions[place];
            let latest = &mut self.latest[(key[0].wrapping_mul(0x9E37_79B9) ^ key[1]) as usize % HASHES];
            match self.open.get(*latest).filter(|open| (open.key == key) & (*latest >= first_open)) {
                Some(open) => self.twins.push(Twin { place, original: open.place }),
                None => {
                    *latest = self.open.len();
                    self.open.push(Open { key, place, shape: Shape::Skipped, children: 0..0, end: 0, hash: 0 });
                }
            }
        }
    }

    /// Finishes the open operations from `lowest` on, or the last few of them if their nodes are very long.
    fn compute<O: Operation>(&mut self, lowest: usize) -> Result<(), Halt> {
        let (mut first, mark) = (self.open.len(), self.questions.len());
        let crowded = mark + MOST_QUESTIONS;
        while first > lowest && self.questions.len() < crowded {
            first -= 1;
            let (open, start) = (&mut self.open[first], self.questions.len());
            let (shape, length) = O::expand(self.space, open.key, &mut self.questions);
            (open.shape, open.children, open.end) = (shape, start..start + length, self.questions.len());
        }
        self.operations += self.open.len() - first;
        if self.operations >= POLL_INTERVAL || self.questions.len() >= crowded {
            self.space.poll(std::mem::take(&mut self.operations))?;
        }
        self.answer::<O>(mark)?;
        O::combine(self, first)?;
        self.make_nodes::<O>(first)?;
        let memo = O::memo(self.space);
        for open in self.open.drain(first..) {
            memo.put(open.key, self.answers[open.place]);
        }
        self.questions.truncate(mark);
        Ok(())
    }

    /// Answers the open operations from `first` on, whose children are known.
    #[inline(never)]
    fn make_nodes<O: Operation>(&mut self, first: usize) -> Result<(), Halt> {
        let (store, batch) = (&self.space.store, &mut self.open[first..]);
        for open in &mut *batch {
            let children = &self.answers[open.children.clone()];
            if let Some(set) = O::unchanged(open.key, &self.questions[open.children.clone()], children) {
                open.shape = Shape::Known(set);
            }
            let (head, length) = match open.shape {
                Shape::Known(set) => {
                    self.answers[open.place] = set;
                    continue;
                }
                Shape::Skipped => {
                    self.answers[open.place] = children[0];
                    continue;
                }
                Shape::Node(head) => (head, children.len()),
                Shape::Loop { level, start } => tightened(level.into(), start.into(), children)?,
            };
            (open.shape, open.children.end) = (Shape::Node(head), open.children.start + length);
            open.hash = hash(head, children[..length].iter().copied());
        }
        batch.iter().for_each(|open| store.expect(open.hash));
        batch.iter().for_each(|open| store.expect_match(open.hash));
        for open in &*batch {
            let Shape::Node(head) = open.shape else { continue };
            let set = store.intern_hashed(open.hash, head, &self.answers[open.children.clone()], &mut self.room);
            self.answers[open.place] = set.ok_or(Halt::Full)?;
        }
        Ok(())
    }
}
