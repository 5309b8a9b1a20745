//! What the GAME argument may be: a name, an octal code or a graph.

use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::{Convention, Game, HeapRules, Kind};

use super::vector::{self, MAX_HEAPS};
use super::{PositionText, graph};
use crate::game::OctalCode;
use crate::text::{excerpt, integer, near_miss, one_line, one_of, span_of};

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
    /// What a graph file calls each vertex, unless it numbers them.
    pub vertex_names: Vec<String>,
    /// What the reader of a file assumed or left out, for the user to check.
    pub notes: Vec<String>,
}

impl From<Game> for Setup {
    fn from(game: Game) -> Self {
        Self { game, start: None, weights: None, vertex_names: Vec::new(), notes: Vec::new() }
    }
}

/// The vertex of `game` that has this name among `names` or, failing that, this number.
pub fn vertex_called(typed: &str, game: &Game, names: &[String]) -> Result<usize, InputError> {
    match (names.iter().position(|name| name == typed), typed.parse()) {
        (Some(named), _) => Ok(named),
        (None, Ok(number)) => game.vertex(number),
        (None, Err(_)) => {
            let help = if names.is_empty() { "a number from 0".to_owned() } else { one_line(&one_of(names)) };
            Err(InputError::new(format!("{} has no vertex `{}`", game.name(), excerpt(typed)))
                .with_help(format!("use {help}")))
        }
    }
}

/// The game that `spec` describes in full, under its usual convention. No file is read.
pub fn built_in(spec: &str) -> Result<Setup, InputError> {
    match spec.split_once(':') {
        Some((kind, graph)) if kind.trim().eq_ignore_ascii_case("graph") && !graph.is_empty() => {
            graph::parse(graph.trim(), spec)
        }
        _ => by_name(spec).map(|(name, kind)| Game::new(name, kind, None).into()),
    }
}

/// Reads `normal` or `misère`, in any case and with or without the accent.
pub fn parse_convention(text: &str) -> Result<Convention, InputError> {
    match text.to_lowercase().replace(['è', 'é'], "e").replace('\u{300}', "").trim().trim_end_matches(" play") {
        "normal" => Ok(Convention::Normal),
        "misere" => Ok(Convention::Misere),
        _ => Err(InputError::new(format!("`{}` is not a convention", excerpt(text))).with_help("use misere or normal")),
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
        ("circular-nim", &[heaps, reach], _) if (1..=heaps).contains(&reach) => vector::circular_nim(heaps, reach),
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
