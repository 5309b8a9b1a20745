//! Atoms as the search sees them: comparisons of ranks within a column.

use super::Points;
use super::measure::{Column, Measure};

/// The index of a point in the working set.
pub type Row = u32;

/// The rows of the points with one label.
pub fn rows(points: &Points, is_p: bool) -> Vec<Row> {
    points.labelled(is_p).into_iter().map(|row| row as Row).collect()
}

/// How a literal compares a point's rank with its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum RankTest {
    Equal,
    Unequal,
    AtLeast,
    Below,
}

/// An atom or its negation, on one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Literal {
    pub column: usize,
    pub relation: RankTest,
    pub rank: u16,
    pub cost: u32,
}

/// A conjunction.
pub type Term = Vec<Literal>;

pub fn cost(term: &[Literal]) -> u32 {
    term.iter().map(|literal| literal.cost).sum()
}

impl Literal {
    pub fn new(columns: &[Column], column: usize, relation: RankTest, rank: usize) -> Self {
        let price = columns[column].price(rank, matches!(relation, RankTest::AtLeast | RankTest::Below));
        Self { column, relation, rank: rank as u16, cost: price + if relation == RankTest::Unequal { 4 } else { 0 } }
    }

    #[inline]
    pub fn holds(self, columns: &[Column], row: Row) -> bool {
        let rank = columns[self.column].ranks[row as usize];
        match self.relation {
            RankTest::Equal => rank == self.rank,
            RankTest::Unequal => rank != self.rank,
            RankTest::AtLeast => rank >= self.rank,
            RankTest::Below => rank < self.rank,
        }
    }

    /// The comparison of `measure` with `value`, unless it has no column or the cut leaves all points on one side.
    pub fn at(columns: &[Column], measure: &Measure, relation: RankTest, value: i128) -> Option<Self> {
        let column = columns.iter().position(|column| column.measure == *measure)?;
        let rank = columns[column].values.partition_point(|&other| i128::from(other) < value);
        let first = usize::from(matches!(relation, RankTest::AtLeast | RankTest::Below));
        (first..columns[column].values.len()).contains(&rank).then(|| Self::new(columns, column, relation, rank))
    }

    /// The same atom among `new` columns, which hold its measure on at least the same points.
    pub fn moved(self, old: &[Column], new: &[Column]) -> Option<Self> {
        let source = &old[self.column];
        let value = match self.relation {
            RankTest::Equal | RankTest::Unequal => source.values[usize::from(self.rank)].into(),
            RankTest::AtLeast | RankTest::Below => source.cut(self.rank.into()).1,
        };
        Self::at(new, &source.measure, self.relation, value)
    }

    pub fn negated(self) -> Self {
        let relation = match self.relation {
            RankTest::Equal => RankTest::Unequal,
            RankTest::Unequal => RankTest::Equal,
            RankTest::AtLeast => RankTest::Below,
            RankTest::Below => RankTest::AtLeast,
        };
        Self { relation, ..self }
    }
}
