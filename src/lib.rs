//! Tabulates, describes and proves the winning regions of impartial combinatorial games.

mod budget;
mod error;
mod guard;
mod text;

mod region;

mod game;

mod certificate;

mod table;

mod fit;

mod prove;

mod run;

mod report;

mod library;

mod cli;

#[doc(hidden)]
pub use cli::main as command_line;
