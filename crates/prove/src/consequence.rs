//! Questions with no induction in them: claims and reductions that follow from a theorem, and plain satisfiability.

use itertools::Itertools;
use nimstrata_check::{Claim, Corollary, Theorem};
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::{Builder, Form, Formula, Linear, Test};
use nimstrata_core::game::Kind;

use super::prover::sizes;
use super::query::{Answer, Classes, Goal, Image, smallest_first};
use super::verdict::Meter;
use super::{Search, Undecided, Verdict};

/// Proves that `claim` follows from `theorem`, or finds positions of the claim's family at which the two differ.
pub fn agreement(theorem: &Theorem, claim: &Claim, budget: &Budget) -> Verdict<Corollary> {
    let vertices = theorem.game().token_places();
    let Some(mut variables) = variables(theorem, claim.family.members()) else {
        return Verdict::Undecided(Undecided::OutsideFamily);
    };
    if vertices.is_some() {
        variables = [0].into_iter().chain(variables.into_iter().map(|variable| variable + 1)).collect();
    }
    let restrict = |form: &Form| Form::from_coefficients(variables.iter().map(|&variable| form.coefficient(variable)));
    let mut builder = Builder::default();
    let truth = builder.import_with(theorem.formula(), |builder, atom| builder.atom(restrict(&atom.form), atom.test));
    let said = builder.import(&claim.formula);
    let opposite = builder.not(said);
    let mut parts = vec![builder.import(&claim.split.condition(&claim.patterns))];
    parts.push(if truth == said { builder.constant(false) } else { builder.branch(truth, opposite, said) });
    if let Some(vertices) = vertices {
        parts.push(builder.atom(Form::variable(0), Test::AtMost(vertices as i128 - 1)));
    }
    let wrong = builder.and(parts);
    let sizes = sizes(theorem.game(), &claim.family);
    settle(&builder.finish(wrong), &sizes, |_| Goal::inside(&Image::new()), budget)
}

/// Proves that the heaps `from` and the heaps `to` have the same outcome beside any of the theorem's heaps up to
/// `up_to`, or finds positions beside which they differ.
pub fn reduction(theorem: &Theorem, from: &[u32], to: &[u32], up_to: u32, budget: &Budget) -> Verdict<Corollary> {
    let (Kind::Heap(_), Some(from), Some(to)) =
        (&theorem.game().kind, variables(theorem, from), variables(theorem, to))
    else {
        return Verdict::Undecided(Undecided::OutsideFamily);
    };
    let goal = |classes: &Classes| {
        let [from, to] = [from, to].map(|heaps| classes.shift(heaps.into_iter().map(|variable| (variable, 1))));
        let too_large = classes.sizes.iter().positions(|&heap| heap > u64::from(up_to));
        let mut parts = too_large.map(|class| Goal::Holds(Linear::variable(class).times(-1))).collect_vec();
        let ways = [[Goal::inside(&from), Goal::outside(&to)], [Goal::outside(&from), Goal::inside(&to)]];
        parts.push(Goal::Any(ways.map(|way| Goal::All(way.to_vec())).to_vec()));
        Goal::All(parts)
    };
    settle(theorem.formula(), &sizes(theorem.game(), theorem.family()), goal, budget)
}

/// Looks for a small point of natural numbers at which `formula` holds.
pub fn find_point(formula: &Formula, variables: usize, budget: &Budget) -> Search {
    match settle(formula, &vec![1; variables], |_| Goal::inside(&Image::new()), budget) {
        Verdict::Proved(_) => Search::Empty,
        Verdict::Refuted(mut points) => Search::Found(points.swap_remove(0)),
        Verdict::Undecided(reason) => Search::Undecided(reason),
    }
}

/// The place in the theorem's family of each member, or of the heap that it is like.
fn variables(theorem: &Theorem, members: &[u32]) -> Option<Vec<usize>> {
    let like = |member: u32| theorem.periodic().map_or(member, |period| period.representative(member.into()) as u32);
    members.iter().map(|&member| theorem.family().index_of(like(member))).collect()
}

fn settle(region: &Formula, sizes: &[u64], goal: impl FnOnce(&Classes) -> Goal, budget: &Budget) -> Verdict<Corollary> {
    let classes = Classes::of(region, sizes);
    match classes.query(goal(&classes)).answer(&mut Meter::new(budget)) {
        Ok(Answer::Empty(proof)) => Verdict::Proved(Corollary { proof }),
        Ok(Answer::Points(all)) => {
            Verdict::Refuted(smallest_first(all.iter().map(|totals| classes.spread(totals)).collect(), sizes))
        }
        Err(reason) => Verdict::Undecided(reason),
    }
}
