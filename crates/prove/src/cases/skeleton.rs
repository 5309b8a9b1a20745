//! The goal with one proposition in the place of the region at each image.

use dashu_int::IBig;
use hashbrown::HashMap;
use itertools::Itertools;

use super::gates::Gates;
use super::scales::{Scales, Shift};
use super::solver::{Literal, Solver};
use crate::Undecided;
use crate::evaluate::Evaluator;
use crate::query::{Goal, Image};
use crate::verdict::Meter;

/// A part of the goal, and the literal that says that it holds.
pub struct Part {
    pub literal: Literal,
    shape: Shape,
}

enum Shape {
    /// The number of an image, and whether it is to be in the region.
    Lands(usize, bool),
    /// A form, and the least that it may be.
    Holds(Vec<(usize, i128)>, i128),
    All(Vec<Part>),
    Any(Vec<Part>),
}

/// An image, and the literal that says that it is in the region.
pub struct Leaf {
    pub shift: Shift,
    pub inside: Literal,
}

pub struct Skeleton {
    pub root: Part,
    pub leaves: Vec<Leaf>,
}

impl Skeleton {
    /// Gives `goal` to the solver of `gates`.
    pub fn new(goal: &Goal, scales: &Scales, gates: &mut Gates) -> Result<Self, Undecided> {
        let mut builder = Builder { scales, gates, numbers: HashMap::new(), leaves: Vec::new() };
        let root = builder.part(goal)?;
        builder.gates.solver.give(&[root.literal]);
        Ok(Self { root, leaves: builder.leaves })
    }

    /// Whether `part` holds at `point`.
    pub fn holds(&self, part: &Part, point: &[i128], region: &mut Evaluator) -> bool {
        match &part.shape {
            &Shape::Lands(leaf, inside) => {
                let moved = point.iter().zip(&self.leaves[leaf].shift.variables);
                region.holds(&moved.map(|(count, &change)| count + i128::from(change)).collect_vec()) == inside
            }
            Shape::Holds(terms, least) => terms.iter().map(|&(at, factor)| point[at] * factor).sum::<i128>() >= *least,
            Shape::All(parts) => parts.iter().all(|part| self.holds(part, point, region)),
            Shape::Any(parts) => parts.iter().any(|part| self.holds(part, point, region)),
        }
    }

    /// Adds to `wrong` the leaves on which `solver` relies for `part`, and which fail at `point`.
    pub fn mistakes(
        &self,
        part: &Part,
        solver: &Solver,
        point: &[i128],
        region: &mut Evaluator,
        wrong: &mut Vec<usize>,
    ) {
        match &part.shape {
            Shape::All(parts) => parts.iter().for_each(|part| self.mistakes(part, solver, point, region, wrong)),
            _ if self.holds(part, point, region) => {}
            Shape::Any(parts) => {
                let believed = parts.iter().filter(|part| solver.holds(part.literal));
                if let Some(part) = believed.min_by_key(|part| solver.place(part.literal)) {
                    self.mistakes(part, solver, point, region, wrong);
                }
            }
            Shape::Lands(leaf, _) => wrong.push(*leaf),
            Shape::Holds(..) => {}
        }
    }

    /// Lowers the variables of `point`, or trades them for smaller ones, for as long as it meets the goal.
    pub fn shrink(
        &self,
        mut point: Vec<i128>,
        sizes: &[u64],
        region: &mut Evaluator,
        meter: &mut Meter,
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
                        meter.spend(self.leaves.len() / 4 + 1)?;
                        if smaller[other] < 0 || !self.holds(&self.root, &smaller, region) {
                            break;
                        }
                        (point, improved) = (smaller, true);
                    }
                }
            }
        }
        Ok(point.into_iter().map(|count| count as u64).collect())
    }
}

impl Part {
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
}

struct Builder<'a, 'b> {
    scales: &'a Scales,
    gates: &'a mut Gates<'b>,
    numbers: HashMap<&'a Image, usize>,
    leaves: Vec<Leaf>,
}

impl<'a> Builder<'a, '_> {
    fn part(&mut self, goal: &'a Goal) -> Result<Part, Undecided> {
        let (literal, shape) = match goal {
            Goal::Lands { image, inside } => {
                let number = *self.numbers.entry(image).or_insert(self.leaves.len());
                if number == self.leaves.len() {
                    self.leaves.push(Leaf { shift: self.scales.shift(image)?, inside: self.gates.solver.fresh() });
                }
                (self.leaves[number].inside ^ Literal::from(!inside), Shape::Lands(number, *inside))
            }
            Goal::Holds(number) if number.is_constant() => {
                let fails = number.constant < IBig::ZERO;
                (Literal::from(fails), Shape::Holds(Vec::new(), fails.into()))
            }
            Goal::Holds(inequality) => {
                let (side, most) = self.scales.known_ceiling(inequality.clone())?;
                let exact = |number| i128::try_from(number).map_err(|_| Undecided::TooLarge);
                let tight = self.scales.inequality((side, most));
                let terms = tight.terms().map(|(at, factor)| Ok::<_, Undecided>((at, exact(factor)?))).try_collect()?;
                (self.scales.at_most(side, most), Shape::Holds(terms, -i128::from(most)))
            }
            Goal::All(goals) | Goal::Any(goals) => {
                let parts: Vec<Part> = goals.iter().map(|goal| self.part(goal)).try_collect()?;
                let is_disjunction = matches!(goal, Goal::Any(_));
                let literal = self.gates.join(parts.iter().map(|part| part.literal), is_disjunction);
                (literal, if is_disjunction { Shape::Any(parts) } else { Shape::All(parts) })
            }
        };
        self.gates.solver.must_decide(literal);
        Ok(Part { literal, shape })
    }
}
