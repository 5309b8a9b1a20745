//! What a formula says about a whole box of positions, by interval arithmetic.

use std::ops::RangeInclusive;

use dashu_int::IBig;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::{Atom, Formula, Node, NodeId, Test};

/// The value of `formula` throughout the box with these `sides`, if that is plainly the same everywhere.
pub fn value(formula: &Formula, sides: &[RangeInclusive<u64>]) -> Option<bool> {
    let mut values: Vec<Option<bool>> = Vec::new();
    for node in formula.nodes() {
        let junction = |operands: &[NodeId], unit: bool| {
            let any = |value| operands.iter().any(|&operand| values[operand] == value);
            if any(Some(!unit)) { Some(!unit) } else { (!any(None)).then_some(unit) }
        };
        values.push(match node {
            Node::Constant(value) => Some(*value),
            Node::Atom(atom) => atom_value(atom, sides),
            Node::Not(operand) => values[*operand].map(|value| !value),
            Node::And(operands) => junction(operands, true),
            Node::Or(operands) => junction(operands, false),
            Node::If([condition, then, otherwise]) => match values[*condition] {
                Some(holds) => values[if holds { *then } else { *otherwise }],
                None => values[*then].filter(|_| values[*then] == values[*otherwise]),
            },
        });
    }
    values.pop().flatten()
}

fn atom_value(atom: &Atom, sides: &[RangeInclusive<u64>]) -> Option<bool> {
    let [least, most] = [false, true].map(|highest| {
        let end =
            |side: &RangeInclusive<u64>, factor: i64| if (factor > 0) == highest { *side.end() } else { *side.start() };
        atom.form.terms().iter().map(|&(entry, factor)| IBig::from(factor) * end(&sides[entry], factor)).sum::<IBig>()
    });
    let at_ends = Some(atom.test.passes(&least)).filter(|&passes| passes == atom.test.passes(&most));
    match atom.test {
        Test::AtLeast(_) | Test::AtMost(_) => at_ends,
        Test::Equals(target) if !(&least..=&most).contains(&&target.into()) => Some(false),
        Test::Equals(_) | Test::Congruent { .. } => at_ends.filter(|_| least == most),
    }
}

/// For each entry, a value that it does not exceed where `domain` holds.
pub fn largest_entries(domain: Option<&Formula>, variables: usize, budget: &Budget) -> Result<Vec<u64>, Stop> {
    let mut sides = vec![0..=u64::MAX; variables];
    // A bound passes from one entry to the next, as in `a <= b <= 5`. A few rounds find the usual ones.
    for (domain, _, entry) in itertools::iproduct!(domain, 0..variables.min(4), 0..variables) {
        let (mut least, mut most) = (0, *sides[entry].end());
        while least < most {
            budget.check()?;
            // Most entries have no bound, which the first look shows.
            let cut = if most == u64::MAX { most - 1 } else { least.midpoint(most) };
            sides[entry] = cut + 1..=most;
            if value(domain, &sides) == Some(false) { most = cut } else { least = cut + 1 }
        }
        sides[entry] = 0..=most;
    }
    Ok(sides.iter().map(|side| *side.end()).collect())
}
