//! One thread's operations on sets of positions: unions, and undoing moves.

use std::ops::Range;

use super::space::{Halt, Space};
use super::steps::{IDENTITY, StepId};
use super::store::{Head, LONGEST_LOOP, Set, View};
use crate::table::diagram::shortest_loop;

/// The operations that a worker does between two looks at the limits.
const POLL_INTERVAL: usize = 1 << 11;

pub struct Worker<'a> {
    pub space: &'a Space<'a>,
    /// The children of the nodes under construction.
    stack: Vec<Set>,
    room: Range<usize>,
    operations: usize,
}

impl<'a> Worker<'a> {
    pub fn new(space: &'a Space<'a>) -> Self {
        Self { space, stack: Vec::new(), room: 0..0, operations: 0 }
    }

    /// The positions in either set. Both have one level and one budget.
    #[inline(always)]
    pub fn union(&mut self, one: Set, other: Set) -> Result<Set, Halt> {
        let (older, newer) = (one.min(other), one.max(other));
        if older == newer || newer < 2 {
            return Ok(newer);
        }
        self.space.unions.get(older, newer).map_or_else(|| self.new_union(older, newer), Ok)
    }

    fn new_union(&mut self, older: Set, newer: Set) -> Result<Set, Halt> {
        let (space, mark) = (self.space, self.begin()?);
        let (one, other) = (space.store.view(older), space.store.view(newer));
        let set = if one.head.budget().is_some() {
            for (a, b) in one.children().zip(other.children()) {
                space.unions.prefetch(a.min(b), a.max(b));
                space.store.prefetch(a);
                space.store.prefetch(b);
            }
            let (mut not_older, mut not_newer) = (0, 0);
            for (a, b) in one.children().zip(other.children()) {
                let child = self.union(a, b)?;
                self.stack.push(child);
                (not_older, not_newer) = (not_older | child ^ a, not_newer | child ^ b);
            }
            // Half of all unions add nothing, and need no search of the index.
            match (not_older, not_newer) {
                (0, _) => older,
                (_, 0) => newer,
                _ => self.intern(one.head, mark)?,
            }
        } else {
            self.union_of_loops(one, other, mark)?
        };
        self.stack.truncate(mark);
        space.unions.put(older, newer, set);
        Ok(set)
    }

    fn union_of_loops(&mut self, one: View<'_>, other: View<'_>, mark: usize) -> Result<Set, Halt> {
        let loop_start = one.head.loop_start().max(other.head.loop_start());
        let mut period = one.period();
        while period % other.period() != 0 {
            period += one.period();
        }
        for count in 0..loop_start + period {
            let child = self.union(one.child(count), other.child(count))?;
            self.stack.push(child);
        }
        self.intern_loop(one.head.level(), loop_start, mark)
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
                let (so_far, more) = (self.stack[mark + count], self.undo(below, node.child(count + parts))?);
                space.unions.prefetch(so_far.min(more), so_far.max(more));
                space.store.prefetch(so_far);
                space.store.prefetch(more);
                self.stack.push(more);
            }
            for place in mark..mark + length {
                self.stack[place] = self.union(self.stack[place], self.stack[place + length])?;
            }
            self.stack.truncate(mark + length);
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
        if self.operations % POLL_INTERVAL == 0 {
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
