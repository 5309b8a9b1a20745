//! `run.toml`: what a run folder was made for.

use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::{Game, Split};
use nimstrata_notation::game::{FamilyChoice, PositionText};
use serde::{Deserialize, Serialize};

use crate::import::GameFile;
use crate::model::Topic;

/// The version of the folder's layout and of its journal.
pub const VERSION: u32 = 1;
const HEADING: &str = "# What this nimstrata run was made for. The descriptions to read and edit are in regions/.\n";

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

impl Manifest {
    pub fn of(topic: &Topic) -> Self {
        let (family, variables) = match topic {
            Topic::Family { family, .. } => (Some(family.to_string()), None),
            Topic::AllHeaps { .. } => (Some("1..".to_owned()), None),
            Topic::Table { variables, .. } => (None, Some(variables.clone())),
        };
        let (moduli, game) = (topic.split().map(|split| split.moduli.clone()), topic.game().map(Game::to_toml));
        Self { version: VERSION, title: topic.title(), family, variables, moduli, game }
    }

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
