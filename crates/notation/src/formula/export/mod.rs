//! Formulas in other languages, one file each.

mod json;
mod latex;
mod python;
mod smt2;

pub use json::{JsonNode, ToJson};
pub use latex::{LATEX_PREAMBLE, ToLatex, latex_name, latex_text};
pub use python::{ToPython, python_names};
pub use smt2::{ToSmt2, smt2_names};

use super::Clause;

/// The names of `variables` in ASCII, with underscores after those that are then `reserved` or taken.
fn avoiding(reserved: &[&str], variables: &[String]) -> Vec<String> {
    let mut names = variables.to_vec();
    for (index, variable) in variables.iter().enumerate() {
        let mut name =
            deunicode::deunicode(variable).replace(|sign: char| !sign.is_ascii_alphanumeric() && sign != '_', "");
        if !name.starts_with(char::is_alphabetic) {
            name.insert(0, 'x');
        }
        names[index].clear();
        while reserved.contains(&name.as_str()) || names.contains(&name) {
            name.push('_');
        }
        names[index] = name;
    }
    names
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
