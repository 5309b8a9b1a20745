//! `outcome`: who wins single positions, and how.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use nimstrata::{Answer, Oracle, Unanswered};

use super::{Exit, Failure, GameArgs, Limits, note, progress};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// 2^2.6 in a heap game, 3,1,4 in others, and `unit` or `3,1,4 at 2` on a graph [default: lines of standard input]
    #[arg(value_name = "POSITION")]
    positions: Vec<String>,
    /// List the winning moves
    #[arg(long)]
    moves: bool,
    /// Give the Grundy value, which is that of normal play
    #[arg(long)]
    grundy: bool,
    /// Answer from the theorem of this run too, once its certificate is checked
    #[arg(long, value_name = "RUN")]
    from: Vec<PathBuf>,
    /// Leave the built-in theorems aside, and compute
    #[arg(long)]
    no_catalogue: bool,
    /// Run the checker on a built-in theorem before answering from it
    #[arg(long)]
    verify: bool,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self) -> Result<Exit, Failure> {
        let (budget, (game, start)) = (self.limits.start()?, self.game.load()?);
        let oracle = Oracle::new(&game, start, &budget)?.moves(self.moves).grundy(self.grundy);
        let mut oracle = if self.no_catalogue { oracle.without_catalogue() } else { oracle.verify(self.verify) };
        self.from.iter().try_for_each(|run| oracle.add_run(run))?;

        let mut exits = Vec::new();
        let mut show = |answer: Result<Answer, Unanswered>| -> Result<(), Failure> {
            match answer {
                Ok(answer) => progress::write_line(&answer.to_string())?,
                Err(Unanswered { error, stop, .. }) => {
                    note(&nimstrata::explain(&error));
                    exits.push(if stop.is_some() { Exit::Stopped } else { Exit::BadInput });
                }
            }
            Ok(())
        };
        let (usual, is_typed) = (game.starting_position(), io::stdin().is_terminal());
        let mut asked = oracle.answer_each(&self.positions, &mut show)?;
        // Nobody is asked to type in weights when the game's file gives some.
        if asked == 0 && !(is_typed && usual.as_ref().is_some_and(|weights| weights != "unit")) {
            is_typed.then(|| note("type a position a line, and Ctrl-D to end"));
            asked = oracle.answer_lines(io::stdin(), &mut show)?;
        }
        if asked == 0 {
            oracle.answer_each(usual.as_slice(), &mut show)?;
        }
        // Bad input comes before a limit: more time would not mend it.
        Ok(exits.into_iter().min().unwrap_or(Exit::Success))
    }
}
