//! Unions of sets. The time goes into waiting for memory, so several go down a level together and their waits overlap.

use super::Worker;
use crate::table::heap::space::Halt;
use crate::table::heap::store::{Head, Set, View};

/// The most unions that go down together.
const BATCH: usize = 16;

/// A union that was not in the cache.
#[derive(Clone, Copy)]
pub struct Open {
    operands: [Set; 2],
    /// Where on the stack the result belongs.
    place: usize,
    progress: Progress,
}

#[derive(Clone, Copy)]
enum Progress {
    /// It is the first in its batch with these operands.
    Waiting,
    /// It is the same as the earlier union whose result goes to this place.
    Twin(usize),
    /// Its children are at `start..end` of the stack.
    Children {
        head: Head,
        start: usize,
        end: usize,
    },
    Known(Set),
}

impl Worker<'_> {
    /// The positions in either set. Both have one level and one budget.
    #[inline]
    pub fn union(&mut self, one: Set, other: Set) -> Result<Set, Halt> {
        if let Some(set) = self.known_union(one, other) {
            return Ok(set);
        }
        let place = self.stack.len();
        self.stack.push(one);
        self.others.push(other);
        self.unite_all(place)?;
        Ok(self.stack.swap_remove(place))
    }

    #[inline(always)]
    fn known_union(&self, one: Set, other: Set) -> Option<Set> {
        let (older, newer) = (one.min(other), one.max(other));
        if older == newer || newer < 2 { Some(newer) } else { self.space.unions.get(older, newer) }
    }

    /// Asks [`Self::unite_all`] to add `other` to `one`, which is the next set on the stack that has no such partner.
    #[inline(always)]
    pub(super) fn pair(&mut self, one: Set, other: Set) {
        self.space.unions.prefetch(one.min(other), one.max(other));
        self.others.push(other);
    }

    /// Replaces each set on the stack from `first` on by its union with its partner.
    pub(super) fn unite_all(&mut self, first: usize) -> Result<(), Halt> {
        let (end, first_other) = (self.stack.len(), self.others.len() - (self.stack.len() - first));
        let first_open = self.open.len();
        for (place, partner) in (first..end).zip(first_other..) {
            let (one, other) = (self.stack[place], self.others[partner]);
            if let Some(set) = self.known_union(one, other) {
                self.stack[place] = set;
                continue;
            }
            let operands = [one.min(other), one.max(other)];
            operands.iter().for_each(|&set| self.space.store.prefetch(set));
            let twin = self.open[first_open..].iter().find(|open| open.operands == operands);
            self.open.push(Open {
                operands,
                place,
                progress: twin.map_or(Progress::Waiting, |twin| Progress::Twin(twin.place)),
            });
            if self.open.len() - first_open == BATCH {
                self.finish(first_open)?;
            }
        }
        if self.open.len() > first_open {
            self.finish(first_open)?;
        }
        self.others.truncate(first_other);
        Ok(())
    }

    /// Computes the open unions from `first` on.
    fn finish(&mut self, first: usize) -> Result<(), Halt> {
        let (store, mark) = (&self.space.store, self.stack.len());
        for index in first..self.open.len() {
            if let Open { operands, progress: Progress::Waiting, .. } = self.open[index] {
                self.open[index].progress = self.expand(operands.map(|set| store.view(set)))?;
            }
        }
        self.unite_all(mark)?;
        for open in &mut self.open[first..] {
            let Progress::Children { head, start, end } = open.progress else { continue };
            // Half of all unions equal an operand, and need no search of the index.
            match open.operands.into_iter().find(|&set| store.holds(set, head, &self.stack[start..end])) {
                Some(set) => open.progress = Progress::Known(set),
                None => store.expect(head, &self.stack[start..end]),
            }
        }
        for open in &self.open[first..] {
            self.stack[open.place] = match open.progress {
                Progress::Waiting => unreachable!("every waiting union has been expanded"),
                Progress::Known(set) => set,
                Progress::Twin(place) => self.stack[place],
                Progress::Children { head, start, end } => {
                    store.intern(head, &self.stack[start..end], &mut self.room).ok_or(Halt::Full)?
                }
            };
            self.space.unions.put(open.operands[0], open.operands[1], self.stack[open.place]);
        }
        self.open.truncate(first);
        self.stack.truncate(mark);
        Ok(())
    }

    /// Pairs the children of two nodes on the stack. Unbounded nodes are few and close at hand, so they are not batched.
    #[inline(always)]
    fn expand(&mut self, [one, other]: [View<'_>; 2]) -> Result<Progress, Halt> {
        let start = self.begin()?;
        if one.head.budget().is_none() {
            return self.union_of_loops(one, other).map(Progress::Known);
        }
        for (child, partner) in one.children().zip(other.children()) {
            self.stack.push(child);
            self.pair(child, partner);
        }
        Ok(Progress::Children { head: one.head, start, end: self.stack.len() })
    }

    fn union_of_loops(&mut self, one: View<'_>, other: View<'_>) -> Result<Set, Halt> {
        let (loop_start, mark) = (one.head.loop_start().max(other.head.loop_start()), self.stack.len());
        let mut period = one.period();
        while !period.is_multiple_of(other.period()) {
            period += one.period();
        }
        for count in 0..loop_start + period {
            let child = self.union(one.child(count), other.child(count))?;
            self.stack.push(child);
        }
        let set = self.intern_loop(one.head.level(), loop_start, mark)?;
        self.stack.truncate(mark);
        Ok(set)
    }
}
