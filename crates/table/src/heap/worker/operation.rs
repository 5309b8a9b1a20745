//! What an operation must define to be computed in batches.

use super::Worker;
use crate::heap::memo::{Key, Memo};
use crate::heap::space::{Halt, Space};
use crate::heap::store::{Head, Set};

/// A function of two ids that is defined by recursion on the children of nodes.
pub trait Operation {
    fn memo<'a>(space: &'a Space<'_>) -> &'a Memo;

    /// Whether the result takes no look at a node, and what it is then.
    fn obvious(key: Key) -> (bool, Set);

    /// Starts to load the nodes that `key` names.
    fn prefetch(space: &Space<'_>, key: Key);

    /// Asks the questions that give the children of the result, and returns its shape and its number of children.
    fn expand(space: &Space<'_>, key: Key, questions: &mut Vec<Key>) -> (Shape, usize);

    /// Makes the answers to the questions of the open operations from `first` on into their children.
    fn combine(_worker: &mut Worker<'_>, _first: usize) -> Result<(), Halt> {
        Ok(())
    }

    /// The operand that has these children, if that is seen from the questions.
    fn unchanged(_key: Key, _questions: &[Key], _children: &[Set]) -> Option<Set> {
        None
    }
}

/// What is made of the children of a result.
#[derive(Clone, Copy)]
pub enum Shape {
    /// Nothing: the result is this.
    Known(Set),
    /// The result is the only child.
    Skipped,
    Node(Head),
    /// A node of an unbounded level, whose loop may be longer than it need be.
    Loop {
        level: u16,
        start: u16,
    },
}
