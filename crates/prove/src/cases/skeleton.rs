//! The obligation as a tree, with the literal of each part, ready to be evaluated at points.

use itertools::Itertools;
use nimstrata_check::Poller;
use nimstrata_check::cases::Common;
use nimstrata_check::gates::Literal;
use nimstrata_check::obligation::Condition;
use nimstrata_core::formula::Formula;

use crate::learner::Trail;
use crate::verdict::Undecided;

/// A part of the obligation, and the literal that says that it holds.
pub struct Part {
    literal: Literal,
    shape: Shape,
}

enum Shape {
    /// The number of an image, what it adds to each variable, and whether it is to be in the region.
    Lands(usize, Vec<i64>, bool),
    /// The terms and the constant of a sum that is at least 0.
    NonNegative(Vec<(usize, i128)>, i128),
    All(Vec<Part>),
    Any(Vec<Part>),
}

impl Part {
    /// `common` has encoded `condition` already, so this makes no new gate.
    pub fn new<'a>(condition: &'a Condition, common: &mut Common<'a>, poller: &mut Poller) -> Result<Self, Undecided> {
        let mut each = |parts: &'a [Condition]| -> Result<Vec<_>, _> {
            parts.iter().map(|part| Self::new(part, common, poller)).collect()
        };
        let literals = |parts: &[Self]| parts.iter().map(|part| part.literal).collect();
        let (literal, shape) = match condition {
            Condition::All(parts) => each(parts).map(|all| (common.gates.and(literals(&all)), Shape::All(all)))?,
            Condition::Any(parts) => each(parts).map(|any| (common.gates.or(literals(&any)), Shape::Any(any)))?,
            Condition::Region(image, inside) => {
                let (number, variables) = (common.numbers[&**image], common.obligation.naturals);
                let (shift, literal) = &common.images[number];
                (literal ^ Literal::from(!inside), Shape::Lands(number, shift.0[..variables].to_vec(), *inside))
            }
            Condition::NonNegative(inequality) => {
                let tight = inequality.clone().tightened();
                let exact = |number| i128::try_from(number).map_err(|_| Undecided::TooLarge);
                let terms = tight.terms().map(|(at, factor)| exact(factor).map(|factor| (at, factor))).try_collect()?;
                (common.condition(condition, poller)?, Shape::NonNegative(terms, exact(&tight.constant)?))
            }
            Condition::Holds(..) => return Err(Undecided::TooLarge),
        };
        Ok(Self { literal, shape })
    }

    /// The literals of this part and of all within it, operands first.
    pub fn literals(&self) -> Vec<Literal> {
        let (Shape::All(parts) | Shape::Any(parts)) = &self.shape else { return vec![self.literal] };
        parts.iter().flat_map(Self::literals).chain([self.literal]).collect()
    }

    /// Lists of literals, one of which must hold. A conjunction is taken apart only if that multiplies nothing.
    pub fn alternatives(&self) -> Vec<Vec<Literal>> {
        let is_compound = |part: &&Part| matches!(part.shape, Shape::All(_) | Shape::Any(_));
        match &self.shape {
            Shape::Any(parts) => parts.iter().flat_map(Self::alternatives).collect(),
            Shape::All(parts) if parts.iter().filter(is_compound).count() == 1 => {
                parts.iter().map(Self::alternatives).multi_cartesian_product().map(|lists| lists.concat()).collect()
            }
            _ => vec![vec![self.literal]],
        }
    }

    fn holds(&self, point: &[i128], region: &Formula) -> bool {
        match &self.shape {
            Shape::Lands(_, changes, inside) => {
                let moved = point.iter().zip(changes).map(|(count, &change)| count + i128::from(change));
                region.holds(&moved.collect_vec()) == *inside
            }
            Shape::NonNegative(terms, constant) => {
                terms.iter().map(|&(at, factor)| point[at] * factor).sum::<i128>() >= -constant
            }
            Shape::All(parts) => parts.iter().all(|part| part.holds(point, region)),
            Shape::Any(parts) => parts.iter().any(|part| part.holds(point, region)),
        }
    }

    /// The images on which `trail` relies for this part, and about which it is wrong at `point`.
    pub fn mistakes(&self, trail: &Trail, point: &[i128], region: &Formula) -> Vec<usize> {
        match &self.shape {
            Shape::All(parts) => parts.iter().flat_map(|part| part.mistakes(trail, point, region)).collect(),
            _ if self.holds(point, region) => Vec::new(),
            Shape::Any(parts) => {
                let believed = parts.iter().filter(|part| trail.holds(part.literal));
                let first = believed.min_by_key(|part| trail.of(part.literal).place);
                first.map(|part| part.mistakes(trail, point, region)).unwrap_or_default()
            }
            Shape::Lands(image, ..) => vec![*image],
            Shape::NonNegative(..) => Vec::new(),
        }
    }

    /// Lowers the variables of `point`, or trades them for smaller ones, for as long as this part holds.
    pub fn shrink(
        &self,
        mut point: Vec<i128>,
        sizes: &[u64],
        common: &Common,
        poller: &mut Poller,
    ) -> Result<Vec<u64>, Undecided> {
        let variables = (0..point.len()).sorted_by_key(|&variable| sizes[variable]).rev().collect_vec();
        let mut improved = true;
        while std::mem::take(&mut improved) {
            for (rank, &large) in variables.iter().enumerate() {
                let partners = variables[rank..].iter().flat_map(|&other| [(other, -1), (other, 1)]);
                for (other, change) in [(large, 0)].into_iter().chain(partners).filter(|&step| step != (large, 1)) {
                    while point[large] > 0 {
                        let mut smaller = point.clone();
                        smaller[large] -= 1;
                        smaller[other] += change;
                        poller.tick(8 + 2 * common.images.len())?;
                        if smaller[other] < 0 || !self.holds(&smaller, &common.obligation.region) {
                            break;
                        }
                        (point, improved) = (smaller, true);
                    }
                }
            }
        }
        point.into_iter().map(|count| u64::try_from(count).map_err(|_| Undecided::FarCounterexample)).collect()
    }
}
