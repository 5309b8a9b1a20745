//! The arguments that name a game.

use crate::game::Convention;

/// A game and how it is played.
#[derive(Clone, Debug, clap::Args)]
pub struct GameArgs {
    /// beans, an octal code (0.07, 0.7[1]), graph:C4, circular-nim:5,2, slow-nim:4,2, nim:3, wythoff, or a TOML file
    #[arg(value_name = "GAME")]
    pub spec: String,
    /// A player who cannot move wins [default in heap games]
    #[arg(long, alias = "misère", conflicts_with = "normal")]
    pub misere: bool,
    /// A player who cannot move loses [default in all other games]
    #[arg(long)]
    pub normal: bool,
    /// In a graph game, the vertex that the token is on, from 0
    #[arg(long, value_name = "VERTEX")]
    pub start: Option<usize>,
}

impl GameArgs {
    /// The convention that was asked for, if one was.
    pub fn convention(&self) -> Option<Convention> {
        self.misere.then_some(Convention::Misere).or(self.normal.then_some(Convention::Normal))
    }
}
