//! Compares a formula with every position of a diagram, without listing them.
//!
//! The diagram is walked level by level. Two partial positions are merged when they reach the same node and no atom
//! can tell them apart any more, and the smaller one is kept.

use std::collections::BTreeMap;

use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::{Atom, Formula, Node, Test};
use nimstrata_core::game::{Pattern, Split, p_if};
use nimstrata_table::{Bound, Diagram, P_LEAF, Table};

use crate::model::Miss;

/// What is known of an atom: its value so far, or its truth once the levels to come cannot change that.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    Sum(i128),
    Decided(bool),
}

/// The size of a partial position, and its counts from the top level down.
type Prefix = (u64, Vec<u64>);

/// Positions of `scope` that `formula` gets wrong, the smallest among them. There are none only if it is right.
pub fn misses(
    (table, diagram): (&Table, &Diagram),
    (split, scope): (&Split, &Pattern),
    formula: &Formula,
    budget: &Budget,
) -> Result<Vec<Miss>, Stop> {
    let atoms = formula.atoms().collect_vec();
    let lowest = scope.residues.iter().map(|residue| residue.map_or(0, u64::from));
    let reach = table.reach().into_iter().zip(lowest).map(|(last, first)| last.max(first)).collect_vec();
    let largest = if let Bound::Size(size) = table.bound() { size } else { u64::MAX };
    let mut states = BTreeMap::from([((diagram.root(), vec![Progress::Sum(0); atoms.len()]), Prefix::default())]);
    for (variable, level) in diagram.levels().iter().enumerate().rev() {
        let (first, step) = scope.residues[variable].map_or((0, 1), |residue| (residue, split.moduli[variable]));
        let changes = atoms.iter().map(|atom| Change::new(atom, variable, &reach)).collect_vec();
        let mut next: BTreeMap<_, Prefix> = BTreeMap::new();
        for ((node, progress), (size, counts)) in states {
            for count in (first.into()..=reach[variable]).step_by(step.into()) {
                let size = size + count * u64::from(level.heap);
                let Some(child) = diagram.step(node, variable, count).filter(|_| size <= largest) else { break };
                budget.spend(3 + formula.nodes().len() as u64 / 4)?;
                let mut progress =
                    changes.iter().zip(&progress).map(|(change, &old)| change.apply(old, count)).collect_vec();
                forget_needless(formula, &mut progress);
                let known = next.entry((child, progress)).or_insert((u64::MAX, Vec::new()));
                if size < known.0 {
                    *known = (size, [&counts[..], &[count]].concat());
                }
            }
        }
        states = next;
    }
    let wrong = states.into_iter().filter_map(|((leaf, _), (_, mut position))| {
        position.reverse();
        let is_p = leaf == P_LEAF;
        (formula.holds(&position) != is_p).then(|| Miss { position, outcome: p_if(is_p) })
    });
    Ok(wrong.collect())
}

/// What one level does to one atom, and the least and the most that the levels below it can still add.
struct Change {
    test: Test,
    factor: i128,
    rest: (i128, i128),
}

impl Change {
    fn new(atom: &Atom, variable: usize, reach: &[u64]) -> Self {
        let below = atom.form.terms().iter().filter(|term| term.0 < variable);
        let extremes = below.map(|&(other, factor)| i128::from(factor) * i128::from(reach[other]));
        let rest = extremes.fold((0, 0), |(least, most), extreme| (least + extreme.min(0), most + extreme.max(0)));
        Self { test: atom.test, factor: atom.form.coefficient(variable).into(), rest }
    }

    fn apply(&self, old: Progress, count: u64) -> Progress {
        let Progress::Sum(sum) = old else { return old };
        let sum = sum + self.factor * i128::from(count);
        let (least, most) = (sum + self.rest.0, sum + self.rest.1);
        match self.test {
            Test::AtLeast(bound) if least >= bound || most < bound => Progress::Decided(least >= bound),
            Test::AtMost(bound) if most <= bound || least > bound => Progress::Decided(most <= bound),
            Test::Equals(target) if least == most || target < least || most < target => {
                Progress::Decided(least == target && most == target)
            }
            Test::Congruent { residue, modulus } => match sum.rem_euclid(modulus.into()) {
                sum if least == most => Progress::Decided(sum == i128::from(residue)),
                sum => Progress::Sum(sum),
            },
            _ => Progress::Sum(sum),
        }
    }
}

/// Resets the open atoms that can no longer change the formula, so that more partial positions merge. Such an atom
/// lies only below connectives that the decided atoms settle, so any value will do for it.
fn forget_needless(formula: &Formula, progress: &mut [Progress]) {
    let nodes = formula.nodes();
    let mut atoms = progress.iter();
    let mut values: Vec<Option<bool>> = Vec::with_capacity(nodes.len());
    for node in nodes {
        let junction = |operands: &[usize], absorbing: bool| {
            let mut each = operands.iter().map(|&operand| values[operand]);
            let is_absorbed = each.clone().any(|value| value == Some(absorbing));
            if is_absorbed { Some(absorbing) } else { each.all(|value| value.is_some()).then_some(!absorbing) }
        };
        values.push(match node {
            Node::Constant(value) => Some(*value),
            Node::Atom(_) => match atoms.next() {
                Some(&Progress::Decided(value)) => Some(value),
                _ => None,
            },
            Node::Not(operand) => values[*operand].map(|value| !value),
            Node::And(operands) => junction(operands, false),
            Node::Or(operands) => junction(operands, true),
            Node::If([condition, then, otherwise]) => {
                values[*condition].and_then(|holds| values[if holds { *then } else { *otherwise }])
            }
        });
    }
    let mut matters = vec![false; nodes.len()];
    matters[formula.root()] = true;
    for (id, node) in nodes.iter().enumerate().rev() {
        match node {
            _ if !matters[id] || values[id].is_some() => {}
            Node::If([condition, then, otherwise]) if values[*condition].is_some() => {
                matters[if values[*condition] == Some(true) { *then } else { *otherwise }] = true;
            }
            _ => node.operands().iter().for_each(|&operand| matters[operand] = true),
        }
    }
    let ids = nodes.iter().positions(|node| matches!(node, Node::Atom(_)));
    for (progress, id) in progress.iter_mut().zip(ids) {
        if !matters[id] && values[id].is_none() {
            *progress = Progress::Decided(false);
        }
    }
}
