//! What the GAME argument may be: a name, an octal code, a graph or a file.

use std::path::Path;

use super::vector::{self, MAX_HEAPS};
use super::{Convention, Game, HeapRules, Kind, file, graph};
use crate::error::{InputError, near_miss};
use crate::text::{self, excerpt, integer, is_blank, span_of};

const OCTAL_NAMES: [(&str, &str); 4] =
    [("beans", "0.7[1]"), ("kayles", "0.77"), ("dawsons-kayles", "0.07"), ("dawsons-chess", "0.137")];

/// The other names, each with an example of its use.
const OTHER_NAMES: [(&str, &str); 5] = [
    ("wythoff", "wythoff"),
    ("nim", "nim:3"),
    ("circular-nim", "circular-nim:5,2"),
    ("slow-nim", "slow-nim:4,2"),
    ("graph", "graph:C4"),
];

/// A game, and what its description says about where play starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    pub game: Game,
    /// The token's vertex.
    pub start: Option<usize>,
    /// The weight of each edge.
    pub weights: Option<Vec<u64>>,
}

impl From<Game> for Setup {
    fn from(game: Game) -> Self {
        Self { game, start: None, weights: None }
    }
}

impl Game {
    /// The game that `spec` names: `beans`, an octal code, `graph:C4`, `circular-nim:5,2`, `slow-nim:4,2`, `nim:3`,
    /// `wythoff` or the path of a file. Heap games are misère and others normal, unless `convention` or the file says.
    pub fn parse(spec: &str, convention: Option<Convention>) -> Result<Self, InputError> {
        Ok(Self::load(spec, convention)?.game)
    }

    /// Like [`Game::parse`], with the weights and the token's vertex that an edge list or a game file gives.
    pub(crate) fn load(spec: &str, convention: Option<Convention>) -> Result<Setup, InputError> {
        Self::load_from(Path::new(""), spec, convention)
    }

    /// Like [`Game::load`], for a `spec` written in a file of `folder`, which relative paths then start from.
    pub(crate) fn load_from(folder: &Path, spec: &str, convention: Option<Convention>) -> Result<Setup, InputError> {
        let spec = spec.trim_matches(is_blank);
        let graph = spec.split_once(':').filter(|(kind, _)| kind.trim().eq_ignore_ascii_case("graph"));
        let typed_path = graph.map_or(spec, |(_, graph)| graph.trim());
        let path = folder.join(typed_path);
        let is_file = !typed_path.is_empty() && (path.exists() && !path.is_dir() || looks_like_a_path(typed_path));
        let mut setup = match Self::built_in(spec) {
            Err(_) if is_file => from_file(&path)?,
            built_in => built_in?,
        };
        setup.game.convention = convention.unwrap_or(setup.game.convention);
        Ok(setup)
    }

    /// The game that `spec` describes in full, under its usual convention. No file is read.
    pub(crate) fn built_in(spec: &str) -> Result<Setup, InputError> {
        match spec.split_once(':') {
            Some((kind, graph)) if kind.trim().eq_ignore_ascii_case("graph") && !graph.is_empty() => {
                graph::parse(graph.trim(), spec)
            }
            _ => by_name(spec).map(|(name, kind)| Self::new(name, kind, None).into()),
        }
    }

    /// Every graph in a file: one edge list, or a line for each graph with its name, its graph6 or its edges.
    pub(crate) fn graphs_in(path: &Path, convention: Option<Convention>) -> Result<Vec<Setup>, InputError> {
        let setups = graph::parse_file(&text::read(path)?, &stem(path));
        let mut setups = setups.map_err(|error| error.in_file(path.display()))?;
        for setup in &mut setups {
            setup.game.convention = convention.unwrap_or(setup.game.convention);
        }
        Ok(setups)
    }

    pub(crate) fn new(name: String, kind: Kind, convention: Option<Convention>) -> Self {
        let usual = if matches!(kind, Kind::Heap(_)) { Convention::Misere } else { Convention::Normal };
        Self { name, kind, convention: convention.unwrap_or(usual) }
    }

    /// Whether the two have the same rules and convention, whatever they are called.
    pub(crate) fn plays_like(&self, other: &Self) -> bool {
        self.kind == other.kind && self.convention == other.convention
    }
}

/// No name, code or graph6 has a slash, or a point before a letter.
fn looks_like_a_path(text: &str) -> bool {
    let has_extension = |(_, ending): (_, &str)| ending.len() > 1 && ending.starts_with(char::is_alphabetic);
    text.contains('/') || text.rsplit_once('.').is_some_and(has_extension)
}

fn stem(path: &Path) -> String {
    text::one_line(&path.file_stem().unwrap_or_default().to_string_lossy())
}

fn from_file(path: &Path) -> Result<Setup, InputError> {
    let text = text::read(path)?;
    let has_a_key = text.lines().any(|line| line.split('#').next().is_some_and(|line| line.contains('=')));
    let setups = match path.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
        Some("toml") => file::parse(&text, &stem(path)).map(|setup| vec![setup]),
        _ => graph::parse_file(&text, &stem(path))
            .or_else(|error| if has_a_key { Ok(vec![file::parse(&text, &stem(path))?]) } else { Err(error) }),
    };
    match <[Setup; 1]>::try_from(setups.map_err(|error| error.in_file(path.display()))?) {
        Ok([only]) => Ok(only),
        Err(many) => {
            Err(InputError::new(format!("{} holds {} graphs, where one is needed", path.display(), many.len()))
                .with_help("name one of them, or give the file to `nimstrata batch`"))
        }
    }
}

fn by_name(spec: &str) -> Result<(String, Kind), InputError> {
    if spec.starts_with(|first: char| first.is_ascii_digit() || first == '.' || first == '·') {
        let rules = HeapRules::from_code(spec)?;
        return Ok((rules.code().unwrap_or_default(), Kind::Heap(rules)));
    }
    let (typed, argument) = spec.split_once(':').unwrap_or((spec, &spec[spec.len()..]));
    let name = typed.trim().to_lowercase().replace(['_', ' '], "-").replace(['\'', '’'], "");
    let code = OCTAL_NAMES.iter().find(|(known, _)| *known == name).map(|&(_, code)| code);
    let example = OTHER_NAMES.iter().find(|(known, _)| *known == name).map(|&(_, example)| example);
    if code.or(example).is_none() {
        return Err(unknown_game(&name).at(spec, span_of(typed, spec)));
    }
    let misused = |message: &str| {
        let place = span_of(if argument.is_empty() { spec } else { argument }, spec);
        InputError::new(format!("{name} {message}"))
            .at(spec, place)
            .with_help(format!("for example, {}", example.unwrap_or(&name)))
    };
    let sizes = argument.split(',').filter(|_| !argument.is_empty());
    let sizes: Option<Vec<usize>> = sizes.map(|size| usize::try_from(integer(size)?).ok()).collect();
    let sizes = sizes.ok_or_else(|| misused("takes only whole numbers, with commas between them"))?;
    let kind = match (name.as_str(), &sizes[..], code) {
        (_, [], Some(code)) => Kind::Heap(HeapRules::from_code(code)?),
        ("wythoff", [], _) => vector::wythoff(),
        ("wythoff", ..) | (.., Some(_)) => return Err(misused("takes no numbers")),
        ("graph", ..) => return Err(misused("needs a graph's name, an edge list, graph6 or a file")),
        (_, &[heaps, ..], _) if !(1..=MAX_HEAPS).contains(&heaps) => {
            return Err(misused(&format!("needs at least 1 heap, and the limit is {MAX_HEAPS}")));
        }
        ("nim", &[heaps], _) => vector::nim(heaps),
        ("nim", ..) => return Err(misused("needs the number of heaps")),
        ("slow-nim", &[heaps, reach], _) if (1..=heaps).contains(&reach) => vector::slow_nim(heaps, reach)?,
        (_, &[heaps, reach], _) if (1..=heaps).contains(&reach) => vector::circular_nim(heaps, reach),
        _ => {
            return Err(misused("needs n,k: the number of heaps, and how many of them, from 1 to n, a move may lower"));
        }
    };
    let sizes = itertools::join(&sizes, ",");
    Ok((if sizes.is_empty() { name } else { format!("{name}:{sizes}") }, kind))
}

fn unknown_game(name: &str) -> InputError {
    let examples = || OCTAL_NAMES.map(|(name, _)| (name, name)).into_iter().chain(OTHER_NAMES);
    let meant = near_miss(name, examples().map(|(name, _)| name));
    let help = match examples().find(|&(name, _)| Some(name) == meant) {
        Some((_, example)) => format!("did you mean `{example}`?"),
        None if graph::parse(name, name).is_ok() && name.contains(char::is_numeric) => {
            format!("did you mean `graph:{}`?", name.to_uppercase())
        }
        None => "a game is beans, an octal code such as 0.07, graph:C4, circular-nim:5,2, slow-nim:4,2, nim:3, \
                 wythoff, or the path of a game file"
            .to_owned(),
    };
    InputError::new(format!("there is no game or file called `{}`", excerpt(name))).with_help(help)
}
