//! Tests of graphs, game files and the refusal of endless play.

use std::path::Path;

use itertools::Itertools;
use nimstrata_core::game::*;
use nimstrata_notation::formula::samples::mutations;
use nimstrata_notation::game::PositionText;

use super::*;

fn game(spec: &str) -> Game {
    load_game(spec, None).unwrap().game
}

fn edges(game: &Game) -> String {
    let Kind::Graph(graph) = &game.kind else { panic!("{} is not a graph game", game.name) };
    graph.edges.iter().map(|(from, to)| format!("{from}{to}")).join(" ")
}

#[test]
fn a_missing_file_is_named() {
    assert!(load_game("missing.toml", None).unwrap_err().to_string().contains("cannot read missing.toml"));
}

#[test]
fn edges_are_numbered_as_documented() {
    for (spec, listed) in [
        ("graph:P4", "01 12 23"),
        ("graph:c4", "01 12 23 30"),
        ("graph:K4", "01 02 03 12 13 23"),
        ("graph:C~", "01 02 03 12 13 23"),
        ("graph:K_{2,3}", "02 03 04 12 13 14"),
        ("graph:SSB2", "01 02 03 12 13"),
        ("graph:Q2", "01 02 13 23"),
        ("graph:DQc", "02 04 13 34"),
        ("graph:2-1,0-1", "21 01"),
    ] {
        assert_eq!(edges(&game(spec)), listed);
    }
}

#[test]
fn every_game_reads_back_from_its_toml() {
    let examples = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/games")).unwrap();
    let mut games = examples.map(|file| game(file.unwrap().path().to_str().unwrap())).collect_vec();
    assert!(games.len() >= 5);
    games.extend(["beans", "4.0", "wythoff", "slow-nim:4,2", "graph:B?", "graph:EC\\o"].map(game));
    games.push(Game { name: "“a” \"b\" \\ 'c' – #d".to_owned(), ..game("beans") });
    for game in games {
        assert_eq!(Game::from_toml(&game.to_toml()), Ok(game));
    }
}

#[test]
fn a_game_file_as_people_save_it_reads_like_a_clean_one() {
    for (saved, clean) in [
        ("\u{FEFF}Octal = 0.070\r\nConvention = “Misère” # it's\r\n", "octal = '0.07'"),
        ("My own game\n\nsubtraction = [3.0, 1]", "octal = '0.303'"),
        ("moves = [[1, −1], [0, 1]]", "heaps = 2\n[[moves]]\nSubtract = [1, -1]\n[[moves]]\nsubtract = [0, 1]"),
    ] {
        assert_eq!(Game::from_toml(saved).unwrap(), Game::from_toml(clean).unwrap());
    }
}

#[test]
fn bad_game_files_name_their_cause() {
    for (text, cause) in [
        ("version = 3\nnew = 1", "newer than version 2"),
        ("octl = '0.7'", "`octl` is not a key"),
        ("octal = '0.7'\nsubtraction = [1]", "does not go with"),
        ("name = 'x'", "no rules"),
        ("convention normal\noctal = '0.7'", "not valid TOML"),
        ("subtraction = [0, 1]", "may not end: subtracting 0"),
        ("[options]\n2 = [[1], [2, 1]]", "may not end: a heap does not get smaller in 2 -> [1, 2]"),
        ("moves = [[1, 0], [0, 0]]", "after move 2 (subtract = [0, 0])"),
        ("moves = [[1, 1], [2, -3], [-2, 3]]", "after move 2 (subtract = [2, -3]) and move 3 (subtract = [-2, 3])"),
        ("moves = [[1, 0], [1]]", "has 1 entries"),
        ("heaps = 2\nmoves = [{ any_from = [3] }]", "from 1 to 2"),
        ("graph = 'C3'\nweights = [1, 2]", "2 weights for 3 edges"),
    ] {
        let error = Game::from_toml(text).unwrap_err();
        assert!(error.to_string().contains(cause), "{text}: {error}");
    }
}

#[test]
fn listed_rules_say_nothing_past_their_largest_heap() {
    let game = Game::from_toml("[options]\n3 = [[1, 1]]").unwrap();
    assert_eq!(game.parse_family("1.."), Ok(Family::new(1..=3)));
    assert!(game.parse_family("1..4").is_err() && game.parse_position("4").is_err());
}

#[test]
fn damaged_files_are_refused_or_read_back() {
    let files = [
        "name = \"g\"\nmoves = [{ multiple = [1, -1] }, { any_from = [2] }]",
        "[options]\n3 = [[], [1, 2]]",
        "edges = [[0, 1, 4]]\nstart = 1",
        "subtraction = [1, 4]",
    ];
    for game in mutations(&files, 6000).filter_map(|text| Game::from_toml(&text).ok()) {
        assert_eq!(Game::from_toml(&game.to_toml()), Ok(game));
    }
    for setups in
        mutations(&["from,to,w\n0,1,5\n1-2\n", "DQc\nK4\n"], 6000).filter_map(|text| graph_file::parse(&text, "g").ok())
    {
        assert_eq!(Game::from_toml(&setups[0].game.to_toml()).as_ref(), Ok(&setups[0].game));
    }
}
