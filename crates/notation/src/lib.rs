//! Formulas, games and positions as people type and read them. No theorem rests on this crate.

pub mod formula;
pub mod game;
pub mod text;
