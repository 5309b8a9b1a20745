//! Evaluates a large formula at many points, visiting only the nodes that matter.

use nimstrata_core::formula::{Atom, Formula, Node, NodeId, Test};

pub struct Evaluator<'a> {
    formula: &'a Formula,
    /// For each node, the number of the evaluation that last found its value, and that value.
    values: Vec<(u64, bool)>,
    round: u64,
    /// Nodes that wait for an operand, with the number of operands that they have seen.
    waiting: Vec<(NodeId, usize)>,
}

impl<'a> Evaluator<'a> {
    pub fn new(formula: &'a Formula) -> Self {
        Self { formula, values: vec![(0, false); formula.nodes().len()], round: 0, waiting: Vec::new() }
    }

    pub fn holds(&mut self, point: &[i128]) -> bool {
        self.round += 1;
        self.waiting.push((self.formula.root(), 0));
        let mut last = false;
        while let Some((id, seen)) = self.waiting.pop() {
            let node = &self.formula.nodes()[id];
            let needed = match node {
                _ if self.values[id].0 == self.round => Err(self.values[id].1),
                Node::Constant(value) => Err(*value),
                Node::Atom(atom) => Err(atom_holds(atom, point)),
                _ if seen == 0 => Ok(node.operands()[0]),
                Node::Not(_) => Err(!last),
                Node::And(operands) => operands.get(seen).copied().filter(|_| last).ok_or(last),
                Node::Or(operands) => operands.get(seen).copied().filter(|_| !last).ok_or(last),
                Node::If([_, then, otherwise]) if seen == 1 => Ok(if last { *then } else { *otherwise }),
                Node::If(_) => Err(last),
            };
            match needed {
                Ok(operand) => self.waiting.extend([(id, seen + 1), (operand, 0)]),
                Err(value) => (self.values[id], last) = ((self.round, value), value),
            }
        }
        last
    }
}

fn atom_holds(atom: &Atom, point: &[i128]) -> bool {
    let add = |sum: i128, &(variable, factor): &(usize, i64)| {
        sum.checked_add(i128::from(i64::try_from(point[variable]).ok()?) * i128::from(factor))
    };
    let Some(value) = atom.form.terms().iter().try_fold(0, add) else { return atom.holds(point) };
    match atom.test {
        Test::AtLeast(least) => value >= least,
        Test::AtMost(most) => value <= most,
        Test::Equals(target) => value == target,
        Test::Congruent { residue, modulus } => value.rem_euclid(modulus.into()) == i128::from(residue),
    }
}
