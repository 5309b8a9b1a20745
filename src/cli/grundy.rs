//! `grundy`: the Grundy sequence of a heap game, with its period if one can be proved.

use nimstrata::Game;

use super::{Exit, Failure, Limits, pronounce};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// beans, an octal code (0.77, 0.7[1]), a game on a few heaps (wythoff), or a TOML or PDDL file
    #[arg(value_name = "GAME")]
    spec: String,
    /// The last heap to show [default: the end of the first period, or a page of a table]
    #[arg(long, value_name = "HEAP", value_parser = clap::value_parser!(u64).range(..=10_000_000))]
    to: Option<u64>,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self) -> Result<Exit, Failure> {
        let budget = self.limits.start()?;
        let game = Game::parse(&self.spec, None)?;
        game.notes().iter().for_each(|each| super::note(&format!("note: {each}")));
        pronounce(&game.grundy_sequence(self.to, &budget)?)
    }
}
