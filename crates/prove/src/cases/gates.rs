//! Writes the region at one image as gates, leaving out whatever the assumptions of the case have settled.

use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_core::formula::{Formula, Node, NodeId};

use super::scales::{Scales, Shift};
use super::solver::{ALWAYS, Literal, NEVER, Solver};

/// The region at one image, under some assumptions.
pub struct Remainder {
    /// The value of each node, if the assumptions settle it.
    pub values: Vec<Option<bool>>,
    /// The unsettled nodes on which the root depends, operands first.
    pub nodes: Vec<NodeId>,
}

impl Remainder {
    /// `settled` says which literals of `scales` are true.
    pub fn new(region: &Formula, scales: &Scales, shift: &Shift, settled: &[bool]) -> Self {
        let value = |literal: Literal| {
            (settled[literal as usize] || settled[literal as usize ^ 1]).then(|| settled[literal as usize])
        };
        let mut values: Vec<Option<bool>> = Vec::with_capacity(region.nodes().len());
        for (id, node) in region.nodes().iter().enumerate() {
            values.push(match node {
                Node::Constant(value) => Some(*value),
                Node::Atom(_) => junction(scales.literals(id, shift).into_iter().map(value), true),
                Node::Not(operand) => values[*operand].map(|value| !value),
                Node::And(parts) => junction(parts.iter().map(|&part| values[part]), true),
                Node::Or(parts) => junction(parts.iter().map(|&part| values[part]), false),
                Node::If([test, yes, no]) => values[*test].and_then(|holds| values[*if holds { yes } else { no }]),
            });
        }
        let mut matters = vec![false; values.len()];
        matters[region.root()] = true;
        let mut nodes = Vec::new();
        for (id, node) in region.nodes().iter().enumerate().rev() {
            if matters[id] && values[id].is_none() {
                nodes.push(id);
                match chosen(node, &values) {
                    Some(branch) => matters[branch] = true,
                    None => node.operands().iter().for_each(|&operand| matters[operand] = true),
                }
            }
        }
        nodes.reverse();
        Self { values, nodes }
    }
}

/// The branch that a settled test chooses.
pub fn chosen(node: &Node, values: &[Option<bool>]) -> Option<NodeId> {
    let Node::If([test, yes, no]) = *node else { return None };
    values[test].map(|holds| if holds { yes } else { no })
}

/// The conjunction of `parts` if `unit` is true, and otherwise their disjunction.
fn junction(parts: impl Iterator<Item = Option<bool>>, unit: bool) -> Option<bool> {
    let mut result = Some(unit);
    for part in parts.filter(|&part| part != Some(unit)) {
        result = part;
        if part.is_some() {
            break;
        }
    }
    result
}

/// A solver, and the gates that it has been given.
#[derive(Clone)]
pub struct Gates<'a> {
    pub solver: Solver<'a>,
    conjunctions: HashMap<Vec<Literal>, Literal>,
    branches: HashMap<[Literal; 3], Literal>,
}

impl<'a> Gates<'a> {
    pub fn new(scales: &'a Scales) -> Self {
        Self { solver: Solver::new(scales), conjunctions: HashMap::new(), branches: HashMap::new() }
    }

    /// The literal that says that the shifted point is in the region.
    pub fn region(&mut self, region: &Formula, scales: &Scales, shift: &Shift, remainder: &Remainder) -> Literal {
        let mut literals = remainder.values.iter().map(|value| Literal::from(*value != Some(true))).collect_vec();
        for &id in &remainder.nodes {
            let node = &region.nodes()[id];
            literals[id] = match (node, chosen(node, &remainder.values)) {
                (_, Some(branch)) => literals[branch],
                (Node::Not(operand), _) => literals[*operand] ^ 1,
                (Node::And(parts) | Node::Or(parts), _) => {
                    self.join(parts.iter().map(|&part| literals[part]), matches!(node, Node::Or(_)))
                }
                (Node::If(parts), _) => self.branch(parts.map(|part| literals[part])),
                (Node::Atom(_) | Node::Constant(_), _) => self.join(scales.literals(id, shift), false),
            };
            self.solver.must_decide(literals[id]);
        }
        literals[region.root()]
    }

    /// The conjunction of `parts`, or their disjunction.
    pub fn join(&mut self, parts: impl IntoIterator<Item = Literal>, is_disjunction: bool) -> Literal {
        let flip = Literal::from(is_disjunction);
        let parts = parts.into_iter().map(|part| part ^ flip).filter(|&part| part != ALWAYS);
        let parts = parts.sorted_unstable().dedup().collect_vec();
        if parts.len() <= 1 || parts[0] == NEVER {
            return parts.first().unwrap_or(&ALWAYS) ^ flip;
        }
        let gate = self.conjunctions.entry(parts).or_insert_with_key(|parts| {
            let gate = self.solver.fresh();
            for &part in parts {
                self.solver.give(&[part, gate ^ 1]);
                self.solver.must_decide(part);
            }
            self.solver.give(&[gate].into_iter().chain(parts.iter().map(|part| part ^ 1)).collect_vec());
            gate
        });
        *gate ^ flip
    }

    fn branch(&mut self, [test, yes, no]: [Literal; 3]) -> Literal {
        // With the test always affirmed, a move that changes a parity meets the gates of the position again.
        let [test, yes, no] = if test % 2 == 0 { [test, yes, no] } else { [test ^ 1, no, yes] };
        if yes == no {
            return yes;
        }
        *self.branches.entry([test, yes, no]).or_insert_with(|| {
            let gate = self.solver.fresh();
            for sign in [0, 1] {
                for [first, second] in [[test ^ 1, yes ^ sign], [test, no ^ sign], [yes ^ sign, no ^ sign]] {
                    self.solver.give(&[gate ^ sign ^ 1, first, second].into_iter().dedup().collect_vec());
                }
            }
            gate
        })
    }
}
