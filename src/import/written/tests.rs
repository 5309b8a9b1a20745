//! The rule language: what files mean, how they are kept, and why they are refused.

use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::error::Explain;
use nimstrata_core::game::{Game, Kind};
use nimstrata_notation::formula::samples::mutations;
use nimstrata_table::{Bound, Table};

use crate::import::{GameFile, load_game};

fn game(text: &str) -> Game {
    Game::from_toml(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn move_count(game: &Game) -> usize {
    let Kind::Written(rules) = &game.kind else { panic!("{} has no written rules", game.name) };
    rules.moves.len()
}

/// The P-positions with no entry above `side`.
pub fn p_positions(game: &Game, side: u64) -> Vec<Vec<u64>> {
    let family = game.default_family().unwrap();
    let table = Table::build(game, &family, Bound::Depth(side), &Budget::unlimited()).unwrap();
    let vectors = family.members().iter().map(|_| 0..=side).multi_cartesian_product();
    vectors.filter(|vector| table.outcome(vector).is_some_and(|outcome| outcome.is_p())).collect()
}

#[test]
fn the_examples_have_their_known_p_positions() {
    type Region = fn(&[u64]) -> bool;
    let known: [(&str, usize, Region); 3] = [
        ("chomp", 2, |p| p[0] == p[1] + 1),
        ("delete-nim", 2, |p| p[0] % 2 == 0 && p[1] % 2 == 0),
        ("nim-with-a-pass", 3, |p| match (p[2], p[0].min(p[1]), p[0].max(p[1])) {
            (0, low, high) | (1, low @ 0, high @ 0) => low == high,
            (1, low, high) => low % 2 == 1 && high == low + 1,
            _ => false,
        }),
    ];
    for (name, variables, is_p) in known {
        let game = load_game(&format!("{}/examples/games/{name}.toml", env!("CARGO_MANIFEST_DIR")), None).unwrap().game;
        let expected = (0..variables).map(|_| 0..=12).multi_cartesian_product().filter(|position| is_p(position));
        assert_eq!(p_positions(&game, 12), expected.collect_vec(), "{name}");
    }
}

#[test]
fn symmetries_give_each_image_once() {
    let on_five = |rule: &str| game(&format!("variables = 'a b c d e'\n[[move]]\n{rule}"));
    let pairs = "choose = ['k', 'l']\nwhen = 'k + l > 0 and k <= a and l <= b'\nset = { a = 'a - k', b = 'b - l' }";
    let ring = on_five(&format!("{pairs}\nrotate = 'a b c d e'"));
    assert_eq!((move_count(&ring), move_count(&on_five(&format!("{pairs}\npermute = 'a b c d e'")))), (5, 10));
    assert_eq!(p_positions(&ring, 3), p_positions(&load_game("circular-nim:5,2", None).unwrap().game, 3));
    let greedy = on_five("choose = 'k'\nwhen = 'k < a = max(a, b, c, d, e)'\nset.a = 'k'\npermute = 'a, b, c, d, e'");
    assert_eq!(move_count(&greedy), 5);
    let largest_heaps = |position: &Vec<u64>| position.iter().filter(|&&heap| heap > 0).max_set().len();
    let expected = (0..5).map(|_| 0..=3).multi_cartesian_product().filter(|position| largest_heaps(position) % 2 == 0);
    assert_eq!(p_positions(&greedy, 3), expected.collect_vec());
}

#[test]
fn rules_are_kept_spelt_out_and_as_version_2() {
    let typed = "Variables = ['A', 'b']\r\nterminal = 'A = 1'\r\n[[Move]]\r\nwhen = 'b ≥ 1'\r\nset = { a = 'max(A − 2, 0)', B = 0 }";
    let kept = "version = 2\nname = \"game\"\nconvention = \"normal\"\nvariables = [\"A\", \"b\"]\nterminal = \"A = 1\"\n\n\
                [[move]]\nwhen = \"b >= 1 and A >= 2\"\nset = { A = \"A - 2\", b = \"0\" }\n\n\
                [[move]]\nwhen = \"b >= 1 and A <= 2\"\nset = { A = \"0\", b = \"0\" }\n";
    assert_eq!(game(typed).to_toml(), kept);
    assert_eq!(game(kept), game(typed));
    assert!(game("octal = '0.07'").to_toml().starts_with("version = 1\n"));
}

#[test]
fn errors_point_into_the_strings() {
    for (rest, place, cause) in [
        ("domain = 'a >= z'\n[[move]]\nset.a = 'a - 1'", "z", "not a variable"),
        ("[[move]]\nwhen = \"\"\"\na > 0 adn\n b > 0\"\"\"\nset.a = '0'", "adn", "found `adn`"),
        ("[[move]]\nset = { a = 'a * b' }", "a * b", "not linear"),
        ("[[move]]\nset = { a = 'a > 1' }", "a > 1", "a number is needed"),
        ("[[move]]\nchoose = ['k']\nset = { k = '1' }", "k", "not a variable of the game"),
        ("[[move]]\nchoose = ['B']\nset.a = '0'", "'B'", "taken"),
        ("[[move]]\nchoose = ['end']\nset.a = '0'", "'end'", "cannot be a name"),
        ("[[move]]\nset.a = 'a - 1'\ndomain = 'a > 0'", "domain", "not a key"),
        ("[[move]]\nset.a = 'a - 1'\npermute = ['a', 'a']", "['a', 'a']", "different variables"),
        ("[[move]]\nwhen = 'a > 0'", "[[move]]", "no `set`"),
        ("[[move]]\nchoose = ['k']\nset.a = 'a - k'", "[[move]]", "changes nothing at a = 0, b = 0, k = 0"),
        ("[[move]]\nchoose = ['k']\nset = { a = 'a - 1', b = 'k' }", "[[move]]", "endlessly many options"),
    ] {
        let error = Game::from_toml(&format!("variables = ['a', 'b']\n{rest}")).unwrap_err();
        assert!(error.to_string().contains(cause), "{rest}: {error}");
        assert_eq!(error.place().map(|at| &at.text[at.span.clone()]), Some(place), "{rest}");
    }
}

#[test]
fn rules_that_may_not_end_are_refused_and_others_are_not() {
    let read = |rest: &str| Game::from_toml(&format!("variables = ['a', 'b']\n{rest}"));
    for (rest, cause) in [
        ("[[move]]\nwhen = 'a != b'\nset = { a = 'b', b = 'a' }", "(a, b) can go (0, 1) -> (1, 0) -> (0, 1)"),
        ("[[move]]\nwhen = 'a > b + 500'\nset = { a = 'b', b = 'a' }\npermute = 'a b'", "a cycle"),
        ("[[move]]\nset.a = 'a + 1'", "no ranking was found, and (a, b) can go (0, 0) -> (1, 0)"),
        ("domain = 'a < 0'\n[[move]]\nset.a = 'a - 1'", "no positions"),
    ] {
        assert!(read(rest).unwrap_err().to_string().contains(cause), "{rest}");
    }
    let doubling = read("[[move]]\nset = { a = 'a - 1', b = '2 b' }\n[[move]]\nset.b = 'b - 1'").unwrap();
    assert_eq!(p_positions(&doubling, 2), [[0, 0], [0, 2], [2, 0], [2, 2]]);
}

#[test]
fn damaged_rules_are_refused_or_read_back() {
    let file = "variables = ['a', 'b']\ndomain = 'b <= 8'\n[[move]]\nchoose = ['k']\nwhen = '1 <= k <= a'\nset = { a = 'a - k', b = 'min(b, 3 k)' }";
    for game in mutations(&[file], 1500).filter_map(|text| Game::from_toml(&text).ok()) {
        assert_eq!(Game::from_toml(&game.to_toml()), Ok(game));
    }
}
