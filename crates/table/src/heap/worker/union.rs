//! The union of two sets of one level and one budget.

use super::operation::{Operation, Shape};
use crate::heap::memo::{Key, Memo};
use crate::heap::space::Space;
use crate::heap::store::Set;

pub struct Union;

impl Operation for Union {
    fn memo<'a>(space: &'a Space<'_>) -> &'a Memo {
        &space.unions
    }

    #[inline(always)]
    fn obvious([one, other]: Key) -> (bool, Set) {
        ((one == other) | (one | other < 2), one | other)
    }

    #[inline(always)]
    fn prefetch(space: &Space<'_>, key: Key) {
        key.into_iter().for_each(|set| space.store.prefetch(set));
    }

    #[inline(always)]
    fn expand(space: &Space<'_>, [one, other]: Key, questions: &mut Vec<Key>) -> (Shape, usize) {
        let one = space.store.view(one);
        if one.head.budget().is_some() {
            let other = space.store.view_like(other, one);
            questions.extend(one.children().zip(other.children()).map(|(one, other)| [one, other]));
            return (Shape::Node(one.head), one.length());
        }
        let other = space.store.view(other);
        let start = one.head.loop_start().max(other.head.loop_start());
        let mut period = one.period();
        while !period.is_multiple_of(other.period()) {
            period += one.period();
        }
        questions.extend((0..start + period).map(|count| [one.child(count), other.child(count)]));
        (Shape::Loop { level: one.head.level() as u16, start: start as u16 }, start + period)
    }

    /// Half of all unions equal an operand, and need no search of the index.
    #[inline(always)]
    fn unchanged(key: Key, questions: &[Key], children: &[Set]) -> Option<Set> {
        let differences = questions.iter().zip(children).map(|(pair, child)| [pair[0] ^ child, pair[1] ^ child]);
        let [one, other] = differences.fold([0, 0], |all, more| [all[0] | more[0], all[1] | more[1]]);
        ((one == 0) | (other == 0)).then_some(key[usize::from(one != 0)])
    }
}
