//! One thread's operations on sets of positions. After a [`Halt`] a worker must not be used again.

mod batch;
mod operation;
mod undo;
mod union;

use std::ops::Range;

use self::batch::{HASHES, Open, Twin, WIDEST};
use self::operation::Operation;
use self::undo::Undo;
use self::union::Union;
use super::memo::{Address, Key};
use super::space::{Halt, Space};
use super::steps::TransitionId;
use super::store::{Head, LONGEST_LOOP, Set};
use crate::diagram::shortest_loop;

pub struct Worker<'a> {
    pub space: &'a Space<'a>,
    /// A stack of the operands of the operations under way.
    questions: Vec<Key>,
    /// Their results, place by place.
    answers: Vec<Set>,
    open: Vec<Open>,
    twins: Vec<Twin>,
    /// For some hashes, the latest entry of `open` that had it.
    latest: Vec<usize>,
    /// Room for the questions of a batch that are still to be answered: their places and their addresses in the cache.
    pending: Vec<(usize, Address)>,
    /// The most questions in a batch.
    width: usize,
    room: Range<usize>,
    /// The operations since the last look at the limits.
    operations: usize,
}

impl<'a> Worker<'a> {
    pub fn new(space: &'a Space<'a>) -> Self {
        Self {
            space,
            questions: Vec::new(),
            answers: Vec::new(),
            open: Vec::new(),
            twins: Vec::new(),
            latest: vec![0; HASHES],
            pending: vec![Default::default(); WIDEST],
            width: WIDEST,
            room: 0..0,
            operations: 0,
        }
    }

    /// The positions that `step` leads into `set` from.
    pub fn undo(&mut self, step: TransitionId, set: Set) -> Result<Set, Halt> {
        self.one::<Undo>([step, set])
    }

    /// [`Self::undo`] for many steps and sets, which is faster than one by one.
    pub fn undo_all(&mut self, keys: impl Iterator<Item = Key>) -> Result<&[Set], Halt> {
        self.questions.clear();
        self.questions.extend(keys);
        self.answer::<Undo>(0)?;
        Ok(&self.answers[..self.questions.len()])
    }

    /// The positions in either set. Both have one level and one budget.
    pub fn union(&mut self, one: Set, other: Set) -> Result<Set, Halt> {
        self.one::<Union>([one, other])
    }

    /// The set with these children, of which there are at least two.
    pub fn bounded(&mut self, level: usize, budget: u32, children: &[Set]) -> Result<Set, Halt> {
        self.space.store.intern(Head::bounded(level, budget), children, &mut self.room).ok_or(Halt::Full)
    }

    /// The set whose children repeat from `loop_start` on.
    pub fn unbounded(&mut self, level: usize, loop_start: usize, children: &[Set]) -> Result<Set, Halt> {
        let (head, length) = tightened(level, loop_start, children)?;
        self.space.store.intern(head, &children[..length], &mut self.room).ok_or(Halt::Full)
    }

    fn one<O: Operation>(&mut self, key: Key) -> Result<Set, Halt> {
        if let (true, set) = O::obvious(key) {
            return Ok(set);
        }
        self.questions.clear();
        self.questions.push(key);
        match self.answer::<O>(0) {
            // Which loop overflows first depends on the batches, and so on the caches. One by one, it does not.
            Err(Halt::Open(_)) if self.width > 1 => Self { width: 1, ..Self::new(self.space) }.one::<O>(key),
            result => result.map(|()| self.answers[0]),
        }
    }
}

/// The head and length of the shortest node whose children are these, repeated from `loop_start` on.
fn tightened(level: usize, loop_start: usize, children: &[Set]) -> Result<(Head, usize), Halt> {
    let (loop_start, length) = shortest_loop(children, loop_start);
    if length > LONGEST_LOOP {
        return Err(Halt::Open(level as u16));
    }
    Ok((Head::unbounded(level, loop_start, length), length))
}
