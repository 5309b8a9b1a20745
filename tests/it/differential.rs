//! Proves random games with the real binary, and compares each exported region with a plain search.
//!
//! Nothing here uses the product's code: a game is the text of its file, and beside it a function from a position to
//! its options.

use std::collections::HashMap;

use fastrand::Rng;
use itertools::Itertools;
use serde_json::Value;

use crate::desk::Desk;

/// The sizes of the heaps in a heap game, in rising order, and the values of the variables in any other.
type Position = Vec<i64>;
type Options = Box<dyn Fn(&[i64]) -> Vec<Position>>;

struct Game {
    file: String,
    /// Only a heap game has one.
    family: Option<String>,
    options: Options,
    /// The positions to compare.
    positions: Vec<Position>,
}

/// A game in which `leaves` says what a move can leave of one heap. It is compared on the heaps in `sizes`.
fn heap_game(file: String, family: String, sizes: &[i64], leaves: impl Fn(i64) -> Vec<Position> + 'static) -> Game {
    let options = move |heaps: &[i64]| {
        let replace = |(index, left): (usize, Position)| {
            heaps[..index].iter().chain(&heaps[index + 1..]).copied().chain(left).sorted().collect()
        };
        let distinct = (0..heaps.len()).dedup_by(|&a, &b| heaps[a] == heaps[b]);
        distinct
            .flat_map(|index| leaves(heaps[index]).into_iter().map(move |left| (index, left)))
            .map(replace)
            .collect()
    };
    let mut positions = vec![Position::new()];
    for &size in sizes {
        let grow = |heaps: Position| {
            let room = (26 - heaps.iter().sum::<i64>()) / size;
            (0..=room as usize).map(move |count| [heaps.clone(), vec![size; count]].concat())
        };
        positions = positions.into_iter().flat_map(grow).collect();
    }
    Game { file, family: Some(family), options: Box::new(options), positions }
}

/// All heaps up to some size, or a few of them, which moves can then leave.
fn random_family(rng: &mut Rng) -> (String, Vec<i64>) {
    let (largest, is_whole) = (rng.i64(3..=6), rng.bool());
    let sizes = (1..=largest).filter(|&size| is_whole || size == largest || rng.bool()).collect_vec();
    (sizes.iter().join("."), sizes)
}

fn octal(rng: &mut Rng) -> Game {
    let digits = (0..rng.usize(1..=3)).map(|_| rng.u8(1..8)).collect_vec();
    let (file, (family, sizes)) = (format!("octal = '0.{}'", digits.iter().join("")), random_family(rng));
    heap_game(file, family, &sizes, move |heap| {
        let mut leaves = Vec::new();
        for (rest, digit) in (0..heap).rev().zip(&digits) {
            leaves.extend((digit & 1 != 0 && rest == 0).then(Vec::new));
            leaves.extend((digit & 2 != 0 && rest > 0).then(|| vec![rest]));
            leaves.extend((1..=rest / 2).filter(|_| digit & 4 != 0).map(|part| vec![part, rest - part]));
        }
        leaves
    })
}

/// Half of these are about all heap sizes.
fn subtraction(rng: &mut Rng) -> Game {
    let amounts = (0..rng.usize(1..=3)).map(|_| rng.i64(1..=3)).unique().collect_vec();
    let (family, sizes) = if rng.bool() { ("1..".to_owned(), (1..=26).collect()) } else { random_family(rng) };
    heap_game(format!("subtraction = {amounts:?}"), family, &sizes, move |heap| {
        let rests = amounts.iter().map(|amount| heap - amount).filter(|&rest| rest >= 0);
        rests.map(|rest| if rest == 0 { vec![] } else { vec![rest] }).collect()
    })
}

fn listed_options(rng: &mut Rng) -> Game {
    let (family, sizes) = random_family(rng);
    let option = |rng: &mut Rng, heap: i64| (0..rng.i64(0..heap.min(3))).map(|_| rng.i64(1..=heap / 2)).collect_vec();
    let options = |heap| (0..rng.usize(1..=2)).map(|_| option(rng, heap)).collect_vec();
    let table = (1..=6).map(options).collect_vec();
    let lines = (1..).zip(&table).map(|(heap, options)| format!("{heap} = {options:?}")).join("\n");
    heap_game(format!("[options]\n{lines}"), family, &sizes, move |heap| table[heap as usize - 1].clone())
}

/// Every vector with entries from 0 up to these.
fn points(largest: impl IntoIterator<Item = i64>) -> Vec<Position> {
    largest.into_iter().map(|largest| 0..=largest).multi_cartesian_product().collect()
}

fn vector(rng: &mut Rng) -> Game {
    let heaps = rng.usize(2..=3);
    let (mut lines, mut moves) = (Vec::new(), Vec::<Options>::new());
    for _ in 0..rng.usize(2..=3) {
        // Play ends, because a move lowers one heap and can raise only the next.
        let (first, mut taken) = (rng.usize(..heaps), vec![0; heaps]);
        taken[first] = rng.i64(1..=2);
        taken.iter_mut().skip(first + 1).take(1).for_each(|next| *next = rng.i64(-1..=1));
        let (key, most_times) = [("subtract", 1), ("multiple", i64::MAX), ("any_from", 0)][rng.usize(..3)];
        if key == "any_from" {
            let chosen = taken.iter().positions(|&entry| entry != 0).collect_vec();
            lines.push(format!("{{ any_from = {:?} }}", chosen.iter().map(|heap| heap + 1).collect_vec()));
            moves.push(Box::new(move |from| {
                let range = |heap: usize| if chosen.contains(&heap) { 0..=from[heap] } else { from[heap]..=from[heap] };
                (0..heaps).map(range).multi_cartesian_product().filter(|to| to != from).collect()
            }));
        } else {
            lines.push(format!("{{ {key} = {taken:?} }}"));
            moves.push(Box::new(move |from| {
                let after = |times| from.iter().zip(&taken).map(|(size, entry)| size - times * entry).collect_vec();
                (1..=most_times).map(after).take_while(|to| to.iter().all(|&size| size >= 0)).collect()
            }));
        }
    }
    Game {
        file: format!("heaps = {heaps}\nmoves = [{}]", lines.join(", ")),
        family: None,
        options: Box::new(move |from| moves.iter().flat_map(|each| each(from)).collect()),
        positions: points(vec![if heaps == 2 { 24 } else { 9 }; heaps]),
    }
}

fn graph(rng: &mut Rng) -> Game {
    let mut edges = (0..5).flat_map(|high| (0..high).map(move |low| [low, high])).collect_vec();
    rng.shuffle(&mut edges);
    edges.truncate(rng.usize(2..=4));
    let (file, positions) = (format!("vertices = 5\nedges = {edges:?}"), points(vec![4; edges.len() + 1]));
    let options = move |from: &[i64]| {
        let mut options = Vec::new();
        for (weight, [a, b]) in (1..).zip(&edges).filter(|(_, ends)| ends.contains(&from[0])) {
            for lower in 0..from[weight] {
                let mut to = from.to_vec();
                (to[0], to[weight]) = (a + b - from[0], lower);
                options.push(to);
            }
        }
        options
    };
    Game { file, family: None, options: Box::new(options), positions }
}

/// A piece of a game file, and what it means at the values `a`, `b` and `k`.
type Piece<T> = (&'static str, fn(i64, i64, i64) -> T);

const DOMAINS: [Piece<bool>; 4] = [
    ("true", |_, _, _| true),
    ("a >= b", |a, b, _| a >= b),
    ("a + b >= 2", |a, b, _| a + b >= 2),
    ("a != 3", |a, _, _| a != 3),
];
const TERMINALS: [Piece<bool>; 3] =
    [("false", |_, _, _| false), ("a + b <= 2", |a, b, _| a + b <= 2), ("b = 1", |_, b, _| b == 1)];
const GUARDS: [Piece<bool>; 6] = [
    ("k >= 1", |_, _, k| k >= 1),
    ("1 <= k <= 2", |_, _, k| (1..=2).contains(&k)),
    ("k odd", |_, _, k| k % 2 == 1),
    ("k = 1 or k = 3", |_, _, k| k == 1 || k == 3),
    ("k = 2 and a > b", |a, b, k| k == 2 && a > b),
    ("k = 1 and a = 1 mod 3", |a, _, k| k == 1 && a % 3 == 1),
];
/// Each lowers `2 a + b`, so play ends.
const UPDATES: [Piece<[i64; 2]>; 5] = [
    ("a = 'a - k'", |a, b, k| [a - k, b]),
    ("b = 'b - k'", |a, b, k| [a, b - k]),
    ("a = 'a - k', b = 'b + 1'", |a, b, k| [a - k, b + 1]),
    ("a = 'a - k', b = 'min(b, a - k)'", |a, b, k| [a - k, b.min(a - k)]),
    ("a = 'a - k', b = 'max(b - 1, 0)'", |a, b, k| [a - k, (b - 1).max(0)]),
];

fn written_rules(rng: &mut Rng) -> Game {
    let ((domain, is_in), (terminal, is_over)) = (rng.choice(DOMAINS).unwrap(), rng.choice(TERMINALS).unwrap());
    let moves = (0..2).map(|_| (rng.choice(GUARDS).unwrap(), rng.choice(UPDATES).unwrap())).collect_vec();
    let mut file = format!("variables = ['a', 'b']\ndomain = '{domain}'\nterminal = '{terminal}'");
    for ((guard, _), (update, _)) in &moves {
        file += &format!("\n[[move]]\nchoose = ['k']\nwhen = '{guard}'\nset = {{ {update} }}");
    }
    let options = move |from: &[i64]| {
        let (a, b) = (from[0], from[1]);
        let tries = moves.iter().cartesian_product(0..=a + b);
        let allowed = tries.filter(|(((_, guard), _), k)| !is_over(a, b, 0) && guard(a, b, *k));
        let results = allowed.map(|((_, (_, update)), k)| update(a, b, k));
        results.filter(|&[a, b]| a >= 0 && b >= 0 && is_in(a, b, 0)).map(Vec::from).collect()
    };
    let positions = points([30, 30]).into_iter().filter(|point| is_in(point[0], point[1], 0)).collect();
    Game { file, family: None, options: Box::new(options), positions }
}

fn is_p(position: &[i64], game: &Game, is_misere: bool, known: &mut HashMap<Position, bool>) -> bool {
    if let Some(&answer) = known.get(position) {
        return answer;
    }
    let options = (game.options)(position);
    let answer =
        if options.is_empty() { !is_misere } else { options.iter().all(|to| !is_p(to, game, is_misere, known)) };
    known.insert(position.to_vec(), answer);
    answer
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn number(value: &Value) -> i64 {
    value.as_i64().unwrap()
}

/// The values of the export's variables at a position of a heap game.
fn counts(export: &Value, heaps: &[i64]) -> Vec<i64> {
    let class = |&heap: &i64| match (export["periodic"]["start"].as_i64(), export["periodic"]["period"].as_i64()) {
        (Some(start), Some(period)) if heap >= start => start + (heap - start) % period,
        _ => heap,
    };
    let count = |size| heaps.iter().filter(|heap| class(heap) == number(size)).count() as i64;
    list(&export["family"]).iter().map(count).collect()
}

/// Whether a region speaks of the subfamily of `point`.
fn covers(export: &Value, region: &Value, point: &[i64]) -> bool {
    let split = list(&export["moduli"]).iter().map(number).zip(point).filter(|&(modulus, _)| modulus > 1);
    list(&region["subfamilies"]).iter().map(|each| each["parity"].as_str().unwrap()).any(|digits| {
        let fits = |(digit, (modulus, value)): (char, (i64, &i64))| {
            digit.to_digit(36).is_none_or(|residue| value % modulus == i64::from(residue))
        };
        digits == "all" || digits.chars().zip_eq(split.clone()).all(fits)
    })
}

fn holds(nodes: &[Value], point: &[i64]) -> bool {
    let mut values = Vec::<bool>::new();
    for node in nodes {
        let form = || list(&node["coefficients"]).iter().zip_eq(point).map(|(a, x)| number(a) * x).sum::<i64>();
        let operands = || list(&node["operands"]).iter().map(|index| values[number(index) as usize]).collect_vec();
        values.push(match node["op"].as_str().unwrap() {
            ">=" => form() >= number(&node["constant"]),
            "<=" => form() <= number(&node["constant"]),
            "=" => form() == number(&node["constant"]),
            "mod" => form().rem_euclid(number(&node["modulus"])) == number(&node["residue"]),
            "not" => !operands()[0],
            "and" => !operands().contains(&false),
            "or" => operands().contains(&true),
            "if" => operands()[if operands()[0] { 1 } else { 2 }],
            constant => constant.parse().unwrap(),
        });
    }
    values[nodes.len() - 1]
}

/// Checks whatever the binary proves of `game`. Says whether that was every position, with both outcomes among them.
fn compare(game: &Game, convention: &str) -> bool {
    let desk = Desk::new();
    let file = format!("convention = '{convention}'\n{}", game.file);
    desk.write("game.toml", &file);
    let family = game.family.as_ref().map_or(String::new(), |family| format!("--family {family}"));
    let run = desk.run(&format!("discover game.toml {family} --out run --jobs 1"));
    assert!(matches!(run.code, Some(0 | 1)), "{file}\n{}", run.err);
    let export: Value = serde_json::from_str(&desk.expect(0, "export run --format json").out).unwrap();
    let (mut known, mut answers) = (HashMap::new(), Vec::new());
    for region in list(&export["regions"]).iter().filter(|region| region["status"] == "proved") {
        for position in &game.positions {
            let point = if game.family.is_some() { counts(&export, position) } else { position.clone() };
            if covers(&export, region, &point) {
                let truth = is_p(position, game, convention == "misere", &mut known);
                assert_eq!(holds(list(&region["nodes"]), &point), truth, "at {position:?} of\n{file}\n{family}");
                answers.push(truth);
            }
        }
    }
    answers.len() == game.positions.len() && !answers.iter().all_equal()
}

fn compare_many(seed: u64, games: usize, random_game: fn(&mut Rng) -> Game) {
    let mut rng = Rng::with_seed(seed);
    for convention in ["normal", "misere"] {
        let proved = (0..games).filter(|_| compare(&random_game(&mut rng), convention)).count();
        assert!(3 * proved >= 2 * games, "only {proved} of {games} games were proved in {convention} play");
    }
}

#[test]
fn octal_games() {
    compare_many(1, 12, octal);
}

#[test]
fn subtraction_games() {
    compare_many(2, 6, subtraction);
}

#[test]
fn games_with_listed_options() {
    compare_many(3, 9, listed_options);
}

#[test]
fn vector_games() {
    compare_many(4, 9, vector);
}

#[test]
fn graph_games() {
    compare_many(5, 6, graph);
}

#[test]
fn games_in_the_rule_language() {
    compare_many(6, 9, written_rules);
}
