//! Formulas in other languages, one file each.

mod smt2;

use super::{Clause, Formula, Outline};

impl Formula {
    /// The outline over `variables`, and their names in it: one that `reserved` lists gets underscores.
    fn outline_avoiding(&self, variables: &[String], reserved: &[&str]) -> (Outline, Vec<String>) {
        let mut names = variables.to_vec();
        for index in (0..names.len()).filter(|&index| reserved.contains(&variables[index].as_str())) {
            let mut name = names[index].clone();
            while names.contains(&name) {
                name.push('_');
            }
            names[index] = name;
        }
        (self.outline(&names), names)
    }
}

impl Clause {
    /// The clauses that this one is made from.
    fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Constant(_) | Self::Named(_) | Self::Statement(_) => Vec::new(),
            Self::Not(operand) => vec![operand],
            Self::All(operands) | Self::Any(operands) => operands.iter().collect(),
            Self::Cases { arms, otherwise } => {
                arms.iter().flat_map(|(guard, value)| [guard, value]).chain([&**otherwise]).collect()
            }
        }
    }
}
