//! Formulas over integer variables: parsing, printing, evaluation and export. Knows nothing of games.

mod atom;
mod builder;
mod formula;

pub use atom::{Atom, Form, Test};
pub use builder::Builder;
pub use formula::{Formula, Node, NodeId};
