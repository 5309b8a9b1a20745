//! A goal made ready for a grid: narrows diagrams by it, and says why it fails at a point.

use std::ops::Range;

use itertools::Itertools;

use super::build::Space;
use super::store::{ALL, Id, NONE, Shift};
use crate::Undecided;
use crate::query::Goal;
use crate::verdict::Meter;

pub struct Plan {
    /// The numbers of its leaves, among those of the whole goal.
    pub leaves: Range<usize>,
    pub shape: Shape,
}

pub enum Shape {
    /// The shifted point is in the diagram, or outside it.
    Leaf {
        diagram: Id,
        shift: Shift,
        inside: bool,
    },
    All(Vec<Plan>),
    Any(Vec<Plan>),
}

/// The cell of a point on each line.
pub type Cells = Vec<u16>;

/// Leaves that are enough to make a goal fail, and one bit for each sample at which they do.
pub struct Failure {
    pub leaves: Vec<usize>,
    pub samples: u64,
}

impl Plan {
    pub fn new(space: &mut Space, goal: &Goal, region: Id, first_leaf: usize) -> Result<Self, Undecided> {
        let mut end = first_leaf;
        let shape = match goal {
            Goal::Lands { image, inside } => {
                Shape::Leaf { diagram: region, shift: space.shift(image)?, inside: *inside }
            }
            Goal::Holds(inequality) => {
                Shape::Leaf { diagram: space.inequality(inequality.clone())?, shift: Shift::default(), inside: true }
            }
            Goal::All(parts) | Goal::Any(parts) => {
                let parts =
                    parts.iter().map(|part| Self::new(space, part, region, end).inspect(|plan| end = plan.leaves.end));
                let parts = parts.try_collect()?;
                if matches!(goal, Goal::All(_)) { Shape::All(parts) } else { Shape::Any(parts) }
            }
        };
        end += usize::from(matches!(shape, Shape::Leaf { .. }));
        Ok(Self { leaves: first_leaf..end, shape })
    }

    /// The `candidates` that meet the goal. If some leaves are `chosen`, the others are taken to be met.
    pub fn narrow(
        &self,
        space: &mut Space,
        candidates: Id,
        chosen: Option<&[usize]>,
        meter: &mut Meter,
    ) -> Result<Id, Undecided> {
        if candidates == NONE || chosen.is_some_and(|chosen| self.is_met_without(chosen)) {
            return Ok(candidates);
        }
        match &self.shape {
            Shape::All(parts) => {
                parts.iter().try_fold(candidates, |left, part| part.narrow(space, left, chosen, meter))
            }
            Shape::Any(parts) => parts.iter().try_fold(NONE, |found, part| {
                let more = part.narrow(space, candidates, chosen, meter)?;
                space.store.or(found, more, meter)
            }),
            Shape::Leaf { diagram, shift, inside } => {
                let (yes, no) = if *inside { (candidates, NONE) } else { (NONE, candidates) };
                space.store.select(shift, [*diagram, yes, no], meter)
            }
        }
    }

    fn is_met_without(&self, chosen: &[usize]) -> bool {
        match &self.shape {
            Shape::Leaf { .. } => !chosen.contains(&self.leaves.start),
            Shape::All(parts) => parts.iter().all(|part| part.is_met_without(chosen)),
            Shape::Any(parts) => parts.iter().any(|part| part.is_met_without(chosen)),
        }
    }

    /// Why the goal fails at `point`, if it does. Of several reasons, this is the one that most `samples` share.
    pub fn failure(&self, space: &Space, point: &Cells, samples: &[&Cells]) -> Option<Failure> {
        match &self.shape {
            Shape::Leaf { diagram, shift, inside } => {
                let fails = |cells: &Cells| space.has_cells(*diagram, shift, cells) != *inside;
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

impl Space {
    /// Whether `shift` takes these cells into `diagram`.
    pub fn has_cells(&self, mut diagram: Id, shift: &Shift, cells: &Cells) -> bool {
        while diagram > ALL {
            let level = self.store.level(diagram);
            let moved = shift.cells.get(level).and_then(|moved| moved.get(usize::from(cells[level])));
            diagram = self.store.children(diagram)[usize::from(*moved.unwrap_or(&cells[level]))];
        }
        diagram == ALL
    }
}
