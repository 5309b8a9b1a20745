//! Games on few variables are proved from their periods, or end unproved with the reason.

use crate::desk::Desk;

/// A desk with `game.toml`, in which each move is a guard on `k` and the updates.
fn desk_with(head: &str, moves: &[(&str, &str)]) -> Desk {
    let written =
        |(when, set): &(&str, &str)| format!("[[move]]\nchoose = ['k']\nwhen = '{when}'\nset = {{ {set} }}\n");
    let desk = Desk::new();
    desk.write("game.toml", &format!("{head}\n{}", moves.iter().map(written).collect::<String>()));
    desk
}

#[test]
fn a_period_may_be_long() {
    let desk = desk_with("variables = ['x']", &[("1 <= k <= 150", "x = 'x - k'")]);
    desk.expect(0, "discover game.toml --out normal").says("Proved: every position").says("x = 0 mod 151");
    desk.expect(0, "discover game.toml --misere --out misere").says("Proved: every position").says("x = 1 mod 151");
}

#[test]
fn a_form_may_be_periodic() {
    let moves = [("1 <= k <= 12", "x = 'x - k'"), ("1 <= k <= 12", "y = 'y - k'")];
    let desk = desk_with("variables = ['x', 'y']", &moves);
    desk.expect(0, "discover game.toml --out run").says("Proved: every position").says("x - y = 0 mod 13");
}

#[test]
fn a_bounded_variable_makes_cases() {
    let moves = [("k >= 1", "x = 'x - k'"), ("k >= 1", "y = 'y - k'"), ("k >= 1", "x = 'x - k', y = 'y - k'")];
    let desk = desk_with("variables = ['x', 'y']\ndomain = 'y <= 3'", &moves);
    desk.expect(0, "discover game.toml --out run").says("Proved: every position");
    desk.expect(0, "prove game.toml --claim 'x + y = 0 or x + y = 3 and x >= 1 and y >= 1 or x = 5 and y = 3'");
}

#[test]
fn wythoffs_game_ends_unproved_and_says_why() {
    let desk = Desk::new();
    desk.expect(1, "discover wythoff --out run --time-limit 100s").says("pattern repeats throughout");
    assert_eq!(desk.count("run", "failed"), 4);
}
