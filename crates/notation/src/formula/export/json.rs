//! A formula as a list of nodes for JSON. It is apart from the inner types, because other programs read it.

use easy_ext::ext;
use nimstrata_core::formula::{Formula, Node, Test};
use serde::Serialize;

/// One node. Operands are indices of earlier nodes, and there is a coefficient for each variable.
#[derive(Debug, Serialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub enum JsonNode {
    True,
    False,
    #[serde(rename = ">=")]
    AtLeast {
        coefficients: Vec<i64>,
        constant: i128,
    },
    #[serde(rename = "<=")]
    AtMost {
        coefficients: Vec<i64>,
        constant: i128,
    },
    #[serde(rename = "=")]
    Equals {
        coefficients: Vec<i64>,
        constant: i128,
    },
    Mod {
        coefficients: Vec<i64>,
        residue: u64,
        modulus: u64,
    },
    Not {
        operands: [usize; 1],
    },
    And {
        operands: Vec<usize>,
    },
    Or {
        operands: Vec<usize>,
    },
    If {
        operands: [usize; 3],
    },
}

#[ext(ToJson)]
pub impl Formula {
    /// The nodes of a formula over so many `variables`, with the root last.
    fn to_json(&self, variables: usize) -> Vec<JsonNode> {
        let convert = |node: &Node| match node {
            Node::Constant(true) => JsonNode::True,
            Node::Constant(false) => JsonNode::False,
            Node::Atom(atom) => {
                let coefficients = (0..variables).map(|variable| atom.form.coefficient(variable)).collect();
                match atom.test {
                    Test::AtLeast(constant) => JsonNode::AtLeast { coefficients, constant },
                    Test::AtMost(constant) => JsonNode::AtMost { coefficients, constant },
                    Test::Equals(constant) => JsonNode::Equals { coefficients, constant },
                    Test::Congruent { residue, modulus } => JsonNode::Mod { coefficients, residue, modulus },
                }
            }
            Node::Not(operand) => JsonNode::Not { operands: [*operand] },
            Node::And(operands) => JsonNode::And { operands: operands.clone() },
            Node::Or(operands) => JsonNode::Or { operands: operands.clone() },
            Node::If(operands) => JsonNode::If { operands: *operands },
        };
        self.nodes().iter().map(convert).collect()
    }
}
