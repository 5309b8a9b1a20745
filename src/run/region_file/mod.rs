//! Region files: a header of `key: value` lines, then one description. See docs/regions.md.

mod header;
#[cfg(test)]
mod tests;

use std::path::Path;

use itertools::Itertools;

use self::header::{Field, Header};
use super::Status;
use crate::error::InputError;
use crate::game::{Family, FamilyChoice, Game, Pattern, Periodic, Split};
use crate::region::{Builder, Formula, is_variable_name};
use crate::text::{self, excerpt, one_line};

const VERSION: u64 = 1;
const MAX_MODULUS: u64 = 36;

/// One description, with all that is needed to know what it claims.
#[derive(Clone, Debug, PartialEq)]
pub struct RegionFile {
    /// The game and its family, or `None` for a user's own table.
    pub subject: Option<(Game, Family)>,
    /// Set when the family is `1..`. The subject's family then runs to the end of the first period.
    pub periodic: Option<Periodic>,
    pub variables: Vec<String>,
    pub split: Split,
    /// The subfamilies that the description speaks of.
    pub scopes: Vec<Pattern>,
    pub title: Option<String>,
    /// What the file says of itself. Anyone can edit it, so it is no evidence.
    pub status: Option<Status>,
    pub fitted_on: Option<String>,
    pub tested_on: Option<String>,
    /// When a position in `scopes` is P.
    pub formula: Formula,
}

impl RegionFile {
    /// Reads a region file. A game file that it names is looked for beside it.
    pub fn read(path: &Path) -> Result<Self, InputError> {
        let parsed = Self::parse_in(path.parent().unwrap_or(Path::new("")), &text::read(path)?);
        parsed.map_err(|error| if error.file().is_some() { error } else { error.in_file(path.display()) })
    }

    /// Reads the text of a region file.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        Self::parse_in(Path::new(""), &text::normalize(text.to_owned()))
    }

    fn parse_in(folder: &Path, text: &str) -> Result<Self, InputError> {
        let header = Header::parse(text, VERSION)?;
        let periodic = header.get("periodic").map(periodicity).transpose()?;
        let subject = match game(&header, folder)? {
            Some(game) => Some((game.clone(), family(&header, &game, periodic)?)),
            None => None,
        };
        let variables = variables(&header, subject.as_ref())?;
        let split = split(&header, usual_split(subject.as_ref(), &variables), subject.as_ref())?;
        let outside = |name: &str| {
            let (game, family) = subject.as_ref()?;
            let help = format!("use {}, or widen the `family:` line", text::one_of(&variables));
            Some(game.outside(family, name)?.with_help(help))
        };
        let mut formula = Formula::parse_from(text, header.body_start, &variables, &outside)?;
        if header.describes_n {
            let mut builder = Builder::default();
            let n_side = builder.import(&formula);
            let p_side = builder.not(n_side);
            formula = builder.finish(p_side);
        }
        let words = |key| header.get(key).map(|field| field.value.to_owned());
        Ok(Self {
            scopes: scopes(&header, &split)?,
            title: words("title"),
            status: header.get("status").map(status).transpose()?,
            fitted_on: words("fitted on"),
            tested_on: words("tested on"),
            subject,
            periodic,
            variables,
            split,
            formula,
        })
    }

    /// The file's text, which needs no other file and has no comments.
    pub fn to_text(&self) -> String {
        let mut lines = vec![format!("format: nimstrata region {VERSION}")];
        let words =
            |key: &str, value: &Option<String>| value.as_ref().map(|value| format!("{key}: {}", one_line(value)));
        lines.extend(words("title", &self.title));
        if let Some((game, family)) = &self.subject {
            if !game.name().contains('#')
                && Game::built_in(game.name())
                    .is_ok_and(|named| named.game.kind == game.kind && named.game.name() == game.name())
            {
                lines.extend([format!("game: {}", game.name()), format!("convention: {}", game.convention())]);
            } else {
                lines.extend(game.to_toml().lines().map(|line| format!("rules: {line}")));
            }
            lines.push(match self.periodic {
                Some(Periodic { start, period }) => {
                    format!("family: 1..\nperiodic: from heap {start} with period {period}")
                }
                None => format!("family: {family}"),
            });
        } else {
            lines.push(format!("variables: {}", self.variables.join(" ")));
        }
        if self.split != usual_split(self.subject.as_ref(), &self.variables) {
            lines.push(format!(
                "moduli: {}",
                self.split.moduli[token_entries(self.subject.as_ref())..].iter().join(" ")
            ));
        }
        let bits = self.scopes.iter().map(|scope| self.split.show_bits(scope)).collect_vec();
        let on_a_line = (100 / (self.variables.len() + 1)).max(1);
        if bits.is_empty() {
            lines.push("subfamilies:".to_owned());
        }
        lines.extend(bits.chunks(on_a_line).map(|bits| format!("subfamilies: {}", bits.join(" "))));
        lines.extend(self.status.map(|status| format!("status: {status}")));
        lines.extend(words("fitted on", &self.fitted_on).into_iter().chain(words("tested on", &self.tested_on)));
        format!("{}\n\nP when:\n{}\n", lines.join("\n"), self.formula.show(&self.variables))
    }
}

type Subject<'a> = Option<&'a (Game, Family)>;

fn game(header: &Header, folder: &Path) -> Result<Option<Game>, InputError> {
    let mut game = match (header.get("game"), header.get("rules")) {
        (Some(_), Some(rules)) => return Err(rules.error("the game is given twice: by `game:` and by `rules:`")),
        (Some(field), None) => Game::load_from(folder, field.value, None).map_err(|error| field.locate(error))?.game,
        (None, Some(first)) => Game::from_toml(&header.all("rules").map(|field| field.value).join("\n"))
            .map_err(|error| first.locate(error))?,
        (None, None) => {
            let stray = ["family", "convention", "periodic"].into_iter().find_map(|key| header.get(key));
            return stray.map_or(Ok(None), |field| Err(field.error("this needs a `game:` line too")));
        }
    };
    if let Some(field) = header.get("convention") {
        game.convention = field.value.parse().map_err(|error| field.locate(error))?;
    }
    Ok(Some(game))
}

fn family(header: &Header, game: &Game, periodic: Option<Periodic>) -> Result<Family, InputError> {
    let Some(field) = header.get("family") else {
        return game.default_family().filter(|_| periodic.is_none()).ok_or_else(|| {
            InputError::new("the region file names no family").with_help("add a line such as `family: 1..4`")
        });
    };
    match (game.parse_family_choice(field.value).map_err(|error| field.locate(error))?, periodic) {
        (FamilyChoice::Listed(family), None) => Ok(family),
        (FamilyChoice::Listed(_), Some(_)) => {
            Err(field.error("a `periodic:` line needs the family `1..` of a heap game"))
        }
        (FamilyChoice::AllHeaps, Some(Periodic { start, period })) => Ok(Family::new(1..start + period)),
        (FamilyChoice::AllHeaps, None) => Err(field
            .error("a region for all heap sizes must say how they repeat")
            .with_help("add a line such as `periodic: from heap 5 with period 2`")),
    }
}

fn periodicity(field: Field) -> Result<Periodic, InputError> {
    let numbers = field.words().filter_map(text::integer).collect_vec();
    let period_comes_first = field.value.to_lowercase().starts_with("period");
    match numbers[..] {
        [first @ 1..=1024, second @ 1..=1024] => {
            let (start, period) = if period_comes_first { (second, first) } else { (first, second) };
            Ok(Periodic { start: start as u32, period: period as u32 })
        }
        _ => Err(field
            .error("expected a first heap and a period, each from 1 to 1024")
            .with_help("write `from heap 5 with period 2`")),
    }
}

fn variables(header: &Header, subject: Subject) -> Result<Vec<String>, InputError> {
    let field = match (subject, header.get("variables")) {
        (Some((game, family)), None) => return Ok(game.variables(family)),
        (None, Some(field)) => field,
        (Some(_), Some(field)) => {
            return Err(field.error("a game's variables come from its family, not from this line"));
        }
        (None, None) => {
            return Err(InputError::new("the region file names no game")
                .with_help("start it with lines such as `game: beans` and `family: 1..4`"));
        }
    };
    if let Some(name) = field.words().find(|name| !is_variable_name(name)).or(field.words().duplicates().next()) {
        return Err(field
            .error(format!("`{}` cannot be the name of a variable", excerpt(name)))
            .with_help("a name is used once, has only letters, digits and _, and is no word of the formula language"));
    }
    Ok(field.words().map(str::to_owned).collect())
}

fn token_entries(subject: Subject) -> usize {
    subject.map_or(0, |(game, _)| game.token_entries())
}

/// By parity in a game, and no split at all in a user's table.
fn usual_split(subject: Subject, variables: &[String]) -> Split {
    let modulus = |index| if subject.is_some() && index >= token_entries(subject) { 2 } else { 1 };
    Split { moduli: (0..variables.len()).map(modulus).collect() }
}

fn split(header: &Header, mut split: Split, subject: Subject) -> Result<Split, InputError> {
    let Some(field) = header.get("moduli") else { return Ok(split) };
    let moduli = &mut split.moduli[token_entries(subject)..];
    let modulus =
        |word| u8::try_from(text::integer(word)?).ok().filter(|&size| (1..=MAX_MODULUS).contains(&size.into()));
    match field.words().map(modulus).collect::<Option<Vec<u8>>>().as_deref() {
        Some(&[for_all]) => moduli.fill(for_all),
        Some(each) if each.len() == moduli.len() => moduli.copy_from_slice(each),
        _ => return Err(field.error(format!("expected one modulus or {}, each from 1 to {MAX_MODULUS}", moduli.len()))),
    }
    Ok(split)
}

fn scopes(header: &Header, split: &Split) -> Result<Vec<Pattern>, InputError> {
    let mut scopes = Vec::new();
    for field in header.all("subfamilies") {
        // The line is a list of patterns, or one pattern with its digits apart.
        let listed: Result<Vec<_>, _> = field.words().map(|bits| split.parse_bits(bits)).collect();
        scopes.extend(match listed {
            Ok(listed) if listed.is_empty() => return Err(field.error("no subfamily is listed")),
            Ok(listed) => listed,
            Err(error) => vec![split.parse_bits(field.value).map_err(|_| field.locate(error))?],
        });
    }
    Ok(if scopes.is_empty() { vec![split.whole()] } else { scopes.into_iter().unique().collect() })
}

fn status(field: Field) -> Result<Status, InputError> {
    (Status::ALL.into_iter().find(|status| status.to_string().eq_ignore_ascii_case(field.value))).ok_or_else(|| {
        let help =
            format!("use {}, or leave the line out", text::one_of(&Status::ALL.map(|status| status.to_string())));
        field.error(format!("`{}` is not a status", excerpt(field.value))).with_help(help)
    })
}
