//! What the GAME argument may be: a name, an octal code, a graph or a file.

use super::vector::{self, MAX_HEAPS};
use super::{Convention, Game, HeapRules, Kind, graph};
use crate::error::{InputError, near_miss};
use crate::text::{excerpt, integer, is_blank, span_of};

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

impl Game {
    /// The game that `spec` names: `beans`, an octal code, `graph:C4`, `circular-nim:5,2`, `slow-nim:4,2`, `nim:3`,
    /// `wythoff` or the path of a file. Heap games are misère and others normal, unless `convention` or the file says.
    pub fn parse(spec: &str, convention: Option<Convention>) -> Result<Self, InputError> {
        let (name, kind) = built_in(spec.trim_matches(is_blank))?;
        Ok(Self::new(name, kind, convention))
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

fn built_in(spec: &str) -> Result<(String, Kind), InputError> {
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
    if name == "graph" && !argument.is_empty() {
        let (name, graph) = graph::parse(argument.trim())?;
        return Ok((format!("graph:{name}"), Kind::Graph(graph)));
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
        None => "a game is beans, an octal code such as 0.07, graph:C4, circular-nim:5,2, slow-nim:4,2, nim:3, \
                 wythoff, or the path of a game file"
            .to_owned(),
    };
    InputError::new(format!("there is no game or file called `{}`", excerpt(name))).with_help(help)
}
