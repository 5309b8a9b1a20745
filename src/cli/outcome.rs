//! `outcome`: who wins single positions, and how.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::{Convention, Game, Kind, Outcome};
use nimstrata_notation::game::PositionText;
use nimstrata_notation::text::{excerpt, is_blank, one_line};

use super::lines::Lines;
use super::{Exit, Failure, GameArgs, Limits, Progress, note};
use crate::import::load_game;
use crate::outcome::{Answer, Catalogue, Oracle, Play, Position, Refusal, Wanted};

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
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self) -> Result<Exit, Failure> {
        let setup = load_game(&self.game.spec, self.game.convention())?;
        let game = &setup.game;
        let start = self.game.start.or(setup.start).map_or(Ok(0), |start| game.vertex(start as u64))?;
        if matches!(&game.kind, Kind::Graph(graph) if graph.edges.iter().all(|&(a, b)| a != start && b != start)) {
            note(&format!("warning: the token starts on vertex {start}, which has no edge; --start moves it"));
        }
        let budget = self.limits.start()?;
        let mut catalogue = if self.no_catalogue { Catalogue::empty() } else { Catalogue::built_in(game) };
        for run in &self.from {
            let progress = Progress::new();
            catalogue.add_run(run, game, &budget, &|event| progress.show(event))?;
        }
        let oracle = Oracle::new(game, catalogue, &budget);
        let wanted = Wanted { moves: self.moves, grundy: self.grundy };
        let mut dialogue = Dialogue { game, start, oracle, wanted, budget: &budget, asked: 0, exits: Vec::new() };
        dialogue.answer(self.positions.iter().map(|text| (None, text.as_str())))?;

        let own_weights = setup.weights.as_ref().map(|weights| weights.iter().join(","));
        if self.positions.is_empty() && !(own_weights.is_some() && io::stdin().is_terminal()) {
            dialogue.answer_stdin()?;
        }
        if dialogue.asked == 0 && game.token_places().is_some() {
            dialogue.answer([(None, own_weights.as_deref().unwrap_or("unit"))].into_iter())?;
        }
        // Bad input comes before a limit: more time would not mend it.
        Ok(dialogue.exits.into_iter().min().unwrap_or(Exit::Success))
    }
}

struct Dialogue<'a> {
    game: &'a Game,
    start: usize,
    oracle: Oracle<'a>,
    wanted: Wanted,
    budget: &'a Budget,
    asked: usize,
    /// One for each position that got no answer.
    exits: Vec<Exit>,
}

impl Dialogue<'_> {
    fn answer_stdin(&mut self) -> Result<(), Failure> {
        if io::stdin().is_terminal() {
            note("type a position a line, and Ctrl-D to end");
        }
        let (lines, mut numbers) = (Lines::of_stdin(), 1..);
        loop {
            let batch = lines.batch(self.budget)?;
            if batch.is_empty() {
                return Ok(());
            }
            let texts = batch.iter().map(|line| line.split('#').next().unwrap_or_default().trim_matches(is_blank));
            let numbered = texts.zip(&mut numbers).filter(|(text, _)| !text.is_empty());
            self.answer(numbered.map(|(text, number)| (Some(number), text)))?;
        }
    }

    /// Answers positions, each with the number of its line if it has one.
    fn answer<'t>(&mut self, texts: impl Iterator<Item = (Option<usize>, &'t str)>) -> Result<(), Failure> {
        let parsed = texts.map(|(line, text)| (line, Position::parse(self.game, text, self.start))).collect_vec();
        self.asked += parsed.len();
        self.oracle.expect(parsed.iter().flat_map(|(_, position)| position));
        for (line, position) in parsed {
            self.budget.check().or_else(|stop| if stop == Stop::Memory { Ok(()) } else { Err(stop) })?;
            let place = line.map_or(String::new(), |number| format!("line {number}: "));
            match position.map(|position| (self.oracle.answer(&position, self.wanted), position)) {
                Ok((Ok(answer), position)) => writeln!(io::stdout(), "{}", show(self.game, &position, &answer))?,
                Ok((Err(refusal), _)) if refusal.stop() == Some(Stop::Interrupt) => return Err(Stop::Interrupt.into()),
                Ok((Err(refusal), position)) => self.refuse(&place, &position, &refusal),
                Err(error) => self.exits.push(Failure::from(error.prefixed(&place)).report()),
            }
        }
        Ok(())
    }

    fn refuse(&mut self, place: &str, position: &Position, refusal: &Refusal) {
        let help = match refusal.stop() {
            Some(Stop::Work) => "--time-limit lets it try for longer",
            Some(Stop::Memory | Stop::Time) => "raise the limit, or use the theorem of a run with --from RUN",
            _ => "`discover` may prove a theorem that covers it, which --from RUN then uses",
        };
        let message = format!("{place}no answer for {}: {refusal}", excerpt(&position.show(self.game)));
        let exit = Failure::from(InputError::new(message).with_help(help)).report();
        self.exits.push(if refusal.stop().is_some() { Exit::Stopped } else { exit });
    }
}

/// One line: the outcome, the position, how it is known, and whatever else was asked for.
fn show(game: &Game, position: &Position, answer: &Answer) -> String {
    let Answer { outcome, source, grundy, moves } = answer;
    let mut line = format!("{outcome} {} ({} play, by {source})", position.show(game), game.convention());
    if let Some(value) = grundy {
        let convention = if game.convention() == Convention::Normal { "" } else { " in normal play" };
        line += &format!("; Grundy value {value}{convention}");
    }
    if let Some(moves) = moves {
        let show_play = |play: &Play| match &play.change {
            Some(change) => format!("{} ({change})", play.to.show(game)),
            None => play.to.show(game),
        };
        let plays = moves.plays.iter().map(show_play).join(" | ");
        line += &match outcome {
            Outcome::P => "; no winning move".to_owned(),
            Outcome::N if plays.is_empty() => "; no move is left, which wins".to_owned(),
            Outcome::N if moves.complete => format!("; winning moves to: {plays}"),
            Outcome::N => format!("; some winning moves to: {plays}"),
        };
    }
    one_line(&line)
}
