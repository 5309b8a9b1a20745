//! `outcome` and `grundy`, as a user runs them.

use crate::desk::{Desk, Output};

/// The exit code, standard output and standard error of a command.
fn run(command: &str, input: impl Into<Vec<u8>>) -> (i32, String, String) {
    let Output { code, out, err } = Desk::new().feed(command, input);
    (code.unwrap(), out, err)
}

fn first_words(text: &str) -> String {
    text.lines().filter_map(|line| line.split(' ').next()).collect()
}

#[test]
fn reference_positions_are_answered_with_and_without_the_catalogue() {
    let rows = include_str!("../../crates/table/data/beans-positions.csv")
        .lines()
        .skip(1)
        .filter_map(|row| row.split_once(','));
    let is_small =
        |position: &str| position.split('.').all(|part| part.split('^').next().unwrap().parse::<u32>().unwrap() <= 14);
    let (positions, outcomes): (Vec<_>, String) = rows.filter(|(position, _)| is_small(position)).unzip();
    assert!(positions.len() > 50);
    for command in ["outcome beans", "outcome beans --no-catalogue"] {
        let (code, out, _) = run(command, positions.join("\n"));
        assert_eq!((code, first_words(&out)), (0, outcomes.clone()));
        assert!(out.lines().all(|line| line.contains("misère play, by ")));
    }
}

#[test]
fn a_bad_line_is_named_and_the_rest_go_on() {
    let (code, out, err) = run("outcome beans", "\u{feff}1\r\n\r\n# a comment\r\n2^x\r\n0 # empty\r\n2 2");
    assert_eq!((code, first_words(&out).as_str()), (2, "PNP"));
    assert!(err.contains("line 4: "), "{err}");
    let wide: Vec<u8> = "\u{feff}1\r\n2 2\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(first_words(&run("outcome beans", wide).1), "PP");
}

#[test]
fn moves_and_grundy_values_are_listed() {
    let (_, out, _) = run("outcome wythoff 3,5 4,6 --moves --grundy", "");
    assert!(out.lines().next().unwrap().ends_with("Grundy value 0; no winning move"), "{out}");
    assert!(out.ends_with("Grundy value 9; winning moves to: 3,5\n"), "{out}");
    assert!(run("outcome beans 0 --moves", "").1.contains("no move is left"));
    assert!(run("outcome nim:3 1000,2000,3000 --moves", "").1.ends_with("winning moves to: 1000,2000,1080\n"));
    assert!(run("outcome beans 2 --grundy", "").1.ends_with("Grundy value 2 in normal play\n"));
}

#[test]
fn huge_heaps_in_normal_play_go_through_a_proved_period() {
    let (code, out, _) = run("outcome 0.77 --normal 1200000000002^1000000000001 --grundy --moves", "");
    assert_eq!((code, first_words(&out).as_str()), (0, "N"));
    assert!(out.contains("period 12 from heap 71); Grundy value 2; some winning moves to: "), "{out}");
    let (code, out, _) = run("grundy 0.77 --to 11", "");
    assert!(
        code == 0 && out.contains("period 12 from heap 71") && out.ends_with(" 0: 0 1 2 3 1 4 3 2 1 4 2 6\n"),
        "{out}"
    );
}

#[test]
fn a_graph_defaults_to_unit_weights_and_takes_a_start() {
    assert_eq!(first_words(&run("outcome graph:K2,12", "").1), "P");
    assert_eq!(first_words(&run("outcome graph:P3 unit unit@0 --start 1", "").1), "NP");
    assert_eq!(run("outcome graph:P3 --start 3", "").0, 2);
}

#[test]
fn what_is_out_of_reach_is_refused_with_its_limit() {
    let (code, out, err) = run("outcome 0.6 5000 2", "");
    assert_eq!((code, out.lines().count()), (2, 1));
    assert!(err.contains("limit of 1024"), "{err}");
    let (code, _, err) = run("outcome wythoff 1000000000,1618033988 --time-limit 200ms", "");
    assert!(code == 3 && err.contains("time limit"), "{err}");
}

#[test]
fn the_theorem_of_a_run_answers_for_its_own_rules_only() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().display();
    assert_eq!(run(&format!("discover 0.7[1] --family 1..4 --out {out}"), "").0, 0);
    let (code, line, _) = run(&format!("outcome beans 2^1000001.4^999999 --no-catalogue --from {out}"), "");
    assert!(code == 0 && line.starts_with("P ") && line.contains("by the theorem in the run "), "{line}");
    assert_eq!(run(&format!("outcome beans --normal 2 --from {out}"), "").0, 2);
}

#[test]
fn variables_that_play_alone_are_added_by_their_proved_grundy_values() {
    let (code, out, _) = run("outcome nim:3 1000000000,999999999,7 1000000000,999999999,1023 --grundy --moves", "");
    assert_eq!((code, first_words(&out).as_str()), (0, "NP"));
    assert!(out.contains("Grundy value 1016; some winning moves to: 999999992,999999999,7\n"), "{out}");

    // The values of x1 are x1 mod 3, those of x2 are x2 / 2, and x3 and x4 are Wythoff's game.
    let desk = Desk::new();
    let alone = "{ subtract = [1, 0, 0, 0] }, { subtract = [2, 0, 0, 0] }, { multiple = [0, 2, 0, 0] }";
    let tied = "{ any_from = [3] }, { any_from = [4] }, { multiple = [0, 0, 1, 1] }";
    desk.write("sum.toml", &format!("heaps = 4\nmoves = [{alone}, {tied}]"));
    let value = (1_000_000_000_001 % 3) ^ (5_000_000_001_u64 / 2) ^ 9;
    desk.expect(0, "outcome sum.toml 1000000000001,5000000001,4,6 --grundy").says(&format!("Grundy value {value}\n"));
    desk.expect(0, "outcome sum.toml 1000000000001,1,3,5 --moves").says("moves to: 999999999999,1,3,5");
}

#[test]
fn a_pattern_of_values_that_ends_far_out_is_not_trusted() {
    // Below a million, which is all that a search of small heaps sees, every even heap is P.
    let desk = Desk::new();
    desk.write("late.toml", "heaps = 1\nmoves = [{ subtract = [1] }, { subtract = [1000000] }]");
    desk.expect(0, "outcome late.toml 1000000").says("N 1000000");
}
