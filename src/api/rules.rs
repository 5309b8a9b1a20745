//! A heap game of one's own.

use nimstrata_core::game;

/// The rules of a game in which a move replaces one heap by smaller heaps.
///
/// ```
/// use nimstrata::{Bound, Budget, Convention, Game, Outcome, Rules, Table};
///
/// /// Grundy's game: split a heap into two of different sizes.
/// struct Grundy;
///
/// impl Rules for Grundy {
///     fn largest_heap(&self) -> u32 {
///         20
///     }
///
///     fn options(&self, heap: u32) -> Vec<Vec<u32>> {
///         (1..heap.div_ceil(2)).map(|smaller| vec![smaller, heap - smaller]).collect()
///     }
/// }
///
/// let game = Game::from_rules("grundy", &Grundy, Convention::Misere)?;
/// let family = game.parse_family("1..5")?;
/// let table = Table::build(&game, &family, Bound::Size(10), &Budget::unlimited())?;
/// // Whoever splits a lone heap of 3 makes the last move, and loses.
/// assert_eq!(table.outcome(&[0, 0, 1, 0, 0]), Some(Outcome::P));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Rules {
    /// The largest heap that will be asked about, from 1 to 1,024.
    fn largest_heap(&self) -> u32;

    /// What a move in `heap` can leave in its place: for each move, the sizes of the heaps that remain.
    fn options(&self, heap: u32) -> Vec<Vec<u32>>;
}

/// A way to move in a game on a fixed number of heaps. It is legal when it leaves no entry negative.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Move {
    /// Subtract this vector. A negative entry adds.
    Subtract(Vec<i64>),
    /// Subtract any positive multiple of this vector.
    Multiple(Vec<i64>),
    /// Subtract any amounts from the entries with these indices, and at least 1 in all.
    AnyFrom(Vec<usize>),
    /// With the token (entry 0) at `from`, move it to `to` and lower the entry with index `weight` by any amount.
    Edge {
        /// The vertex that the token leaves.
        from: usize,
        /// The vertex that the token reaches.
        to: usize,
        /// The index in the position of the edge's weight.
        weight: usize,
    },
}

impl Move {
    pub(super) fn inner(self) -> game::Move {
        match self {
            Self::Subtract(vector) => game::Move::Subtract(vector),
            Self::Multiple(vector) => game::Move::Multiple(vector),
            Self::AnyFrom(entries) => game::Move::AnyFrom(entries),
            Self::Edge { from, to, weight } => game::Move::Edge { from, to, weight },
        }
    }
}
