//! Games in which a move replaces one heap by smaller heaps.

use std::collections::BTreeMap;

/// The rules of a heap game. Every heap that a move leaves is smaller than the one it was made in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HeapRules {
    /// An octal code `d0.d1 d2 …`: `digits` starts at `d0`, and `tail` then repeats for ever (as zeros, if it is empty).
    ///
    /// Digit `dk` says what may be left after taking `k` beans: bit 1 nothing, bit 2 one heap, bit 4 two heaps.
    Octal { digits: Vec<u8>, tail: Vec<u8> },
    /// The options of each heap, listed. A heap that is not listed has no move.
    Listed(BTreeMap<u32, Vec<Vec<u32>>>),
}

impl HeapRules {
    /// What a move in `heap` can leave in its place. Each option is sorted and holds no zeros.
    pub fn options(&self, heap: u32) -> Vec<Vec<u32>> {
        let (digits, tail) = match self {
            Self::Octal { digits, tail } => (digits, tail),
            Self::Listed(options) => return options.get(&heap).cloned().unwrap_or_default(),
        };
        let mut options = Vec::new();
        for (taken, digit) in (0..=heap).zip(digits.iter().chain(tail.iter().cycle())) {
            let rest = heap - taken;
            if digit & 1 != 0 && rest == 0 {
                options.push(vec![]);
            }
            if digit & 2 != 0 && rest > 0 {
                options.push(vec![rest]);
            }
            if digit & 4 != 0 {
                options.extend((1..=rest / 2).map(|smaller| vec![smaller, rest - smaller]));
            }
        }
        options
    }
}
