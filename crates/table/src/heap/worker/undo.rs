//! Undoing a step: the positions that it leads into a set from.

use super::Worker;
use super::operation::{Operation, Shape};
use super::union::Union;
use crate::heap::memo::{Key, Memo};
use crate::heap::space::{Halt, Space};
use crate::heap::steps::IDENTITY;
use crate::heap::store::{Head, Set};

pub struct Undo;

impl Operation for Undo {
    fn memo<'a>(space: &'a Space<'_>) -> &'a Memo {
        &space.undone
    }

    #[inline(always)]
    fn obvious([step, set]: Key) -> (bool, Set) {
        ((step == IDENTITY) | (set < 2), set)
    }

    #[inline(always)]
    fn prefetch(space: &Space<'_>, [_, set]: Key) {
        space.store.prefetch(set);
    }

    /// Asks for one list of children for each branch of the step.
    #[inline(always)]
    fn expand(space: &Space<'_>, [id, set]: Key, questions: &mut Vec<Key>) -> (Shape, usize) {
        let (step, node) = (space.task.steps.get(id), space.store.view(set));
        let level = node.head.level();
        let (shape, length) = match node.head.budget().map(|budget| budget - step.drop) {
            Some(budget) => match (budget / space.task.costs[level]) as usize + 1 {
                1 => (Shape::Skipped, 1),
                length => (Shape::Node(Head::bounded(level, budget)), length),
            },
            None if step.height == 0 => return (Shape::Known(set), 0),
            None => (Shape::Loop { level: level as u16, start: node.head.loop_start() as u16 }, node.length()),
        };
        for (parts, below) in space.task.steps.branches(id, level) {
            questions.extend((parts..parts + length).map(|count| [below, node.child(count)]));
        }
        (shape, length)
    }

    /// Adds the other lists of each operation to its first, one list in a round.
    fn combine(worker: &mut Worker<'_>, first: usize) -> Result<(), Halt> {
        let mark = worker.questions.len();
        for round in 1.. {
            for open in &worker.open[first..] {
                let Some(list) = open.list(round) else { continue };
                let pairs = worker.answers[open.children.clone()].iter().zip(&worker.answers[list]);
                worker.questions.extend(pairs.map(|(&one, &other)| [one, other]));
            }
            if worker.questions.len() == mark {
                break;
            }
            worker.answer::<Union>(mark)?;
            let mut next = mark;
            for open in worker.open[first..].iter().filter(|open| open.list(round).is_some()) {
                worker.answers.copy_within(next..next + open.children.len(), open.children.start);
                next += open.children.len();
            }
            worker.questions.truncate(mark);
        }
        Ok(())
    }
}
