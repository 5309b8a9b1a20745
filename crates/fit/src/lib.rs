//! Labelled points in, a short region out. Does not know which game it is.
//!
//! There are two fitters. [`fit`] and the files beside this one describe listed points, as a union of conjunctions of
//! tests on a [`Measure`]. [`learn`] describes a family whose points cannot be listed, by asking an oracle.

mod dnf;
mod forms;
pub mod guard;
mod invariants;
pub mod learn;
mod literal;
mod lp;
mod measure;
mod minimise;
mod points;
mod propose;
mod score;
mod search;
mod sketch;
mod term;
#[cfg(test)]
mod tests;
mod working;

pub use measure::Measure;
pub use points::Points;
pub use search::fit;

use nimstrata_core::formula::{Form, Formula};

/// What the fitter may use and spend.
#[derive(Clone, Debug)]
pub struct Options {
    /// Forms that the user suspects. They are always tried, and preferred to all others.
    pub hints: Vec<Form>,
    /// Measures that served in related fits, with how often. The more often, the more they are preferred.
    pub shared: Vec<(Measure, u32)>,
    /// The moduli of the congruences to try.
    pub moduli: Vec<u8>,
    /// Whether no entry can be negative, so that `x <= 0` may be written `x = 0`.
    pub natural: bool,
    /// Whether to look for forms beyond hints, shared measures, variables and their differences.
    pub slopes: bool,
    /// About how long a description may get.
    pub max_atoms: usize,
    /// A description of this many atoms is suspected of approximating slanted facets, which are then searched for.
    pub sketch_from: usize,
    /// How many starts each greedy search follows up.
    pub breadth: usize,
    /// The allowance of work, in the units of a [`Budget`](nimstrata_core::budget::Budget).
    pub work: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            hints: Vec::new(),
            shared: Vec::new(),
            moduli: vec![2, 3, 4, 5, 7],
            natural: false,
            slopes: true,
            max_atoms: 100,
            sketch_from: 3,
            breadth: 3,
            work: 100_000_000,
        }
    }
}

/// A description of labelled points.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fit {
    /// When a point is P.
    pub formula: Formula,
    /// The indices of the points that it gets wrong.
    pub misses: Vec<usize>,
}
