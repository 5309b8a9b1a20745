//! Proved regions that answer at once: those built into the binary, and those of the user's own runs.
//!
//! The binary holds only the statements of the built-in theorems. A test checks the certificate of each.

use std::path::Path;
use std::sync::Arc;

use flate2::read::GzDecoder;

use super::Position;
use crate::budget::Budget;
use crate::certificate::{Certificate, Theorem};
use crate::game::{Family, Game, Outcome, Periodic};
use crate::region::Formula;
use crate::run::discover::starting_point;
use crate::run::{Events, RunError};

/// A run under regions/ that holds a theorem, as build.rs embeds it.
struct Entry {
    name: &'static str,
    manifest: &'static str,
    /// A [`Scope`] as JSON.
    scope: &'static str,
    /// The certificate without its proofs, compressed.
    statement: &'static [u8],
}

/// The positions that a theorem is about.
#[derive(serde::Deserialize)]
struct Scope {
    family: Vec<u32>,
    periodic: Option<Periodic>,
}

static ENTRIES: &[Entry] = include!(concat!(env!("OUT_DIR"), "/catalogue.rs"));

impl Entry {
    fn game(&self) -> Option<Game> {
        Game::from_toml(self.manifest.parse::<toml::Table>().ok()?.get("game")?.as_str()?).ok()
    }

    fn scope(&self) -> Option<(Family, Option<Periodic>)> {
        serde_json::from_str(self.scope).ok().map(|scope: Scope| (Family::new(scope.family), scope.periodic))
    }

    fn read(&self) -> Option<Proved> {
        let text = std::io::read_to_string(GzDecoder::new(self.statement)).ok()?;
        let Certificate { family, periodic, formula, .. } = Certificate::from_text(&text).ok()?;
        Some(Proved { origin: format!("the catalogue's {}", self.name), family, periodic, formula })
    }
}

/// A proved region, and where it was found.
#[derive(Debug, PartialEq, Eq)]
pub struct Proved {
    pub origin: String,
    pub family: Family,
    pub periodic: Option<Periodic>,
    pub formula: Formula,
}

impl Proved {
    fn of(theorem: &Theorem, origin: String) -> Self {
        Self {
            origin,
            family: theorem.family().clone(),
            periodic: theorem.periodic(),
            formula: theorem.formula().clone(),
        }
    }

    pub fn outcome(&self, game: &Game, position: &Position) -> Option<Outcome> {
        Some(Outcome::p_if(self.formula.holds(&position.point(game, &self.family, self.periodic)?)))
    }
}

/// The theorems about one game.
pub struct Catalogue {
    read: Vec<Arc<Proved>>,
    /// The built-in entries that no position has needed yet, smallest first.
    unread: Vec<(Family, Option<Periodic>, &'static Entry)>,
}

impl Catalogue {
    /// The built-in theorems whose rules and convention are those of `game`.
    pub fn built_in(game: &Game) -> Self {
        let about_game = |entry: &&Entry| entry.game().is_some_and(|other| other.plays_like(game));
        let scoped = |entry: &'static Entry| entry.scope().map(|(family, periodic)| (family, periodic, entry));
        Self { read: Vec::new(), unread: ENTRIES.iter().filter(about_game).filter_map(scoped).collect() }
    }

    pub fn empty() -> Self {
        Self { read: Vec::new(), unread: Vec::new() }
    }

    pub fn add(&mut self, theorem: &Theorem, origin: String) {
        self.read.push(Arc::new(Proved::of(theorem, origin)));
    }

    /// Adds the theorem of the run in `root`, once the checker has accepted it.
    pub fn add_run(&mut self, root: &Path, game: &Game, budget: &Budget, events: Events) -> Result<(), RunError> {
        if let Some(theorem) = starting_point(root, game, budget, events)?.theorem() {
            self.add(theorem, format!("the run {}", root.display()));
        }
        Ok(())
    }

    /// A theorem that covers `position`, and with it every position that play can reach.
    pub fn covering(&mut self, game: &Game, position: &Position) -> Option<Arc<Proved>> {
        let covers = |family: &Family, periodic: Option<Periodic>| position.point(game, family, periodic).is_some();
        if let Some(proved) = self.read.iter().find(|proved| covers(&proved.family, proved.periodic)) {
            return Some(Arc::clone(proved));
        }
        let index = self.unread.iter().position(|(family, periodic, _)| covers(family, *periodic))?;
        self.read.push(Arc::new(self.unread.remove(index).2.read()?));
        self.read.last().cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_theorem_is_what_its_certificate_proves() {
        for entry in ENTRIES {
            let run = Path::new(env!("CARGO_MANIFEST_DIR")).join("regions").join(entry.name);
            let packed = std::fs::File::open(run.join("certificates/theorem.json.gz")).unwrap();
            let certificate =
                Certificate::from_text(&std::io::read_to_string(GzDecoder::new(packed)).unwrap()).unwrap();
            let theorem = crate::certificate::check(&entry.game().unwrap(), &certificate, &Budget::unlimited());
            let theorem = theorem.unwrap_or_else(|rejection| panic!("{}: {rejection}", entry.name));
            let built_in = entry.read().unwrap();
            assert_eq!(entry.scope(), Some((theorem.family().clone(), theorem.periodic())), "{}", entry.name);
            assert!(built_in == Proved::of(&theorem, built_in.origin.clone()), "{}", entry.name);

            let renamed = Game { name: "another name".to_owned(), ..theorem.game().clone() };
            let huge = vec![1 << 60; theorem.family().members().len()];
            let point = [vec![0; renamed.token_entries()], huge].concat();
            let position = Position::parse(&renamed, &renamed.show_position(theorem.family(), &point), 0).unwrap();
            let found = Catalogue::built_in(&renamed).covering(&renamed, &position).unwrap();
            assert_eq!(found.outcome(&renamed, &position), Some(Outcome::p_if(theorem.formula().holds(&point))));
        }
    }
}
