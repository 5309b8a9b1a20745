//! Games, graphs and tables in files, as people save them. Knows nothing of runs.

pub mod amounts;
mod game;
mod game_file;
pub mod lines;
pub mod own_rules;
pub mod table_file;
#[cfg(test)]
mod tests;
pub mod text;
pub mod toml_value;

pub use game::{graphs_in, load_game, load_game_from};
pub use game_file::GameFile;
