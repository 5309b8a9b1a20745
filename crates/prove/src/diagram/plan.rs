//! A condition made ready for the cells of a diagram, so that it can say quickly why it fails at a point.

use std::ops::Range;

use itertools::Itertools;
use nimstrata_check::axes::Moved;
use nimstrata_check::obligation::Condition;
use nimstrata_check::sets::{FULL, Set};

use super::space::Space;
use crate::verdict::Undecided;

pub struct Plan<'a> {
    pub condition: &'a Condition,
    /// The numbers of its leaves, among those of the whole obligation.
    pub leaves: Range<usize>,
    pub shape: Shape<'a>,
}

pub enum Shape<'a> {
    /// Once its cells are `moved`, the point is in the set, or outside it.
    Leaf {
        set: Set,
        moved: Moved,
        inside: bool,
    },
    All(Vec<Plan<'a>>),
    Any(Vec<Plan<'a>>),
}

/// The cell of a point at each level.
pub type Cells = Vec<usize>;

/// Leaves that are enough to make a condition fail, and one bit for each sample at which they do.
pub struct Failure {
    pub leaves: Vec<usize>,
    samples: u64,
}

impl<'a> Plan<'a> {
    pub fn new(space: &mut Space, condition: &'a Condition, first_leaf: usize) -> Result<Self, Undecided> {
        let (mut end, diagram) = (first_leaf, &mut space.diagram);
        let shape = match condition {
            Condition::Region(image, inside) => {
                diagram.sets.poller.tick(8 * space.levels.len())?;
                Shape::Leaf {
                    set: diagram.region,
                    moved: diagram.axes.moved(diagram.axes.shifts(image)?),
                    inside: *inside,
                }
            }
            Condition::All(parts) | Condition::Any(parts) => {
                let parts = parts.iter().map(|part| Self::new(space, part, end).inspect(|plan| end = plan.leaves.end));
                let parts = parts.try_collect()?;
                if matches!(condition, Condition::All(_)) { Shape::All(parts) } else { Shape::Any(parts) }
            }
            leaf => Shape::Leaf { set: diagram.satisfying(FULL, leaf)?, moved: Vec::new(), inside: true },
        };
        end += usize::from(matches!(shape, Shape::Leaf { .. }));
        Ok(Self { condition, leaves: first_leaf..end, shape })
    }

    /// Why the condition fails at `point`, if it does. Of several reasons, this is the one that most `samples` share.
    pub fn failure(&self, space: &Space, point: &Cells, samples: &[&Cells]) -> Option<Failure> {
        match &self.shape {
            Shape::Leaf { set, moved, inside } => {
                let fails = |cells: &Cells| {
                    let cell = |level: usize| moved.get(level).and_then(|moved| moved.get(cells[level]));
                    space.contains(*set, |level| *cell(level).unwrap_or(&cells[level])) != *inside
                };
                let shared = || samples.iter().fold(0, |bits, sample| bits << 1 | u64::from(fails(sample)));
                fails(point).then(|| Failure { leaves: vec![self.leaves.start], samples: shared() })
            }
            Shape::All(parts) => {
                let reasons = parts.iter().filter_map(|part| part.failure(space, point, samples));
                reasons.min_by_key(|reason| reason.samples.count_zeros())
            }
            Shape::Any(parts) => parts.iter().try_fold(Failure { leaves: Vec::new(), samples: !0 }, |all, part| {
                let reason = part.failure(space, point, samples)?;
                Some(Failure { leaves: [all.leaves, reason.leaves].concat(), samples: all.samples & reason.samples })
            }),
        }
    }
}
