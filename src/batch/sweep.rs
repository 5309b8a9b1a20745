//! The jobs that one table of a plan stands for: each of its games with each of its families.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::{Family, Game};
use nimstrata_notation::game::{FamilyChoice, MAX_MODULUS, PositionText, parse_convention};
use nimstrata_notation::text::excerpt;
use nimstrata_table::Bound;
use rayon::prelude::*;

use super::keys::{GAME_KEYS, Keys, one_or_more, read_with};
use super::task::{Settings, Task};
use crate::import::amounts::{parse_duration, parse_memory};
use crate::import::toml_value::Value;
use crate::import::{game_files, graphs_in, load_game, load_game_file, load_game_from, text};
use crate::model::{Event, Events};

pub const MOST_JOBS: usize = 100_000;

/// What reading the games of a plan has to tell its author.
#[derive(Clone, Debug, Default)]
pub struct Remarks {
    pub notes: Vec<String>,
    /// Why some files in a folder or a pattern have no job.
    pub refused: Vec<InputError>,
}

impl Remarks {
    pub fn tell(&self, events: Events) {
        self.notes.iter().for_each(|note| events(Event::Note(note.clone())));
        for error in &self.refused {
            events(Event::Warning(format!("{} is left out: {error}", error.file().unwrap_or("a file"))));
        }
    }
}

/// A job's own keys, and behind them those at the top of the plan.
pub struct JobKeys<'a, 'k> {
    pub own: &'k Keys<'a>,
    pub inherited: &'k Keys<'a>,
    pub folder: &'k Path,
}

impl<'a> JobKeys<'a, '_> {
    fn get(&self, key: &str) -> Option<Value<'a>> {
        self.own.get(key).or(self.inherited.get(key))
    }

    /// Every game with every family, unless that makes more than `room`.
    pub fn tasks(&self, room: usize, remarks: &mut Remarks) -> Result<Vec<Task>, InputError> {
        let settings = self.settings()?;
        let conventions = match self.get("convention") {
            Some(value) => {
                one_or_more(value).into_iter().map(|each| read_with(each, parse_convention).map(Some)).try_collect()?
            }
            None => vec![None],
        };
        let mut tasks = Vec::new();
        let games = self.games(remarks)?;
        for convention in conventions {
            for game in
                games.iter().map(|game| Game { convention: convention.unwrap_or(game.convention), ..game.clone() })
            {
                let families = self.families(&game, room - tasks.len())?;
                tasks.extend(families.into_iter().map(|family| Task::new(game.clone(), family, settings.clone())));
            }
        }
        if tasks.is_empty() {
            let error = self.own.table.error("this job has nothing to do");
            return Err(
                error.with_help("write [[job]], and under it a game and a family: game = \"beans\", family = \"1..8\"")
            );
        }
        Ok(tasks)
    }

    fn settings(&self) -> Result<Settings, InputError> {
        let truth = |value: Value| value.truth("prove");
        let path = |value: Value| value.text().map(|path| self.folder.join(path));
        Ok(Settings {
            max_size: self.get("max_size").map(|value| value.number("the size", 0..=Bound::LARGEST)).transpose()?,
            modulus: self.get("modulus").map(|value| value.number("the modulus", 1..=MAX_MODULUS)).transpose()?,
            prove: self.get("prove").map_or(Ok(true), truth)?,
            from: self.get("from").map(path).transpose()?,
            time_limit: self.get("time_limit").map(|value| read_with(value, parse_duration)).transpose()?,
            memory_limit: self.get("memory_limit").map(|value| read_with(value, parse_memory)).transpose()?,
        })
    }

    fn games(&self, remarks: &mut Remarks) -> Result<Vec<Game>, InputError> {
        let keys = if GAME_KEYS.iter().any(|key| self.own.get(key).is_some()) { self.own } else { self.inherited };
        let mut games = Vec::new();
        for spec in keys.get("game").map_or(Vec::new(), one_or_more) {
            if let Some(files) = read_with(spec, |spec| game_files(self.folder, spec))? {
                games.extend(read_files(spec, files, remarks)?);
            } else {
                let setup = read_with(spec, |spec| load_game_from(self.folder, spec, None))?;
                remarks.notes.extend(setup.notes.iter().map(|note| format!("{}: {note}", setup.game.name)));
                games.push(setup.game);
            }
        }
        if let Some(digits) = keys.get("octal_digits") {
            for code in octal_codes(digits.number("the number of digits", 1..=5)?) {
                games.push(load_game(&code, None)?.game);
            }
        }
        for file in keys.get("graphs").map_or(Vec::new(), one_or_more) {
            let graphs = read_with(file, |path| graphs_in(&self.folder.join(path), None))?;
            for setup in graphs {
                remarks.notes.extend(setup.notes.iter().map(|note| format!("{}: {note}", setup.game.name)));
                games.push(setup.game);
            }
        }
        Ok(games)
    }

    fn families(&self, game: &Game, room: usize) -> Result<Vec<FamilyChoice>, InputError> {
        let whole = game.default_family();
        // The family at the top of a plan is for its heap games.
        let given = |key| if whole.is_some() { self.own.get(key) } else { self.get(key) };
        let mut families: Vec<FamilyChoice> = match (given("family"), whole.clone()) {
            (Some(value), _) => read_families(game, value)?,
            (None, Some(whole)) => vec![FamilyChoice::Listed(whole)],
            (None, None) => {
                let error =
                    self.own.table.error(format!("{} is a heap game, and needs a family", excerpt(game.name())));
                return Err(error.with_help("add family = \"1..8\", or family = \"1..\" for all heap sizes"));
            }
        };
        if let Some(choose) = given("choose") {
            for pool in std::mem::take(&mut families) {
                let FamilyChoice::Listed(pool) = pool else {
                    return Err(choose.error("`choose` needs a family with a largest heap"));
                };
                let count = choose.number("the number to choose", 1..=pool.members().len())?;
                let chosen = pool.members().iter().copied().combinations(count).take(room + 1);
                families.extend(chosen.map(|members| FamilyChoice::Listed(Family::new(members))));
            }
        }
        if families.len() > room {
            let place = given("choose").unwrap_or(self.own.table);
            return Err(place.error(format!("the plan has more jobs than the limit of {MOST_JOBS}")));
        }
        Ok(families)
    }
}

/// The games in the `files` that `spec` names. One that is refused is left out, unless all are.
fn read_files(spec: Value, mut files: Vec<PathBuf>, remarks: &mut Remarks) -> Result<Vec<Game>, InputError> {
    let is_toml = |file: &PathBuf| file.extension().is_some_and(|ending| ending == "toml");
    files.retain(|file| !is_toml(file) || !text::read(file).is_ok_and(|text| text::plain_toml(&text) == spec.source));
    if files.len() > MOST_JOBS {
        return Err(spec.error(format!("the plan has more jobs than the limit of {MOST_JOBS}")));
    }
    let read: Vec<_> = files.par_iter().map(|file| load_game_file(file)).collect();
    let (setups, mut refused): (Vec<_>, Vec<_>) = read.into_iter().partition_result();
    if setups.is_empty() && !refused.is_empty() {
        return Err(refused.remove(0));
    }
    let noted = setups.iter().filter(|setup| !setup.notes.is_empty()).count();
    let note = format!(
        "{noted} of the {} files have notes on how they are read, which any command on one file prints",
        files.len()
    );
    remarks.notes.extend((noted > 0).then_some(note));
    remarks.refused.extend(refused);
    Ok(setups.into_iter().map(|setup| setup.game).collect())
}

/// A family, or a list of them. A list of bare numbers is one family.
fn read_families(game: &Game, value: Value) -> Result<Vec<FamilyChoice>, InputError> {
    let items = one_or_more(value);
    if items.len() > 1 && items.iter().all(|item| item.is_integer()) {
        let members: Vec<_> = items.into_iter().map(Value::text).try_collect()?;
        return Ok(vec![game.parse_family_choice(&members.join(",")).map_err(|error| value.locate(error))?]);
    }
    let read = |item: Value| match item.list("") {
        Ok(_) => read_families(game, item),
        Err(_) => read_with(item, |text| game.parse_family_choice(text)).map(|family| vec![family]),
    };
    items.into_iter().map(read).flatten_ok().collect()
}

/// The codes `0.d…` of up to `digits` digits, shortest first. None ends in 0, which would repeat a shorter one.
fn octal_codes(digits: usize) -> impl Iterator<Item = String> {
    let codes =
        (1..=digits).flat_map(|length| (0..1 << (3 * length)).map(move |code: u32| format!("0.{code:0length$o}")));
    codes.filter(|code| !code.ends_with('0'))
}
