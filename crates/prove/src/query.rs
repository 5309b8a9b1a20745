//! A question about a region: is there a point of natural numbers that meets a goal?

use std::collections::BTreeMap;

use dashu_int::IBig;
use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_check::Proof;
use nimstrata_core::formula::{Atom, Form, Formula, Linear, Test};

use super::verdict::Meter;
use super::{Undecided, cases, clauses, diagram};

/// New values for some variables.
pub type Image = BTreeMap<usize, Linear>;

#[derive(Clone, Debug)]
pub enum Goal {
    /// The image of the point is in the region, or outside it.
    Lands {
        image: Image,
        inside: bool,
    },
    Holds(Linear),
    All(Vec<Goal>),
    Any(Vec<Goal>),
}

impl Goal {
    pub fn inside(image: &Image) -> Self {
        Self::Lands { image: image.clone(), inside: true }
    }

    pub fn outside(image: &Image) -> Self {
        Self::Lands { image: image.clone(), inside: false }
    }

    /// The goals that have no parts.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }
}

pub struct Query<'a> {
    pub region: &'a Formula,
    /// What one more of each variable adds to the size of a point.
    pub sizes: &'a [u64],
    /// The number of further variables, which are the amounts of a move and may be any integers.
    pub amounts: usize,
    pub goal: Goal,
}

pub enum Answer {
    Empty(Proof),
    Points(Vec<Vec<u64>>),
}

impl Query<'_> {
    /// Tries the methods that suit the region, the likeliest first.
    pub fn answer(&self, meter: &mut Meter) -> Result<Answer, Undecided> {
        let mut methods = vec![diagram::answer, |query: &Query, meter: &mut Meter| clauses::answer(query, None, meter)];
        if !diagram::suits(self) {
            methods.reverse();
        }
        if cases::suits(self) {
            methods.insert(0, cases::answer);
        }
        let mut reason = Undecided::TooLarge;
        for method in methods {
            match method(self, meter) {
                Err(Undecided::TooLarge) => {}
                Err(other @ (Undecided::TooManyCases | Undecided::FarCounterexample)) => reason = other,
                answer => return answer,
            }
        }
        Err(reason)
    }
}

/// Sorts points by size, and drops repeats.
pub fn smallest_first(mut points: Vec<Vec<u64>>, sizes: &[u64]) -> Vec<Vec<u64>> {
    points.sort_by_cached_key(|point| (size(point, sizes), point.clone()));
    points.dedup();
    points
}

pub fn size(point: &[u64], sizes: &[u64]) -> u128 {
    point.iter().zip(sizes).map(|(&count, &size)| u128::from(count) * u128::from(size)).sum()
}

pub fn narrow(point: &[IBig]) -> Option<Vec<u64>> {
    point.iter().map(|entry| u64::try_from(entry).ok()).collect()
}

/// An atom, read at the image of a point.
pub enum Reading {
    /// Each of these is at least 0.
    Bounds(Vec<Linear>),
    Divisible(Linear, u64),
}

pub fn read(atom: &Atom, image: &Image) -> Reading {
    let over = |number: i128| Linear::from(&atom.form).substitute(image).plus(-IBig::from(number));
    match atom.test {
        Test::AtLeast(least) => Reading::Bounds(vec![over(least)]),
        Test::AtMost(most) => Reading::Bounds(vec![over(most).times(-1)]),
        Test::Equals(value) => Reading::Bounds(vec![over(value), over(value).times(-1)]),
        Test::Congruent { residue, modulus } => Reading::Divisible(over(residue.into()), modulus),
    }
}

/// A region rewritten with one variable for each class of variables that its atoms cannot tell apart.
pub struct Classes {
    pub region: Formula,
    pub class_of: Vec<usize>,
    /// The first variable of each class, and its size.
    pub leaders: Vec<usize>,
    pub sizes: Vec<u64>,
}

impl Classes {
    pub fn of(formula: &Formula, sizes: &[u64]) -> Self {
        let mut class_of = vec![0; sizes.len()];
        for form in formula.atoms().map(|atom| &atom.form).unique() {
            let mut refined = HashMap::new();
            for (variable, class) in class_of.iter_mut().enumerate() {
                let fresh = refined.len();
                *class = *refined.entry((*class, form.coefficient(variable))).or_insert(fresh);
            }
        }
        let leaders = (0..sizes.len()).unique_by(|&variable| class_of[variable]).collect_vec();
        let rename = |form: &Form| Form::from_coefficients(leaders.iter().map(|&leader| form.coefficient(leader)));
        let region = formula.map_atoms(|builder, atom| builder.atom(rename(&atom.form), atom.test));
        Self { region, class_of, sizes: leaders.iter().map(|&leader| sizes[leader]).collect(), leaders }
    }

    pub fn query(&self, goal: Goal) -> Query<'_> {
        Query { region: &self.region, sizes: &self.sizes, amounts: 0, goal }
    }

    /// The image of a point when each listed variable changes by the number beside it.
    pub fn shift(&self, changes: impl IntoIterator<Item = (usize, i64)>) -> Image {
        let totals = changes.into_iter().map(|(variable, by)| (self.class_of[variable], by)).into_grouping_map().sum();
        totals.into_iter().map(|(class, by)| (class, Linear::variable(class).plus(by))).collect()
    }

    /// The point in which each class is all in its first variable.
    pub fn spread(&self, totals: &[u64]) -> Vec<u64> {
        let mut point = vec![0; self.class_of.len()];
        self.leaders.iter().zip(totals).for_each(|(&leader, &total)| point[leader] = total);
        point
    }
}
