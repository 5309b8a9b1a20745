//! What `check` and `prove` are asked about: a run, a region file, or a claim about a game.

use std::path::{Path, PathBuf};

use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::{Game, Split, p_if};
use nimstrata_notation::game::{FamilyChoice, SplitText};

use super::GameArgs;
use super::game_args::FamilyArgs;
use crate::claim::{Counterexample, Reason, Statement};
use crate::model::RunError;
use crate::store::folder::{Folder, Topic};
use crate::store::region_file::RegionFile;

#[derive(Debug, clap::Args)]
#[command(mut_arg("spec", |arg| arg.value_name("RUN|REGION_FILE|GAME").help("A run folder, a region file, or with --claim a game")))]
pub struct TargetArgs {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    family: FamilyArgs,
    /// Only these subfamilies: a digit for each variable, 1 for odd, * for either
    #[arg(long, value_name = "BITS")]
    parity: Option<String>,
    /// When a position is P, such as 'n1 even and n2 >= 2'
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    claim: Option<String>,
}

pub enum Target {
    Run {
        root: PathBuf,
        parity: Option<String>,
    },
    /// With the run that it belongs to, if any.
    Statement(Box<Statement>, Option<PathBuf>),
}

impl TargetArgs {
    pub fn target(&self) -> Result<Target, RunError> {
        let (path, parity) = (Path::new(&self.game.spec), self.parity.as_deref());
        let names_a_game =
            self.game.convention().is_some() || self.family.family.is_some() || !self.family.modulus.is_empty();
        let (mut statement, run) = match &self.claim {
            Some(claim) if names_a_game || !path.is_dir() => (self.claim_about_game(claim)?, None),
            Some(claim) => {
                let folder = Folder::open(path)?;
                if matches!(folder.topic(), Topic::AllHeaps { .. }) {
                    return Err(no_last_heap().into());
                }
                let frame = folder.topic().frame(None);
                let (game, family) = frame.rules()?;
                (Statement::parse(game, family, frame.split.clone(), parity, claim)?, Some(path.to_owned()))
            }
            None if names_a_game || (!path.exists() && self.game.game().is_ok()) => {
                let error = InputError::new("there is nothing to test: a game and its family need a --claim");
                return Err(error.with_help("add --claim FORMULA, or name just a run folder or a region file").into());
            }
            None if path.is_dir() && self.game.start.is_none() => {
                return Ok(Target::Run { root: path.to_owned(), parity: self.parity.clone() });
            }
            None if path.is_dir() => return Err(InputError::new("--start needs a region file or a --claim").into()),
            None => {
                let mut statement = Statement::of_file(RegionFile::read(path)?)?;
                parity.map_or(Ok(()), |bits| statement.keep_within(bits))?;
                (statement, path.canonicalize().ok().and_then(|path| Some(path.parent()?.parent()?.to_owned())))
            }
        };
        statement.start = self.game.vertex(&statement.game)?;
        Ok(Target::Statement(Box::new(statement), run))
    }

    fn claim_about_game(&self, claim: &str) -> Result<Statement, InputError> {
        let game = self.game.game()?;
        let FamilyChoice::Listed(family) = self.family.choice(&game)? else {
            return Err(no_last_heap());
        };
        let split = self.family.split(&game, &family)?.unwrap_or_else(|| Split::by_parity(&game, &family));
        Statement::parse(&game, &family, split, self.parity.as_deref(), claim)
    }
}

fn no_last_heap() -> InputError {
    InputError::new("a --claim needs a family with a last heap")
        .with_help("for all heap sizes, write a region file with a `periodic:` line")
}

/// `beans, misère play, family 2.6, parity 01`.
pub fn title(Statement { game, claim, periodic, start }: &Statement) -> String {
    let family = periodic.map_or(claim.family.to_string(), |_| "1..".to_owned());
    let parity = match &claim.patterns[..] {
        [only] if *only == claim.split.whole() => String::new(),
        [only] => format!(", parity {}", claim.split.show_bits(only)),
        many => format!(", {} parities", many.len()),
    };
    let start = start.map_or(String::new(), |vertex| format!(", token at {vertex}"));
    format!("{}, {} play, family {family}{parity}{start}", game.name(), game.convention())
}

/// The position, what was claimed of it, and why that is wrong.
pub fn explain(game: &Game, Counterexample { position, miss, reason, .. }: &Counterexample) -> String {
    let (truth, claimed) = (miss.outcome, p_if(!miss.outcome.is_p()));
    let because = match reason {
        Reason::NoMove => format!(": there is no move, and play is {}", game.convention()),
        Reason::WinningMove(option) => format!(": the move to {option} wins"),
        Reason::EveryMoveLoses(option) => format!(": every move leads to an N position, such as {option}"),
        Reason::Unknown => String::new(),
    };
    format!("{position} is {truth}, not {claimed}{because}")
}
