//! Integer points by branch and cut, with a tree of splits as the proof when there is none.

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::IBig;
use dashu_int::ops::DivEuclid;
use nimstrata_check::gates::Literal;
use nimstrata_check::{Clause, Inference, Poller};
use nimstrata_core::formula::Linear;

use super::lattice;
use super::simplex::{Conflict, Simplex, Tag};
use crate::verdict::Undecided;

/// The split at depth `d` has the tag `FIRST_SPLIT + d`.
const FIRST_SPLIT: Tag = usize::MAX / 2;
const DEEPEST: usize = 150;
/// The ways to grow a [`Tree`], in the order in which they are tried, each with the most splits that it may make.
const ATTEMPTS: [(bool, usize, usize); 5] =
    [(true, 0, 24), (false, 2, 200), (true, 0, 3000), (true, 2, 3000), (false, 4, 3000)];

/// Why some assumptions have no integer solution.
pub enum Refutation {
    Sum(Conflict),
    /// An inequality, and the refutations with it and with its negation.
    Split(Tag, Linear, Box<[Refutation; 2]>),
}

impl Refutation {
    /// The assumptions that are used.
    pub fn core(&self) -> BTreeSet<Tag> {
        match self {
            Self::Sum(conflict) => conflict.iter().map(|&(tag, _)| tag).collect(),
            Self::Split(own, _, cases) => cases.iter().flat_map(Self::core).filter(|tag| tag != own).collect(),
        }
    }

    /// The same refutation with other names for the variables.
    pub fn renamed(self, names: &BTreeMap<usize, Linear>) -> Self {
        let Self::Split(tag, inequality, cases) = self else { return self };
        Self::Split(tag, inequality.substitute(names), Box::new(cases.map(|case| case.renamed(names))))
    }

    /// The clause that it proves, if its tags are literals.
    pub fn clause(&self) -> Clause {
        let tags = Vec::from_iter(self.core());
        Clause(tags.iter().map(|&tag| tag as Literal).collect(), self.steps(&tags))
    }

    /// The steps for a checker whose list of inequalities has these tags. They must include the core.
    pub fn steps(&self, tags: &[Tag]) -> Vec<Inference> {
        match self {
            Self::Sum(conflict) => {
                let place = |tag: &Tag| tags.iter().position(|other| other == tag);
                let terms = conflict.iter().filter_map(|(tag, multiplier)| Some((place(tag)?, multiplier.clone())));
                vec![Inference::Sum(Linear::from_terms(terms))]
            }
            Self::Split(tag, inequality, cases) => {
                let tags = [tags, &[*tag]].concat();
                [Inference::Split(inequality.clone())]
                    .into_iter()
                    .chain(cases.iter().flat_map(|case| case.steps(&tags)))
                    .collect()
            }
        }
    }
}

/// An integer point of natural numbers at which all `facts` hold, or the proof that there is none.
pub fn solve_facts(
    variables: usize,
    facts: impl IntoIterator<Item = (Tag, Linear)>,
    poller: &mut Poller,
) -> Result<Result<Vec<IBig>, Refutation>, Undecided> {
    let mut simplex = Simplex::new(variables, variables);
    for (tag, fact) in facts {
        poller.tick(64)?;
        if let Err(conflict) = simplex.assume(fact, tag) {
            return Ok(Err(Refutation::Sum(conflict)));
        }
    }
    solve(&mut simplex, poller)
}

/// An integer point within the bounds of `simplex`, or the proof that there is none.
pub fn solve(simplex: &mut Simplex, poller: &mut Poller) -> Result<Result<Vec<IBig>, Refutation>, Undecided> {
    // Cuts close most cases at once, but can creep on for ever where plain splits do not, and the other way round.
    let mut outcome = Err(Undecided::TooManyCases);
    for (on_lattice, cuts_in_four, splits_left) in ATTEMPTS {
        outcome = Tree { simplex, poller, on_lattice, basis: Vec::new(), cuts_in_four, splits_left }.grow(0);
        if !matches!(outcome, Err(Undecided::TooManyCases)) {
            break;
        }
    }
    outcome
}

struct Tree<'a, 'b> {
    simplex: &'a mut Simplex,
    poller: &'a mut Poller<'b>,
    /// Whether plain splits are on `basis`, which is found at the root, rather than on variables.
    on_lattice: bool,
    basis: Vec<Linear>,
    /// Of any four levels of the tree, how many are cuts.
    cuts_in_four: usize,
    splits_left: usize,
}

impl Tree<'_, '_> {
    fn grow(&mut self, depth: usize) -> Result<Result<Vec<IBig>, Refutation>, Undecided> {
        if let Err(conflict) = self.simplex.settle(self.poller)? {
            return Ok(Err(Refutation::Sum(conflict)));
        }
        let (numerators, denominator) = (self.simplex.numerators(), self.simplex.denominator());
        let Some(variable) = numerators.iter().rposition(|numerator| !(numerator % denominator).is_zero()) else {
            return Ok(Ok(numerators.iter().map(|numerator| numerator / denominator).collect()));
        };
        self.splits_left =
            self.splits_left.checked_sub(1).filter(|_| depth < DEEPEST).ok_or(Undecided::TooManyCases)?;
        if self.on_lattice && depth == 0 {
            self.poller.tick(16 * numerators.len().pow(2))?;
            self.basis = lattice::basis(&self.simplex.bounded_forms(), numerators.len());
        }
        let form = if depth % 4 < self.cuts_in_four {
            self.simplex.cutting_form(variable).tightened()
        } else {
            let fractional = self.basis.iter().find(|form| !(form.value(numerators) % denominator).is_zero());
            fractional.cloned().unwrap_or_else(|| Linear::variable(variable))
        };
        let below = form.times(-1).plus(form.value(numerators).div_euclid(denominator));

        let (tag, mark) = (FIRST_SPLIT + depth, self.simplex.mark());
        let mut case = |inequality: Linear| {
            let outcome = match self.simplex.assume(inequality, tag) {
                Ok(()) => self.grow(depth + 1),
                Err(conflict) => Ok(Err(Refutation::Sum(conflict))),
            };
            self.simplex.undo(mark);
            outcome
        };
        let first = match case(below.clone())? {
            Err(refutation) if refutation.core().contains(&tag) => refutation,
            decisive => return Ok(decisive),
        };
        Ok(match case(below.negation())? {
            Err(second) if second.core().contains(&tag) => {
                Err(Refutation::Split(tag, below, Box::new([first, second])))
            }
            decisive => decisive,
        })
    }
}
