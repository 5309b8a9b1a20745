//! Formulas as text: parsing, tidying, printing and export. Knows nothing of games.

mod export;
mod lexer;
mod number;
mod outline;
mod parse;
mod print;
#[doc(hidden)]
pub mod samples;
mod statement;
mod sum;
#[cfg(test)]
mod tests;
mod tidy;

pub use export::{
    JsonNode, LATEX_PREAMBLE, ToJson, ToLatex, ToPython, ToSmt2, latex_name, latex_text, python_names, smt2_names,
};
pub use lexer::{FUNCTIONS, is_variable_name};
pub use outline::Outlined;
pub use outline::{Clause, LONG_FORM, Outline};
pub use parse::{ParseForm, ParseFormula, parse_cases};
pub use print::ShowFormula;
pub use statement::{ShowAtom, ShowForm, ShowLinear};
pub use statement::{Side, Statement};
pub use sum::{Relation, Sum};
pub use tidy::Tidy;
