//! Labelled points in, a short region out. Does not know which game it is.

mod lp;
mod points;

pub use lp::{Separator, separate};
pub use points::Points;
