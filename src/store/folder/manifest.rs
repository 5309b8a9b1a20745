//! `run.toml`: what a run folder was made for.

use nimstrata_check::Theorem;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::{Family, Game, Split};
use nimstrata_notation::game::{FamilyChoice, PositionText};
use serde::{Deserialize, Serialize};

use crate::import::GameFile;
use crate::model::{Discovery, ProofProgress};

/// The version of the folder's layout and of its journal.
pub const VERSION: u32 = 1;
const HEADING: &str = "# What this nimstrata run was made for. The descriptions to read and edit are in regions/.\n";

/// What a run is about.
#[derive(Clone, Debug)]
pub enum Topic {
    Family {
        game: Game,
        family: Family,
        split: Split,
    },
    /// Every heap size of a heap game. Its variables are those of the highest theorem so far.
    AllHeaps {
        game: Game,
    },
    /// A user's own labelled points.
    Table {
        title: String,
        variables: Vec<String>,
        split: Split,
    },
}

/// The saved form of a [`Topic`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    version: u32,
    title: String,
    family: Option<String>,
    variables: Option<Vec<String>>,
    moduli: Option<Vec<u8>>,
    /// The rules, as a game file.
    game: Option<String>,
}

impl Topic {
    pub fn game(&self) -> Option<&Game> {
        match self {
            Self::Family { game, .. } | Self::AllHeaps { game } => Some(game),
            Self::Table { .. } => None,
        }
    }

    pub fn split(&self) -> Option<&Split> {
        match self {
            Self::Family { split, .. } | Self::Table { split, .. } => Some(split),
            Self::AllHeaps { .. } => None,
        }
    }

    pub fn title(&self) -> String {
        match self {
            Self::Family { game, family, .. } => format!("{}, {} play, family {family}", game.name, game.convention),
            Self::AllHeaps { game } => format!("{}, {} play, family 1..", game.name, game.convention),
            Self::Table { title, .. } => title.clone(),
        }
    }

    /// Whether both are about the same positions under the same rules, however they are named or split.
    pub fn is_about_the_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Family { game, family, .. }, Self::Family { game: its_game, family: its_family, .. }) => {
                game.plays_like(its_game) && family == its_family
            }
            (Self::AllHeaps { game }, Self::AllHeaps { game: its_game }) => game.plays_like(its_game),
            (Self::Table { title, variables, .. }, Self::Table { title: its_title, variables: its_variables, .. }) => {
                title == its_title && variables == its_variables
            }
            _ => false,
        }
    }

    /// A discovery with no findings yet.
    pub fn frame(&self, theorem: Option<&Theorem>) -> Discovery {
        let (subject, periodic, variables, split) = match self {
            Self::Family { game, family, split } => {
                (Some((game.clone(), family.clone())), None, game.variables(family), split.clone())
            }
            Self::AllHeaps { game } => {
                let family = theorem.map_or_else(|| Family::new([1]), |theorem| theorem.family().clone());
                let (variables, split) = (game.variables(&family), Split::by_parity(game, &family));
                (Some((game.clone(), family)), theorem.and_then(Theorem::periodic), variables, split)
            }
            Self::Table { variables, split, .. } => (None, None, variables.clone(), split.clone()),
        };
        let proof = ProofProgress::default();
        Discovery { subject, periodic, title: self.title(), variables, split, findings: Vec::new(), proof }
    }

    pub fn manifest(&self) -> Manifest {
        let (family, variables) = match self {
            Self::Family { family, .. } => (Some(family.to_string()), None),
            Self::AllHeaps { .. } => (Some("1..".to_owned()), None),
            Self::Table { variables, .. } => (None, Some(variables.clone())),
        };
        let (moduli, game) = (self.split().map(|split| split.moduli.clone()), self.game().map(Game::to_toml));
        Manifest { version: VERSION, title: self.title(), family, variables, moduli, game }
    }
}

impl Manifest {
    pub fn parse(text: &str) -> Result<Self, InputError> {
        toml::from_str(text).map_err(|error| InputError::new(error.message()))
    }

    /// The version that `text` states, whatever else it holds.
    pub fn version_of(text: &str) -> Option<i64> {
        text.parse::<toml::Table>().ok()?.get("version")?.as_integer()
    }

    pub fn to_text(&self) -> String {
        format!("{HEADING}{}", toml::to_string(self).expect("a manifest holds only strings and small numbers"))
    }

    pub fn topic(&self) -> Result<Topic, InputError> {
        let split = |variables: usize| {
            let moduli = self.moduli.clone().filter(|moduli| moduli.len() == variables && !moduli.contains(&0));
            moduli.map(|moduli| Split { moduli }).ok_or_else(|| InputError::new("it needs a modulus for each variable"))
        };
        match (&self.game, &self.family, &self.variables) {
            _ if self.version != VERSION => Err(InputError::new(format!("it has format version {}", self.version))),
            (Some(game), Some(family), _) => {
                let game = Game::from_toml(game)?;
                Ok(match game.parse_family_choice(family)? {
                    FamilyChoice::AllHeaps => Topic::AllHeaps { game },
                    FamilyChoice::Listed(family) => {
                        Topic::Family { split: split(game.variables(&family).len())?, game, family }
                    }
                })
            }
            (None, None, Some(variables)) => {
                let split = split(variables.len())?;
                Ok(Topic::Table { title: self.title.clone(), variables: variables.clone(), split })
            }
            _ => Err(InputError::new("it names neither a game and a family nor the columns of a table")),
        }
    }
}
