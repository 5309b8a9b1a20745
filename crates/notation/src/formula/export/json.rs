//! A formula as a list of nodes for JSON. It is apart from the inner types, because other programs read it.

use easy_ext::ext;
use nimstrata_core::formula::{Formula, Node, Test};
use serde::Serialize;

/// One node. Operands are indices of earlier nodes, and there is a coefficient for each variable.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum JsonNode {
    Constant { op: String },
    Comparison { op: &'static str, coefficients: Vec<i64>, constant: i128 },
    Congruence { op: &'static str, coefficients: Vec<i64>, residue: u64, modulus: u64 },
    Connective { op: &'static str, operands: Vec<usize> },
}

#[ext(ToJson)]
pub impl Formula {
    /// The nodes of a formula over so many `variables`, with the root last.
    fn to_json(&self, variables: usize) -> Vec<JsonNode> {
        let convert = |node: &Node| match node {
            Node::Constant(value) => JsonNode::Constant { op: value.to_string() },
            Node::Atom(atom) => match ((0..variables).map(|at| atom.form.coefficient(at)).collect(), atom.test) {
                (coefficients, Test::AtLeast(constant)) => JsonNode::Comparison { op: ">=", coefficients, constant },
                (coefficients, Test::AtMost(constant)) => JsonNode::Comparison { op: "<=", coefficients, constant },
                (coefficients, Test::Equals(constant)) => JsonNode::Comparison { op: "=", coefficients, constant },
                (coefficients, Test::Congruent { residue, modulus }) => {
                    JsonNode::Congruence { op: "mod", coefficients, residue, modulus }
                }
            },
            Node::Not(_) => JsonNode::Connective { op: "not", operands: node.operands().into() },
            Node::And(_) => JsonNode::Connective { op: "and", operands: node.operands().into() },
            Node::Or(_) => JsonNode::Connective { op: "or", operands: node.operands().into() },
            Node::If(_) => JsonNode::Connective { op: "if", operands: node.operands().into() },
        };
        self.nodes().iter().map(convert).collect()
    }
}
