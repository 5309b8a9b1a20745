//! The rules of a game in words. Every statement carries them, because a game's name is only what its author typed.

use itertools::Itertools;
use nimstrata_core::formula::Formula;
use nimstrata_core::game::{Family, Game, HeapRules, Kind, Move, WrittenMove, WrittenRules};
use nimstrata_notation::formula::{ShowFormula, ShowLinear};
use nimstrata_notation::game::OctalCode;

use super::words;

/// The most characters of the rules on one line.
const LONGEST_LINE: usize = 400;

/// A sentence that ends in a list.
pub struct RulesInWords {
    pub lead: String,
    pub items: Vec<String>,
}

impl RulesInWords {
    /// All the rules that play from a position of `family` can meet.
    pub fn new(game: &Game, family: Option<&Family>) -> Self {
        let (lead, items) = match &game.kind {
            Kind::Heap(rules @ HeapRules::Octal { digits, tail }) => {
                let code = rules.code().unwrap_or_default();
                (format!("The octal game {code}. A move, in one heap, is to"), octal_moves(digits, tail))
            }
            Kind::Heap(HeapRules::Listed(options)) => {
                let reached = options.range(..=family.map_or(u32::MAX, Family::largest));
                let item = |(heap, options): (&u32, &Vec<Vec<u32>>)| {
                    let options = options.iter().map(|left| words::heaps(left)).join(" or ");
                    (!options.is_empty()).then(|| format!("{heap} -> {options}"))
                };
                (
                    "A move replaces one heap, where 1.2^2 is a heap of 1 and two of 2".to_owned(),
                    reached.filter_map(item).collect(),
                )
            }
            Kind::Vector { heaps, moves } => {
                let lead =
                    format!("A position has {}. A move leaves none negative, and is to", words::count(heaps, "heap"));
                (lead, moves.iter().map(vector_move).collect())
            }
            Kind::Graph(graph) => {
                let edges = graph.edges.iter().zip(1..).map(|((from, to), edge)| format!("w{edge} on {from}-{to}"));
                let lead =
                    "A move takes the token along an edge, and lowers the edge's weight by any amount. The weights are";
                (lead.to_owned(), edges.chunks(10).into_iter().map(|mut edges| edges.join(", ")).collect())
            }
            Kind::Written(rules) => {
                (positions(rules), rules.moves.iter().map(|each| written_move(rules, each)).collect())
            }
        };
        Self { lead, items: if Vec::is_empty(&items) { vec!["there is no move".to_owned()] } else { items } }
    }

    /// Whether [`Self::line`] leaves some out.
    pub fn is_long(&self) -> bool {
        self.items_on_a_line() < self.items.len()
    }

    fn items_on_a_line(&self) -> usize {
        let fits = |&count: &usize| self.items[..count].iter().map(String::len).sum::<usize>() <= LONGEST_LINE;
        1 + (2..=self.items.len()).take_while(fits).count()
    }

    /// The rules on one line, which says so if it has no room for them all.
    pub fn line(&self) -> String {
        let shown = self.items_on_a_line();
        let more = self.is_long().then(|| format!("and {} more", words::number(self.items.len() - shown)));
        format!("{}: {}.", self.lead, self.items[..shown].iter().chain(&more).join("; "))
    }

    /// All the rules, an item a line.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        std::iter::once(format!("Rules: {}:", self.lead)).chain(self.items.iter().map(|item| format!("- {item}")))
    }
}

/// What the variables of `game` stand for.
pub fn meaning_of_variables(game: &Game) -> &'static str {
    match game.kind {
        Kind::Heap(_) => "The variable nK is the number of heaps of size K.",
        Kind::Vector { .. } => "The variable xK is the size of heap K.",
        Kind::Graph(_) => "The token is on the vertex `at`, counted from 0, and wK is the weight of edge K.",
        Kind::Written(_) => "A description speaks only of the vectors that the rules call positions.",
    }
}

fn octal_moves(digits: &[u8], tail: &[u8]) -> Vec<String> {
    let leaving = |digit: u8| {
        let left = [(1, "nothing"), (2, "one heap"), (4, "two heaps")].into_iter().filter(|(bit, _)| digit & bit != 0);
        left.map(|(_, left)| left).join(" or ").replace("nothing or one heap or", "nothing, one heap or")
    };
    let amounts = |digit: u8| {
        let fixed = digits.iter().positions(move |&other| other == digit).map(|taken| taken.to_string());
        let repeated = tail.iter().positions(move |&other| other == digit).map(|offset| match tail.len() {
            1 => format!("{} or more", digits.len()),
            period => format!("{} plus a multiple of {period}", digits.len() + offset),
        });
        fixed.chain(repeated).join(" or ")
    };
    let used = digits.iter().chain(tail).copied().filter(|&digit| digit != 0).unique();
    let item = |digit| match amounts(digit) {
        one if one == "1" => format!("take 1 bean and leave {}", leaving(digit)),
        amounts => format!("take {amounts} beans and leave {}", leaving(digit)),
    };
    used.map(item).collect()
}

fn vector_move(each: &Move) -> String {
    match each {
        Move::Subtract(vector) => format!("subtract ({})", vector.iter().format(",")),
        Move::Multiple(vector) => format!("subtract any positive multiple of ({})", vector.iter().format(",")),
        Move::AnyFrom(heaps) => {
            let names = heaps.iter().map(|heap| format!("x{}", heap + 1)).join(", ");
            if heaps.len() == 1 { format!("lower {names}") } else { format!("lower one or more of {names}") }
        }
        Move::Edge { from, to, .. } => format!("go from {from} to {to}"),
    }
}

fn positions(WrittenRules { variables, domain, terminal, .. }: &WrittenRules) -> String {
    let unless = |formula: &Formula, plain: bool, [before, after]: [&str; 2]| {
        let text = (*formula != Formula::constant(plain)).then(|| formula.show_inline(variables));
        text.map_or(String::new(), |text| format!("{before}{text}{after}"))
    };
    format!(
        "A position is a natural number for each of {}{}.{} A move must reach a position, and is to",
        variables.join(", "),
        unless(domain, true, [", with ", ""]),
        unless(terminal, false, [" There is no move when ", "."])
    )
}

fn written_move(rules: &WrittenRules, WrittenMove { choose, when, set }: &WrittenMove) -> String {
    let names = [&rules.variables[..], choose].concat();
    let chosen = if choose.is_empty() { String::new() } else { format!("choose {} and ", choose.join(", ")) };
    let updates = set.iter().map(|(&entry, value)| format!("{} to {}", names[entry], value.show(&names))).join(", ");
    let guard = (*when != Formula::constant(true)).then(|| format!(", if {}", when.show_inline(&names)));
    format!("{chosen}set {updates}{}", guard.unwrap_or_default())
}
