//! Game files: the rules of any game as TOML. Runs and region files keep their game in this form.

use std::collections::BTreeMap;

use easy_ext::ext;
use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::{Convention, Game, HeapRules, Kind, Move};
use nimstrata_notation::game::graph::{self, EdgeList, MAX_GRAPH};
use nimstrata_notation::game::notation::{MAX_COUNT, MAX_HEAP};
use nimstrata_notation::game::vector::MAX_HEAPS;
use nimstrata_notation::game::{OctalCode, PositionText, Setup, parse_convention};
use nimstrata_notation::text::{near_miss, one_line, one_of};

use super::own_rules::{checked_moves, checked_options};
use super::written;
use crate::import::own_rules::DescribeMove;
use crate::import::text::plain_toml;
use crate::import::toml_value::{Entry, Value};

/// Version 2 adds the rule language. Other games are still written as version 1, which older programs read.
const VERSION: u32 = 2;
const COMMON_KEYS: [&str; 3] = ["version", "name", "convention"];

/// The keys that give the rules, of which a file has one, each with the keys that may go with it.
const RULE_KEYS: [(&str, &[&str]); 7] = [
    ("octal", &[]),
    ("subtraction", &[]),
    ("options", &[]),
    ("moves", &["heaps"]),
    ("variables", &["domain", "terminal", "move"]),
    ("graph", &["weights", "start"]),
    ("edges", &["vertices", "weights", "start"]),
];

#[ext(GameFile)]
pub impl Game
where
    Self: Sized,
{
    /// Reads the text of a game file. It never refers to another file.
    fn from_toml(text: &str) -> Result<Self, InputError> {
        Ok(parse(text, "game")?.game)
    }

    /// A game file that [`Game::from_toml`] reads back as this game.
    fn to_toml(&self) -> String {
        let rules = match &self.kind {
            Kind::Heap(HeapRules::Listed(options)) => {
                format!("[options]\n{}", options.iter().map(|(heap, left)| format!("{heap} = {left:?}")).join("\n"))
            }
            Kind::Heap(rules) => format!("octal = \"{}\"", rules.code().unwrap_or_default()),
            Kind::Vector { heaps, moves } => {
                let moves = moves.iter().map(|each| format!("  {{ {} }},\n", each.describe())).join("");
                format!("heaps = {heaps}\nmoves = [\n{moves}]")
            }
            Kind::Written(rules) => written::file::write(rules),
            Kind::Graph(graph) => {
                let edges = graph.edges.iter().map(|(from, to)| format!("[{from}, {to}]")).join(", ");
                format!("vertices = {}\nedges = [{edges}]", graph.vertices)
            }
        };
        let name = self.name.replace('\\', "\\\\").replace('"', "\\\"");
        let convention = if self.convention == Convention::Normal { "normal" } else { "misere" };
        let version = if matches!(self.kind, Kind::Written(_)) { VERSION } else { 1 };
        format!("version = {version}\nname = \"{name}\"\nconvention = \"{convention}\"\n{rules}\n")
    }
}

/// Reads a game file. The game is called `file_name` unless the file names it.
pub fn parse(text: &str, file_name: &str) -> Result<Setup, InputError> {
    let source = &without_titles(&plain_toml(text));
    let root = Value::document(source, "the game file")?;
    let entries = Value { source, value: &root }.entries("a table")?;
    let get = |key: &str| entries.iter().find(|entry| entry.key == key).map(|entry| entry.value);
    get("version").map(|version| version.refuse_newer("game file", VERSION)).transpose()?;
    let rules = rules_entry(&entries)?;
    let plain = |kind| Setup::from(Game::new(String::new(), kind, None));
    let mut setup = match rules.key.as_str() {
        "octal" => {
            plain(Kind::Heap(HeapRules::from_code(rules.value.text()?.trim()).map_err(|e| rules.value.locate(e))?))
        }
        "subtraction" => plain(Kind::Heap(subtraction(rules.value)?)),
        "options" => plain(Kind::Heap(options(rules.value)?)),
        "moves" => plain(moves(rules.value, get("heaps"))?),
        "variables" => written::file::read(rules.value, get)?.into(),
        "graph" => {
            let spec = rules.value.text()?.trim();
            graph::parse(spec, spec).map_err(|error| rules.value.locate(error))?
        }
        _ => edges(rules.value, get("vertices"))?,
    };
    let name = one_line(get("name").map_or(Ok(file_name), Value::text)?);
    setup.game.name = if name.is_empty() { "game".to_owned() } else { name };
    if let Some(value) = get("convention") {
        setup.game.convention = parse_convention(value.text()?).map_err(|error| value.locate(error))?;
    }
    if let Some(value) = get("start") {
        let vertex = setup.game.vertex(value.number("a vertex", 0..=MAX_GRAPH as u64)?);
        setup.start = Some(vertex.map_err(|error| value.locate(error))?);
    }
    if let (Some(value), Kind::Graph(graph)) = (get("weights"), &setup.game.kind) {
        let weights = value.numbers("a weight", 0..=MAX_COUNT)?;
        if weights.len() != graph.edges.len() {
            return Err(value.error(format!("there are {} weights for {} edges", weights.len(), graph.edges.len())));
        }
        if setup.weights.replace(weights).is_some() {
            return Err(value.error("the weights are given twice: here, and with the edges"));
        }
    }
    Ok(setup)
}

fn known_keys() -> Vec<&'static str> {
    let extras = RULE_KEYS.into_iter().flat_map(|(_, extras)| extras.iter().copied());
    RULE_KEYS.map(|(key, _)| key).into_iter().chain(extras).chain(COMMON_KEYS).unique().collect()
}

/// The text with any opening lines of plain words made comments. A line like `convention normal` is left to be refused.
fn without_titles(text: &str) -> String {
    let is_title = |line: &&str| {
        let words = line.split([' ', '\t', ':']).filter(|word| !word.trim().is_empty()).collect_vec();
        let is_setting = matches!(words[..], [key, _] if near_miss(key, COMMON_KEYS).is_some());
        line.starts_with('#') || !line.contains(['=', '[', '"']) && !is_setting
    };
    let mut lines = text.split_inclusive('\n');
    let titles: String = lines.take_while_ref(is_title).map(|line| format!("#{line}")).collect();
    titles + &lines.collect::<String>()
}

/// The one entry that gives the rules, once every key is known to belong with it.
fn rules_entry<'a, 'b>(entries: &'b [Entry<'a>]) -> Result<&'b Entry<'a>, InputError> {
    let kinds = RULE_KEYS.map(|(key, _)| key);
    let known = known_keys();
    if let Some(stranger) = entries.iter().find(|entry| !known.contains(&entry.key.as_str())) {
        return Err(stranger.unknown(&known));
    }
    let extras_of = |entry: &Entry| RULE_KEYS.iter().find(|(key, _)| *key == entry.key).map(|&(_, extras)| extras);
    let Some((rules, extras)) = entries.iter().find_map(|entry| Some((entry, extras_of(entry)?))) else {
        if let Some(moves) = entries.iter().find(|entry| entry.key == "move") {
            let help = "put a line such as `variables = [\"a\", \"b\"]` before the first [[move]]";
            return Err(moves.error("these moves need `variables`").with_help(help));
        }
        return Err(InputError::new("the game file gives no rules").with_help(format!("add {}", one_of(&kinds))));
    };
    let fits = |key: &str| key == rules.key || extras.contains(&key) || COMMON_KEYS.contains(&key);
    match entries.iter().find(|entry| !fits(&entry.key)) {
        Some(misfit) => Err(misfit
            .error(format!("`{}` does not go with `{}`", misfit.key, rules.key))
            .with_help("a game file gives the rules in one way")),
        None => Ok(rules),
    }
}

fn subtraction(set: Value) -> Result<HeapRules, InputError> {
    let amounts = set.numbers("an amount", -i64::from(MAX_HEAP)..=MAX_HEAP.into())?;
    if let Some(amount) = amounts.iter().find(|&&amount| amount <= 0) {
        return Err(set.error(format!("play may not end: subtracting {amount} does not make a heap smaller")));
    }
    let largest = *amounts.iter().max().ok_or_else(|| set.error("the subtraction set is empty"))?;
    Ok(HeapRules::octal((0..=largest).map(|taken| if amounts.contains(&taken) { 3 } else { 0 }).collect(), Vec::new()))
}

fn options(table: Value) -> Result<HeapRules, InputError> {
    let mut listed = BTreeMap::new();
    for entry in table.entries("a table with a line such as `3 = [[], [2], [1, 1]]` for each heap")? {
        let Some(heap) = entry.key.parse().ok().filter(|heap| (1..=MAX_HEAP).contains(heap)) else {
            return Err(entry
                .error(format!("each key under [options] is a heap size from 1 to {MAX_HEAP}"))
                .with_help("other keys must come before the line [options]"));
        };
        let options = entry.value.list("a list of options, each a list of the heaps that are left")?;
        let options = options.into_iter().map(|left| left.numbers("a heap", 0..=u32::MAX)).try_collect()?;
        let options = checked_options(heap, options).map_err(|error| entry.value.locate(error))?;
        if listed.insert(heap, options).is_some() {
            return Err(entry.error(format!("heap {heap} is given twice")));
        }
    }
    if listed.is_empty() { Err(table.error("no heap has options listed")) } else { Ok(HeapRules::Listed(listed)) }
}

fn moves(list: Value, heaps: Option<Value>) -> Result<Kind, InputError> {
    let items = list.list("a list of moves")?;
    let moves: Vec<Move> = items.iter().copied().map(one_move).try_collect()?;
    let heaps = match heaps {
        Some(heaps) => heaps.number("the number of heaps", 1..=MAX_HEAPS)?,
        None => (moves.iter().find_map(Move::vector).map(<[i64]>::len)).ok_or_else(|| {
            list.error("the number of heaps is not given").with_help("add a line such as `heaps = 3`")
        })?,
    };
    checked_moves(heaps, moves).map_err(|(index, error)| index.map_or(list, |index| items[index]).locate(error))
}

fn one_move(item: Value) -> Result<Move, InputError> {
    let vector = |value: Value| value.numbers("an entry", i64::MIN..=i64::MAX);
    if item.list("a vector").is_ok() {
        return vector(item).map(Move::Subtract);
    }
    let [entry] = &item.entries("a move such as { subtract = [1, 0] }")?[..] else {
        return Err(item.error("a move has one key: subtract, multiple or any_from"));
    };
    match entry.key.as_str() {
        "subtract" => vector(entry.value).map(Move::Subtract),
        "multiple" => vector(entry.value).map(Move::Multiple),
        "any_from" => {
            let heaps = entry.value.numbers("the number of a heap", 1..=MAX_HEAPS)?;
            Ok(Move::AnyFrom(heaps.into_iter().map(|heap| heap - 1).sorted().collect()))
        }
        _ => Err(entry.unknown(&["subtract", "multiple", "any_from"])),
    }
}

fn edges(list: Value, vertices: Option<Value>) -> Result<Setup, InputError> {
    let mut edges = EdgeList::default();
    for edge in list.list("a list of edges")? {
        edges.push(&edge.numbers("a vertex or a weight", 0..=MAX_COUNT)?).map_err(|error| edge.locate(error))?;
    }
    if let Some(vertices) = vertices {
        edges.vertices = vertices.number("the number of vertices", edges.vertices.max(1)..=MAX_GRAPH)?;
    }
    if edges.vertices == 0 { Err(list.error("the graph has no edges")) } else { Ok(edges.finish("")) }
}
