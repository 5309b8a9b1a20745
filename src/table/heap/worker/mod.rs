//! One thread's operations on sets of positions. After a [`Halt`] a worker must not be used again.

mod union;

use std::ops::Range;

use self::union::Open;
use super::space::{Halt, Space};
use super::steps::{IDENTITY, StepId};
use super::store::{Head, LONGEST_LOOP, Set};
use crate::table::diagram::shortest_loop;

/// The operations that a worker does between two looks at the limits.
const POLL_INTERVAL: usize = 1 << 11;

pub struct Worker<'a> {
    pub space: &'a Space<'a>,
    /// The children of the nodes under construction.
    stack: Vec<Set>,
    /// The second operands of the unions that are to be taken in place on the stack.
    others: Vec<Set>,
    open: Vec<Open>,
    room: Range<usize>,
    operations: usize,
}

impl<'a> Worker<'a> {
    pub fn new(space: &'a Space<'a>) -> Self {
        Self { space, stack: Vec::new(), others: Vec::new(), open: Vec::new(), room: 0..0, operations: 0 }
    }

    /// The positions that `step` leads into `set` from.
    #[inline(always)]
    pub fn undo(&mut self, step: StepId, set: Set) -> Result<Set, Halt> {
        if step == IDENTITY || set < 2 {
            return Ok(set);
        }
        self.space.undone.get(step, set).map_or_else(|| self.new_undo(step, set), Ok)
    }

    fn new_undo(&mut self, id: StepId, set: Set) -> Result<Set, Halt> {
        let (space, mark) = (self.space, self.begin()?);
        let (step, node) = (space.task.steps.get(id), space.store.view(set));
        let level = node.head.level();
        let budget = node.head.budget().map(|budget| budget - step.drop);
        if budget.is_none() && step.height == 0 {
            return Ok(set);
        }
        let length = budget.map_or(node.length(), |budget| (budget / space.task.costs[level]) as usize + 1);
        let pass_through = [(0, id)];
        let branches = if step.height == level + 1 { &step.branches[..] } else { &pass_through };
        for &(parts, below) in branches {
            for child in node.children().skip(parts).take(length) {
                space.undone.prefetch(below, child);
                space.store.prefetch(child);
            }
        }
        let (parts, below) = branches[0];
        for count in 0..length {
            let child = self.undo(below, node.child(count + parts))?;
            self.stack.push(child);
        }
        for &(parts, below) in &branches[1..] {
            for count in 0..length {
                let more = self.undo(below, node.child(count + parts))?;
                self.pair(self.stack[mark + count], more);
            }
            self.unite_all(mark)?;
        }
        let result = match budget {
            Some(_) if length == 1 => self.stack[mark],
            Some(budget) => self.intern(Head::bounded(level, budget), mark)?,
            None => self.intern_loop(level, node.head.loop_start(), mark)?,
        };
        self.stack.truncate(mark);
        space.undone.put(id, set, result);
        Ok(result)
    }

    /// The set with these children, of which there are at least two.
    pub fn bounded(&mut self, level: usize, budget: u32, children: &[Set]) -> Result<Set, Halt> {
        self.space.store.intern(Head::bounded(level, budget), children, &mut self.room).ok_or(Halt::Full)
    }

    /// The set whose children repeat from `loop_start` on.
    pub fn unbounded(&mut self, level: usize, loop_start: usize, children: &[Set]) -> Result<Set, Halt> {
        let mark = self.begin()?;
        self.stack.extend(children);
        let set = self.intern_loop(level, loop_start, mark);
        self.stack.truncate(mark);
        set
    }

    /// Counts an operation, and returns where its children start on the stack.
    #[inline(always)]
    fn begin(&mut self) -> Result<usize, Halt> {
        self.operations += 1;
        if self.operations.is_multiple_of(POLL_INTERVAL) {
            self.space.poll(POLL_INTERVAL)?;
        }
        Ok(self.stack.len())
    }

    #[inline(always)]
    fn intern(&mut self, head: Head, mark: usize) -> Result<Set, Halt> {
        self.space.store.intern(head, &self.stack[mark..], &mut self.room).ok_or(Halt::Full)
    }

    fn intern_loop(&mut self, level: usize, loop_start: usize, mark: usize) -> Result<Set, Halt> {
        let (loop_start, length) = shortest_loop(&self.stack[mark..], loop_start);
        if length > LONGEST_LOOP {
            return Err(Halt::Open(level as u16));
        }
        self.stack.truncate(mark + length);
        self.intern(Head::unbounded(level, loop_start, length), mark)
    }
}
