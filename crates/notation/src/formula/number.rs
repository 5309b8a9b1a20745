//! Expressions with `min`, `max` and `abs`, and the plain conditions that they come to.
//!
//! Sums are carried inside the functions, so `max(a, b) - c >= 0` is read as `a - c >= 0 or b - c >= 0`.

use itertools::Itertools;
use nimstrata_core::formula::{Builder, NodeId};

use super::{Relation, Sum};

/// The most linear pieces of one expression.
pub const MAX_PIECES: usize = 512;

/// A piecewise linear expression. Arithmetic gives `None` past the limits on its numbers and its pieces.
#[derive(Clone, Debug)]
pub enum Number {
    Linear(Sum),
    /// The largest of the operands, or else the least.
    Extreme {
        largest: bool,
        operands: Vec<Number>,
    },
}

impl Number {
    /// The largest or the least of two or more `operands`.
    pub fn extreme(largest: bool, operands: Vec<Self>) -> Option<Self> {
        Some(Self::Extreme { largest, operands }).filter(|number| number.piece_count() <= MAX_PIECES)
    }

    pub fn as_constant(&self) -> Option<i128> {
        match self {
            Self::Linear(sum) => sum.as_number(),
            Self::Extreme { .. } => None,
        }
    }

    /// This plus `factor` times `other`.
    pub fn plus(self, factor: i128, other: &Self) -> Option<Self> {
        if self.piece_count() * other.piece_count() > MAX_PIECES {
            return None;
        }
        match (self, other) {
            (Self::Linear(sum), Self::Linear(other)) => sum.plus(factor, other).map(Self::Linear),
            (Self::Extreme { largest, operands }, _) => {
                let operands = operands.into_iter().map(|operand| operand.plus(factor, other));
                Some(Self::Extreme { largest, operands: operands.collect::<Option<_>>()? })
            }
            (linear, Self::Extreme { largest, operands }) => {
                let operands = operands.iter().map(|operand| linear.clone().plus(factor, operand));
                Some(Self::Extreme { largest: *largest == (factor >= 0), operands: operands.collect::<Option<_>>()? })
            }
        }
    }

    pub fn times(&self, factor: i128) -> Option<Self> {
        Self::Linear(Sum::default()).plus(factor, self)
    }

    /// The condition that this stands in `relation` to 0.
    pub fn compare(&self, relation: Relation, builder: &mut Builder) -> NodeId {
        let (largest, operands) = match self {
            Self::Linear(sum) => return sum.compare(relation, builder),
            Self::Extreme { largest, operands } => (*largest, operands),
        };
        let (parts, one_is_enough) = match relation {
            Relation::Equals => {
                ([Relation::AtLeast, Relation::AtMost].map(|half| self.compare(half, builder)).to_vec(), false)
            }
            Relation::Differs => {
                ([Relation::Greater, Relation::Less].map(|half| self.compare(half, builder)).to_vec(), true)
            }
            Relation::AtLeast | Relation::Greater | Relation::AtMost | Relation::Less => (
                operands.iter().map(|operand| operand.compare(relation, builder)).collect(),
                largest == matches!(relation, Relation::AtLeast | Relation::Greater),
            ),
        };
        if one_is_enough { builder.or(parts) } else { builder.and(parts) }
    }

    /// Each linear piece, with the condition that the whole is equal to it. At a tie several conditions hold.
    pub fn cases(&self, builder: &mut Builder) -> Option<Vec<(NodeId, Sum)>> {
        let case = |piece: &Sum| {
            let difference = self.clone().plus(-1, &Self::Linear(piece.clone()))?;
            Some((difference.compare(Relation::Equals, builder), piece.clone()))
        };
        self.pieces().into_iter().map(case).collect()
    }

    /// The condition that this leaves `residue` when divided by `modulus`, which is positive.
    pub fn leaves(&self, residue: u64, modulus: u64, builder: &mut Builder) -> Option<NodeId> {
        let cases = self.cases(builder)?.into_iter().map(|(applies, piece)| {
            let congruent = piece.leaves(residue, modulus, builder);
            builder.and([applies, congruent])
        });
        let cases = cases.collect_vec();
        Some(builder.or(cases))
    }

    fn piece_count(&self) -> usize {
        match self {
            Self::Linear(_) => 1,
            Self::Extreme { operands, .. } => operands.iter().map(Self::piece_count).sum(),
        }
    }

    fn pieces(&self) -> Vec<&Sum> {
        match self {
            Self::Linear(sum) => vec![sum],
            Self::Extreme { operands, .. } => operands.iter().flat_map(Self::pieces).collect(),
        }
    }
}
