//! Exact linear arithmetic: a point within some bounds, or the proof that there is none.

pub mod integer;
mod lattice;
pub mod simplex;
