//! Formulas over integer variables: parsing, printing, evaluation and export. Knows nothing of games.

mod atom;
mod builder;
mod export;
mod formula;
mod lexer;
mod linear;
mod outline;
mod parse;
mod print;
mod statement;
mod sum;
#[cfg(test)]
pub mod tests;
mod tidy;

pub use atom::{Atom, Form, Test};
pub use builder::Builder;
pub use export::{JsonNode, LATEX_PREAMBLE, latex_name, latex_text, python_names};
pub use formula::{Formula, Node, NodeId};
pub use lexer::is_variable_name;
pub use linear::Linear;
pub use outline::{Clause, LONG_FORM, Outline};
pub use statement::{Side, Statement};
pub use sum::Relation;
pub use tidy::common_divisor;
