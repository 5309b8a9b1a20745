//! Solves a heap game slice by slice.
//!
//! Fix the heaps above some level, and let `won` be the positions below that a move in one of those heaps wins. The
//! slice with n heaps on the level is also won where a move in one of them reaches a P-position of slice n − 1, and
//! what is left is the same problem one level down. Each distinct `won` is solved once.

use foldhash::HashMap;
use nimstrata_core::budget::Stop;
use nimstrata_core::game::Convention;

use super::agenda::{Agenda, Part};
use super::space::{Halt, Roots, Space, Task};
use super::store::{Set, Store, View};
use super::worker::Worker;
use crate::diagram::DiagramBuilder;
use crate::{Diagram, Level, Node, NodeId};

/// A list of slices that has not repeated after twice the length of its `won`, and this many more, is given up.
const EXTRA_SLICES: usize = 16;
/// A part of the diagram is handed to other threads once it holds this many new slices.
const SLICES_PER_PART: u64 = 64;
/// The work that a new slice is charged as. Operations are not counted, as their number depends on the threads.
const WORK_PER_SLICE: u64 = 40;

/// A set whose slices are being solved.
struct Frame {
    won: Set,
    level: usize,
    /// Where its slices start in [`Solver::slices`].
    first_slice: usize,
    /// The value of [`Solver::slices_solved`] when it began.
    began: u64,
}

/// The recursion lives here and not on the call stack, so that it can pause while the space is renewed.
#[derive(Default)]
struct Solver {
    frames: Vec<Frame>,
    slices: Vec<Set>,
    /// The P-positions for each `won`.
    solved: HashMap<Set, Set>,
    slices_solved: u64,
    slices_charged: u64,
    /// How many more slices may be on unbounded levels than on bounded ones.
    patience: u64,
}

/// The diagram of `task` within the budget `limit`. It never fails with [`Halt::Full`].
pub fn solve(
    task: &Task<'_>,
    levels: Vec<Level>,
    limit: u32,
    rule: Convention,
    patience: u64,
) -> Result<Diagram, Halt> {
    let mut space = Space::new(task)?;
    let mut state = (Solver { patience, ..Solver::default() }, Agenda::new(levels.len()));
    loop {
        let (solver, agenda) = &mut state;
        let result = agenda.beside(&space, |agenda| {
            let mut worker = Worker::new(&space);
            if solver.frames.is_empty() {
                let won = stuck(&mut worker, levels.len(), limit, rule == Convention::Misere, &mut HashMap::default())?;
                solver.enter(won, &space.store);
            }
            solver.advance(&mut worker, agenda)
        });
        match result {
            Err(Halt::Full) => space = space.renew(&mut state)?,
            Err(halt) => return Err(halt),
            Ok(root) => {
                let store = space.into_store();
                let mut builder = DiagramBuilder::new(levels);
                let root = export(task, &store, root, &mut HashMap::default(), &mut builder)?;
                return Ok(builder.finish(root, limit));
            }
        }
    }
}

impl Solver {
    /// Solves `won` as the next slice, at once if it is known.
    fn enter(&mut self, won: Set, store: &Store<'_>) {
        match if won < 2 { Some(1 - won) } else { self.solved.get(&won).copied() } {
            Some(slice) => self.slices.push(slice),
            None => {
                let level = store.view(won).head.level();
                self.frames.push(Frame { won, level, first_slice: self.slices.len(), began: self.slices_solved });
            }
        }
    }

    fn advance(&mut self, worker: &mut Worker<'_>, agenda: Option<&Agenda>) -> Result<Set, Halt> {
        let space = worker.space;
        while let Some(frame) = self.frames.last() {
            let (won, slices) = (space.store.view(frame.won), &self.slices[frame.first_slice..]);
            if let Some(set) = whole(worker, won, slices)? {
                self.leave(set, space, agenda)?;
                continue;
            }
            let mut next = won.child(slices.len());
            if let (Some(moves), Some(&previous)) = (space.task.moves[frame.level], slices.last()) {
                if let Some(agenda) = agenda.filter(|_| self.slices_solved - frame.began >= SLICES_PER_PART) {
                    agenda.hand_over(frame.level, space);
                }
                let by_own_move = worker.undo(moves, previous)?;
                next = worker.union(next, by_own_move)?;
            }
            self.enter(next, &space.store);
        }
        Ok(self.slices[0])
    }

    /// Ends the last frame, whose P-positions are `set`.
    fn leave(&mut self, set: Set, space: &Space<'_>, agenda: Option<&Agenda>) -> Result<(), Halt> {
        let Some(frame) = self.frames.pop() else { return Ok(()) };
        let length = self.slices.drain(frame.first_slice..).len() as u64;
        self.slices.push(set);
        if self.solved.len() == self.solved.capacity() {
            space.task.budget.reserve(20 * self.solved.len() as u64)?;
        }
        self.solved.insert(frame.won, set);
        self.slices_solved += length;
        if self.solved.len().is_multiple_of(64) {
            space.task.budget.spend(WORK_PER_SLICE * (self.slices_solved - self.slices_charged))?;
            self.slices_charged = self.slices_solved;
        }
        self.patience = match space.task.costs[frame.level] {
            0 => self.patience.checked_sub(length).ok_or_else(|| self.too_slow_to_close(space.task))?,
            _ => self.patience + length,
        };
        if let Some(agenda) = agenda.filter(|_| self.slices_solved - frame.began >= SLICES_PER_PART)
            && let Some(part) = self.last_part(frame.began, space)
        {
            agenda.add(part);
        }
        Ok(())
    }

    /// Blames a quarter of the unbounded levels that are in play, so that a few attempts find a number that works.
    fn too_slow_to_close(&self, task: &Task<'_>) -> Halt {
        let in_play = self.frames.iter().zip(self.frames.iter().skip(1)).find(|(a, b)| a.first_slice < b.first_slice);
        let unbounded = task.costs.partition_point(|&cost| cost == 0);
        Halt::Open((in_play.map_or(unbounded, |(frame, _)| frame.level.min(unbounded)) * 3 / 4) as u16)
    }

    /// The slice that was just finished, unless it is the whole diagram.
    fn last_part(&self, began: u64, space: &Space<'_>) -> Option<Part> {
        let (&Frame { won, level, first_slice, .. }, (&set, earlier)) =
            (self.frames.last()?, self.slices.split_last()?);
        let count = earlier.len() - first_slice;
        let left =
            space.store.view(won).head.budget().map_or(0, |budget| budget - count as u32 * space.task.costs[level]);
        Some(Part { set, level, count, left, began, ended: self.slices_solved })
    }
}

impl Roots for (Solver, Agenda) {
    fn words(&self) -> usize {
        2 * (self.0.slices_solved as usize + self.0.solved.len())
    }

    fn rename(&mut self, mut rename: impl FnMut(Set) -> Set) {
        let (solver, agenda) = self;
        solver.solved = solver.solved.iter().map(|(&won, &set)| (rename(won), rename(set))).collect();
        for set in solver.frames.iter_mut().map(|frame| &mut frame.won).chain(&mut solver.slices).chain(agenda.sets()) {
            *set = rename(*set);
        }
    }

    fn sets(&mut self) -> Vec<Set> {
        let (solver, agenda) = self;
        let solved = solver.solved.iter().flat_map(|(&won, &set)| [won, set]);
        let under_way = solver.frames.iter().map(|frame| frame.won).chain(solver.slices.iter().copied());
        solved.chain(under_way).chain(agenda.sets().map(|set| *set)).collect()
    }

    fn shed(&mut self) {
        self.1.clear();
    }
}

/// The set made of `slices`, if they are all that `won` needs.
fn whole(worker: &mut Worker<'_>, won: View<'_>, slices: &[Set]) -> Result<Option<Set>, Halt> {
    let level = won.head.level();
    if let Some(budget) = won.head.budget() {
        return (slices.len() == won.length()).then(|| worker.bounded(level, budget, slices)).transpose();
    }
    if slices.len() > 2 * won.length() + EXTRA_SLICES {
        return Err(Halt::Open(level as u16));
    }
    // A slice depends only on the one before and on its child of `won`, so one repeat of both repeats for ever.
    let Some((last, earlier)) = slices.split_last() else { return Ok(None) };
    let mut in_phase = (won.head.loop_start()..=earlier.len()).rev().step_by(won.period()).skip(1);
    in_phase.find(|&count| earlier[count] == *last).map(|start| worker.unbounded(level, start, earlier)).transpose()
}

/// Over the lowest `levels` and within `left`: the positions that have no move if `wanted`, and otherwise none.
fn stuck(
    worker: &mut Worker<'_>,
    levels: usize,
    left: u32,
    wanted: bool,
    known: &mut HashMap<(usize, u32, bool), Set>,
) -> Result<Set, Halt> {
    let task = worker.space.task;
    let Some(level) = task.costs[..levels].iter().rposition(|&cost| cost <= left) else { return Ok(wanted.into()) };
    let cost = task.costs[level];
    let left = if cost == 0 { 0 } else { left };
    if let Some(&set) = known.get(&(level, left, wanted)) {
        return Ok(set);
    }
    task.budget.check()?;
    let mut children = Vec::new();
    for count in 0..=left.checked_div(cost).unwrap_or(1) {
        let wanted = wanted && (count == 0 || task.moves[level].is_none());
        children.push(stuck(worker, level, left - count * cost, wanted, known)?);
    }
    let set = if cost == 0 { worker.unbounded(level, 1, &children) } else { worker.bounded(level, left, &children) }?;
    known.insert((level, left, wanted), set);
    Ok(set)
}

/// Copies `set` out, numbering nodes in an order that depends on nothing but the set.
fn export(
    task: &Task<'_>,
    store: &Store<'_>,
    set: Set,
    ids: &mut HashMap<Set, NodeId>,
    builder: &mut DiagramBuilder,
) -> Result<NodeId, Stop> {
    if let Some(id) = if set < 2 { Some(set) } else { ids.get(&set).copied() } {
        return Ok(id);
    }
    let view = store.view(set);
    let children: Vec<_> =
        view.children().map(|child| export(task, store, child, ids, builder)).collect::<Result<_, _>>()?;
    let (budget, loop_start) = view.head.budget().map_or((0, Some(view.head.loop_start())), |budget| (budget, None));
    let id = builder.add(Node { variable: view.head.level(), budget, loop_start, children: &children });
    ids.insert(set, id);
    if id.is_multiple_of(1024) {
        task.budget.check()?;
    }
    Ok(id)
}
