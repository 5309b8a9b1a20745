//! The arguments that name a game and a family.

use nimstrata::{Convention, Game, InputError};

/// A game and how it is played.
#[derive(Clone, Debug, clap::Args)]
pub struct GameArgs {
    /// beans, an octal code (0.07, 0.7[1]), graph:C4, circular-nim:5,2, slow-nim:4,2, nim:3, wythoff, a TOML or PDDL file
    #[arg(value_name = "GAME")]
    pub spec: String,
    /// A player who cannot move wins [default in heap games]
    #[arg(long, alias = "misère", conflicts_with = "normal")]
    pub misere: bool,
    /// A player who cannot move loses [default in all other games]
    #[arg(long)]
    pub normal: bool,
    /// In a graph game, the vertex that the token is on: its number, or its name in the graph's file
    #[arg(long, value_name = "VERTEX")]
    pub start: Option<String>,
}

impl GameArgs {
    /// The convention that was asked for, if one was.
    pub fn convention(&self) -> Option<Convention> {
        self.misere.then_some(Convention::Misere).or(self.normal.then_some(Convention::Normal))
    }

    /// The game, and the vertex that --start names in it. The notes on its file are printed.
    pub fn load(&self) -> Result<(Game, Option<u64>), InputError> {
        let game = Game::parse(&self.spec, self.convention())?;
        game.notes().iter().for_each(|each| super::note(&format!("note: {each}")));
        let start = self.start.as_ref().map(|name| game.vertex(name)).transpose()?;
        Ok((game, start))
    }
}

/// A family, and how it is split into subfamilies.
#[derive(Clone, Debug, clap::Args)]
pub struct FamilyArgs {
    /// The heap sizes that may occur: 2.6.10, 1..8, or 1.. for all [default in other games: every heap or edge]
    #[arg(long, value_name = "F", allow_hyphen_values = true)]
    pub family: Option<String>,
    /// Split by other remainders than parity: one modulus for all (3), one for each (2,3,2), or by name (x2=3)
    #[arg(long, value_name = "M", value_delimiter = ',')]
    pub modulus: Vec<String>,
}
