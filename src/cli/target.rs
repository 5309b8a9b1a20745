//! What `check` and `prove` are asked about: a run, a region file, or a claim about a game.

use std::path::Path;

use nimstrata::Claim;

use super::game_args::FamilyArgs;
use super::{Failure, GameArgs};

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

pub enum Target<'a> {
    Run { root: &'a Path, parity: Option<&'a str> },
    Claim(Box<Claim>),
}

impl TargetArgs {
    pub fn target(&self) -> Result<Target<'_>, Failure> {
        let (path, parity) = (Path::new(&self.game.spec), self.parity.as_deref());
        let FamilyArgs { family, modulus } = &self.family;
        let names_a_game = self.game.convention().is_some() || family.is_some() || !modulus.is_empty();
        let mut start = self.game.start.as_ref().map(|typed| typed.parse());
        let claim = match &self.claim {
            Some(claim) if path.is_dir() && !names_a_game => Claim::about_run(path, claim)?,
            Some(claim) => {
                let (game, vertex) = self.game.load()?;
                start = vertex.map(Ok);
                Claim::of(&game, family.as_deref(), modulus, claim)?
            }
            None if names_a_game || (!path.exists() && self.game.load().is_ok()) => {
                let message = "there is nothing to test: a game and its family need a --claim";
                return Err(Failure::Usage(message, "add --claim FORMULA, or name just a run folder or a region file"));
            }
            None if !path.is_dir() => Claim::read(path)?,
            None if self.game.start.is_none() => return Ok(Target::Run { root: path, parity }),
            None => return Err(Failure::Usage("--start needs a region file or a --claim", "leave it out")),
        };
        let claim = parity.into_iter().try_fold(claim, Claim::within)?;
        let unnamed = |_| Failure::Usage("a run or a region file has no names for vertices", "give --start a number");
        Ok(Target::Claim(Box::new(start.transpose().map_err(unnamed)?.into_iter().try_fold(claim, Claim::token_at)?)))
    }
}
