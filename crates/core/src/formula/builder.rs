//! Builds formulas bottom-up, folding constants and sharing equal nodes.

use std::collections::BTreeMap;

use dashu_int::IBig;
use dashu_int::ops::RemEuclid;
use hashbrown::HashMap;
use itertools::Itertools;

use super::{Atom, Form, Formula, Linear, Node, NodeId, Test};

/// A growing pool of nodes, any of which can be taken out as a [`Formula`].
#[derive(Clone, Debug, Default)]
pub struct Builder {
    nodes: Vec<Node>,
    ids: HashMap<Node, NodeId>,
}

impl Builder {
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }

    pub fn constant(&mut self, value: bool) -> NodeId {
        self.intern(Node::Constant(value))
    }

    pub fn atom(&mut self, form: Form, test: Test) -> NodeId {
        if form.terms().is_empty() {
            return self.constant(test.passes(&0.into()));
        }
        self.intern(Node::Atom(Atom { form, test }))
    }

    /// The atom which says that `value` passes `test`, unless one of its numbers would not fit.
    pub fn compare(&mut self, value: &Linear, test: Test) -> Option<NodeId> {
        let terms = value.terms().map(|(variable, factor)| Some((variable, i64::try_from(factor).ok()?)));
        let shifted = |bound: i128| i128::try_from(bound - &value.constant).ok();
        let test = match test {
            Test::AtLeast(bound) => Test::AtLeast(shifted(bound)?),
            Test::AtMost(bound) => Test::AtMost(shifted(bound)?),
            Test::Equals(target) => Test::Equals(shifted(target)?),
            Test::Congruent { modulus: 0, .. } => return None,
            Test::Congruent { residue, modulus } => {
                let residue = (residue - &value.constant).rem_euclid(IBig::from(modulus));
                Test::Congruent { residue: residue.try_into().ok()?, modulus }
            }
        };
        Some(self.atom(Form::from_terms(terms.collect::<Option<Vec<_>>>()?), test))
    }

    pub fn not(&mut self, operand: NodeId) -> NodeId {
        match self.nodes[operand] {
            Node::Constant(value) => self.constant(!value),
            Node::Not(inner) => inner,
            _ => self.intern(Node::Not(operand)),
        }
    }

    pub fn and(&mut self, operands: impl IntoIterator<Item = NodeId>) -> NodeId {
        self.junction(operands, true, Node::And)
    }

    pub fn or(&mut self, operands: impl IntoIterator<Item = NodeId>) -> NodeId {
        self.junction(operands, false, Node::Or)
    }

    /// `then` where `condition` holds, and `otherwise` elsewhere.
    pub fn branch(&mut self, condition: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
        match (&self.nodes[condition], &self.nodes[then], &self.nodes[otherwise]) {
            _ if then == otherwise => then,
            (Node::Constant(true), ..) => then,
            (Node::Constant(false), ..) => otherwise,
            (_, Node::Constant(true), Node::Constant(false)) => condition,
            (_, Node::Constant(false), Node::Constant(true)) => self.not(condition),
            _ => self.intern(Node::If([condition, then, otherwise])),
        }
    }

    /// That just one of the two holds.
    pub fn differ(&mut self, one: NodeId, other: NodeId) -> NodeId {
        let denied = self.not(other);
        if one == other { self.constant(false) } else { self.branch(one, denied, other) }
    }

    /// Adds a whole formula and returns its root.
    pub fn import(&mut self, formula: &Formula) -> NodeId {
        self.import_with(formula, |builder, atom| builder.atom(atom.form.clone(), atom.test))
    }

    /// Adds a formula with the variables that `image` lists replaced, unless a number would not fit.
    pub fn import_at(&mut self, formula: &Formula, image: &BTreeMap<usize, Linear>) -> Option<NodeId> {
        let mut fits = true;
        let root = self.import_with(formula, |builder, atom| {
            let replaced = builder.compare(&Linear::from(&atom.form).substitute(image), atom.test);
            fits &= replaced.is_some();
            replaced.unwrap_or_else(|| builder.constant(false))
        });
        fits.then_some(root)
    }

    /// Adds a formula with each atom replaced by what `replace` builds.
    pub fn import_with(&mut self, formula: &Formula, mut replace: impl FnMut(&mut Self, &Atom) -> NodeId) -> NodeId {
        let mut ids: Vec<NodeId> = Vec::with_capacity(formula.nodes.len());
        for node in &formula.nodes {
            ids.push(match node {
                Node::Constant(value) => self.constant(*value),
                Node::Atom(atom) => replace(self, atom),
                Node::Not(operand) => self.not(ids[*operand]),
                Node::And(operands) => self.and(operands.iter().map(|&operand| ids[operand])),
                Node::Or(operands) => self.or(operands.iter().map(|&operand| ids[operand])),
                Node::If([condition, then, otherwise]) => self.branch(ids[*condition], ids[*then], ids[*otherwise]),
            });
        }
        ids[formula.root()]
    }

    /// The formula at `root`. Its nodes are in depth-first order, so that formulas of one shape compare equal.
    pub fn finish(&self, root: NodeId) -> Formula {
        let mut placed: HashMap<NodeId, NodeId> = HashMap::new();
        let mut nodes = Vec::new();
        let mut stack = vec![(root, 0)];
        while let Some((id, next)) = stack.pop() {
            if let Some(&operand) = self.nodes[id].operands().get(next) {
                stack.push((id, next + 1));
                if !placed.contains_key(&operand) {
                    stack.push((operand, 0));
                }
                continue;
            }
            let renumber = |operands: &[NodeId]| operands.iter().map(|operand| placed[operand]).collect();
            nodes.push(match &self.nodes[id] {
                leaf @ (Node::Constant(_) | Node::Atom(_)) => leaf.clone(),
                Node::Not(operand) => Node::Not(placed[operand]),
                Node::And(operands) => Node::And(renumber(operands)),
                Node::Or(operands) => Node::Or(renumber(operands)),
                Node::If(operands) => Node::If(operands.map(|operand| placed[&operand])),
            });
            placed.insert(id, nodes.len() - 1);
        }
        Formula { nodes, wording: None }
    }

    fn junction(
        &mut self,
        operands: impl IntoIterator<Item = NodeId>,
        unit: bool,
        join: fn(Vec<NodeId>) -> Node,
    ) -> NodeId {
        let operands = operands.into_iter().filter(|&id| self.nodes[id] != Node::Constant(unit)).unique().collect_vec();
        match operands[..] {
            [] => self.constant(unit),
            [only] => only,
            _ if operands.iter().any(|&id| self.nodes[id] == Node::Constant(!unit)) => self.constant(!unit),
            _ => self.intern(join(operands)),
        }
    }

    fn intern(&mut self, node: Node) -> NodeId {
        *self.ids.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.nodes.len() - 1
        })
    }
}
