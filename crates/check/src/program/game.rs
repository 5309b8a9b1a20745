//! Reads games and families in the one spelling that nimstrata writes.

use std::collections::BTreeMap;

use itertools::Itertools;
use nimstrata_core::game::{Convention, Family, Game, Graph, HeapRules, Kind, Move, WrittenMove, WrittenRules};
use serde::Deserialize;

use crate::Fallible;
use crate::formula::{parse_formula, parse_sum};

const NEWEST_VERSION: u32 = 2;

#[derive(Deserialize)]
struct GameFile {
    version: u32,
    name: String,
    convention: Convention,
    #[serde(flatten)]
    rules: SavedRules,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "the rules are not as nimstrata writes them")]
enum SavedRules {
    Octal {
        octal: String,
    },
    Listed {
        options: BTreeMap<String, Vec<Vec<u32>>>,
    },
    Vector {
        heaps: u16,
        moves: Vec<SavedMove>,
    },
    Graph {
        vertices: u16,
        edges: Vec<(usize, usize)>,
    },
    Written {
        variables: Vec<String>,
        domain: Option<String>,
        terminal: Option<String>,
        #[serde(default)]
        r#move: Vec<SavedWrittenMove>,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedMove {
    Subtract(Vec<i64>),
    Multiple(Vec<i64>),
    AnyFrom(Vec<usize>),
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SavedWrittenMove {
    choose: Vec<String>,
    when: Option<String>,
    set: BTreeMap<String, String>,
}

pub fn parse_game(text: &str) -> Fallible<Game> {
    let GameFile { version, name, convention, rules } = toml::from_str(text)?;
    if version > NEWEST_VERSION {
        return Err(format!("the rules have format version {version}; upgrade nimstrata-check").into());
    }
    let kind = match rules {
        SavedRules::Octal { octal } => Kind::Heap(parse_code(&octal).ok_or("the octal code cannot be read")?),
        SavedRules::Listed { options } => {
            let listed = options.into_iter().map(|(heap, left)| Ok((parse_plain(&heap)?.into(), left)));
            Kind::Heap(HeapRules::Listed(listed.collect::<Fallible<_>>()?))
        }
        SavedRules::Vector { heaps, moves } => {
            let moves = moves.into_iter().map(|each| match each {
                SavedMove::Subtract(vector) => Some(Move::Subtract(vector)),
                SavedMove::Multiple(vector) => Some(Move::Multiple(vector)),
                SavedMove::AnyFrom(heaps) => {
                    heaps.iter().map(|heap| heap.checked_sub(1)).collect::<Option<_>>().map(Move::AnyFrom)
                }
            });
            Kind::Vector { heaps: heaps.into(), moves: moves.collect::<Option<_>>().ok_or("heaps count from 1")? }
        }
        SavedRules::Graph { vertices, edges } => Kind::Graph(Graph { vertices: vertices.into(), edges }),
        SavedRules::Written { variables, domain, terminal, r#move } => Kind::Written(WrittenRules {
            domain: parse_formula(domain.as_deref().unwrap_or("true"), &variables)?,
            terminal: parse_formula(terminal.as_deref().unwrap_or("false"), &variables)?,
            moves: r#move.into_iter().map(|each| written_move(each, &variables)).try_collect()?,
            variables,
        }),
    };
    Ok(Game { name, convention, kind })
}

fn written_move(
    SavedWrittenMove { choose, when, set }: SavedWrittenMove,
    variables: &[String],
) -> Fallible<WrittenMove> {
    let names = [variables, &choose].concat();
    let update = |(name, value): (&String, &String)| {
        let entry = variables.iter().position(|known| known == name).ok_or("a move sets what is no variable")?;
        Ok((entry, parse_sum(value, &names)?))
    };
    let set = set.iter().map(update).collect::<Fallible<_>>()?;
    Ok(WrittenMove { when: parse_formula(when.as_deref().unwrap_or("true"), &names)?, choose, set })
}

/// `0.07` or `0.7[1]`.
fn parse_code(code: &str) -> Option<HeapRules> {
    let (whole, fraction) = code.split_once('.').filter(|(whole, _)| matches!(*whole, "0" | "4"))?;
    let (fixed, tail) = fraction.strip_suffix(']').map_or(Some((fraction, "")), |rest| rest.split_once('['))?;
    let read = |text: &str| text.chars().map(|digit| Some(digit.to_digit(8)? as u8)).collect::<Option<_>>();
    Some(HeapRules::Octal { digits: read(&[whole, fixed].concat())?, tail: read(tail)? })
}

/// `2.6.10`, `1..8` or `1..5.9`. The empty family is `0`.
pub fn parse_family(text: &str) -> Fallible<Family> {
    let mut members = Vec::new();
    for item in text.replace("..", "-").split('.').filter(|_| text != "0") {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        members.extend((parse_plain(first)?..=parse_plain(last)?).map(u32::from));
    }
    Ok(Family::new(members))
}

/// A number from 1 up, with no sign and no leading zero, so that it has one spelling.
fn parse_plain(text: &str) -> Fallible<u16> {
    let number = text.parse().ok().filter(|_| !text.starts_with(['+', '0']));
    Ok(number.ok_or_else(|| format!("`{}` is not a number from 1 to 65535", text.escape_debug()))?)
}
