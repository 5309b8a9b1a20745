//! The plan file, and the jobs that its tables stand for. docs/batch.md has the format.

use std::path::Path;
use std::time::Duration;

use hashbrown::HashMap;
use itertools::Itertools;

use super::task::{Settings, Task};
use crate::error::InputError;
use crate::game::{Convention, Entry, Family, FamilyChoice, Game, Split, Value};
use crate::run::units::{parse_duration, parse_memory};
use crate::table::Bound;
use crate::text::{self, excerpt, one_line, plain_toml};

const VERSION: u32 = 1;
const MOST_JOBS: usize = 100_000;
const PLAN_KEYS: [&str; 4] = ["version", "title", "total_time_limit", "job"];
/// The keys that name a job's games. A job that has one of them inherits none of them.
const GAME_KEYS: [&str; 3] = ["game", "octal_digits", "graphs"];
const OTHER_JOB_KEYS: [&str; 9] =
    ["family", "choose", "convention", "max_size", "modulus", "prove", "from", "time_limit", "memory_limit"];
/// Other spellings of keys.
const SYNONYMS: [(&str, &str); 5] =
    [("jobs", "job"), ("games", "game"), ("families", "family"), ("conventions", "convention"), ("name", "title")];

/// A list of discoveries to make.
#[derive(Clone, Debug)]
pub struct Plan {
    pub title: String,
    /// The limit for the whole batch, unless the command line sets one.
    pub time_limit: Option<Duration>,
    /// No two have the same name.
    pub tasks: Vec<Task>,
}

impl Plan {
    /// Reads a plan. The files that it names are found from its own folder.
    pub fn read(path: &Path) -> Result<Self, InputError> {
        let title = path.file_stem().unwrap_or_default().to_string_lossy();
        let plan = Self::parse(&text::read(path)?, path.parent().unwrap_or(Path::new("")), &title);
        plan.map_err(|error| if error.file().is_some() { error } else { error.in_file(path.display()) })
    }

    pub fn parse(text: &str, folder: &Path, title: &str) -> Result<Self, InputError> {
        let source = &plain_toml(text);
        let root = Value::document(source, "the plan")?;
        let top = Keys::of(Value { source, value: &root })?;
        top.get("version").map(|version| version.refuse_newer("plan", VERSION)).transpose()?;
        top.allow(&PLAN_KEYS)?;
        let jobs: Vec<Keys> = top.get("job").map_or(Vec::new(), one_or_more).into_iter().map(Keys::of).try_collect()?;
        jobs.iter().try_for_each(|job| job.allow(&[]))?;

        let mut tasks: Vec<Task> = Vec::new();
        let mut places = HashMap::new();
        // A plan with no table of a job is itself one.
        for job in jobs.iter().chain(jobs.is_empty().then_some(&top)) {
            for mut task in (JobKeys { own: job, inherited: &top, folder }).tasks(MOST_JOBS - tasks.len())? {
                let namesakes: &mut Vec<usize> = places.entry(task.name.to_lowercase()).or_default();
                if !namesakes.iter().any(|&place| tasks[place].is_same_work(&task)) {
                    if !namesakes.is_empty() {
                        task.name += &format!("+{}", namesakes.len() + 1);
                    }
                    namesakes.push(tasks.len());
                    tasks.push(task);
                }
            }
        }
        Ok(Self {
            title: one_line(top.get("title").map_or(Ok(title), Value::text)?),
            time_limit: top.get("total_time_limit").map(|value| read_with(value, parse_duration)).transpose()?,
            tasks,
        })
    }
}

/// The entries of one table, with synonyms replaced.
struct Keys<'a> {
    table: Value<'a>,
    entries: Vec<Entry<'a>>,
}

impl<'a> Keys<'a> {
    fn of(table: Value<'a>) -> Result<Self, InputError> {
        let mut entries = table.entries("a table that starts with [[job]]")?;
        for entry in &mut entries {
            if let Some((_, usual)) = SYNONYMS.iter().find(|(other, _)| *other == entry.key) {
                entry.key = (*usual).to_owned();
            }
        }
        // `[[job]]` beside `[[Jobs]]` would hide one of the two lists.
        if let Some(again) = entries.iter().duplicates_by(|entry| &entry.key).next() {
            return Err(again.error(format!("`{}` is given twice, in two spellings", again.key)));
        }
        Ok(Self { table, entries })
    }

    /// Refuses any key but those of a job and `others`.
    fn allow(&self, others: &[&str]) -> Result<(), InputError> {
        let known = [others, &GAME_KEYS, &OTHER_JOB_KEYS].concat();
        match self.entries.iter().find(|entry| !known.contains(&entry.key.as_str())) {
            Some(entry) if PLAN_KEYS.contains(&entry.key.as_str()) => {
                Err(entry.error("this key is about the whole plan").with_help("move it above the first [[job]]"))
            }
            Some(entry) => Err(entry.unknown(&known)),
            None => Ok(()),
        }
    }

    fn get(&self, key: &str) -> Option<Value<'a>> {
        self.entries.iter().find(|entry| entry.key == key).map(|entry| entry.value)
    }
}

/// A job's own keys, and behind them those at the top of the plan.
struct JobKeys<'a, 'k> {
    own: &'k Keys<'a>,
    inherited: &'k Keys<'a>,
    folder: &'k Path,
}

impl<'a> JobKeys<'a, '_> {
    fn get(&self, key: &str) -> Option<Value<'a>> {
        self.own.get(key).or(self.inherited.get(key))
    }

    /// Every game with every family, unless that makes more than `room`.
    fn tasks(&self, room: usize) -> Result<Vec<Task>, InputError> {
        let settings = self.settings()?;
        let conventions = match self.get("convention") {
            Some(value) => {
                one_or_more(value).into_iter().map(|each| read_with(each, str::parse).map(Some)).try_collect()?
            }
            None => vec![None],
        };
        let mut tasks = Vec::new();
        for convention in conventions {
            for game in self.games(convention)? {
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
            modulus: self
                .get("modulus")
                .map(|value| value.number("the modulus", 1..=Split::MAX_MODULUS))
                .transpose()?,
            prove: self.get("prove").map_or(Ok(true), truth)?,
            from: self.get("from").map(path).transpose()?,
            time_limit: self.get("time_limit").map(|value| read_with(value, parse_duration)).transpose()?,
            memory_limit: self.get("memory_limit").map(|value| read_with(value, parse_memory)).transpose()?,
        })
    }

    fn games(&self, convention: Option<Convention>) -> Result<Vec<Game>, InputError> {
        let keys = if GAME_KEYS.iter().any(|key| self.own.get(key).is_some()) { self.own } else { self.inherited };
        let mut games = Vec::new();
        for spec in keys.get("game").map_or(Vec::new(), one_or_more) {
            games.push(read_with(spec, |spec| Game::load_from(self.folder, spec, convention))?.game);
        }
        if let Some(digits) = keys.get("octal_digits") {
            for code in octal_codes(digits.number("the number of digits", 1..=5)?) {
                games.push(Game::parse(&code, convention)?);
            }
        }
        for file in keys.get("graphs").map_or(Vec::new(), one_or_more) {
            let graphs = read_with(file, |path| Game::graphs_in(&self.folder.join(path), convention))?;
            games.extend(graphs.into_iter().map(|setup| setup.game));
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

fn one_or_more(value: Value<'_>) -> Vec<Value<'_>> {
    value.list("").unwrap_or_else(|_| vec![value])
}

/// Reads a text with `parse`. An error that is not about some other file points at the value.
fn read_with<T>(value: Value, parse: impl FnOnce(&str) -> Result<T, InputError>) -> Result<T, InputError> {
    parse(value.text()?).map_err(|error| if error.file().is_some() { error } else { value.locate(error) })
}
