//! Families: which heap sizes, heaps or edges may occur in a position.

use std::fmt;

use itertools::Itertools;

/// The heap sizes that may occur; in other games, the heaps or edges (numbered from 1) that may be non-zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Family {
    members: Vec<u32>,
}

impl Family {
    pub fn new(members: impl IntoIterator<Item = u32>) -> Self {
        Self { members: members.into_iter().sorted().dedup().collect() }
    }

    /// The members, in rising order.
    pub fn members(&self) -> &[u32] {
        &self.members
    }

    pub fn index_of(&self, member: u32) -> Option<usize> {
        self.members.binary_search(&member).ok()
    }

    /// The members as heap sizes: `heaps up to 8` only if none is missing, and otherwise `heaps in 1.2.6`.
    pub fn heaps_in_words(&self) -> String {
        if self.members.iter().copied().eq(1..=self.largest()) {
            format!("heaps up to {}", self.largest())
        } else {
            format!("heaps in {self}")
        }
    }

    /// The largest member, or 0 if there is none.
    pub fn largest(&self) -> u32 {
        self.members.last().copied().unwrap_or(0)
    }
}

/// From heap `start` on, heaps that differ by a multiple of `period` are alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Periodic {
    pub start: u32,
    pub period: u32,
}

impl Periodic {
    /// The smallest heap that is like `heap`.
    pub fn representative(self, heap: u64) -> u64 {
        let start = u64::from(self.start);
        if heap < start { heap } else { start + (heap - start) % u64::from(self.period) }
    }
}

/// `2.6.10` or `1..8`. Beside other members, only a long run is written as a range.
impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let runs = self.members().chunk_by(|&member, &next| next - member == 1).collect_vec();
        let shortest_range = if runs.len() == 1 { 3 } else { 5 };
        let spell = |run: &[u32]| match run {
            [first, .., last] if run.len() >= shortest_range => format!("{first}..{last}"),
            _ => run.iter().join("."),
        };
        f.pad(&if runs.is_empty() { "0".to_owned() } else { runs.into_iter().map(spell).join(".") })
    }
}
