//! Games in the rule language and in PDDL through every command, and their strategies against the tables.

use nimstrata::{Bound, Budget, Convention, Discover, Format, Game, Outcome, Run, Status, Table};

use crate::desk::{Desk, assert_says, read};

fn example(name: &str) -> String {
    format!("{}/examples/games/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn written_games_go_through_every_command_in_both_conventions() {
    let games = [("chomp.toml", "a,b", "9,2", "with a >= b"), ("shelf.pddl", "heap,shelf", "9,2", "shelf <= 3")];
    for ((file, variables, position, rules), play) in itertools::iproduct!(games, ["--normal", "--misere"]) {
        let (desk, game) = (Desk::new(), format!("'{}' {play}", example(file)));
        desk.expect(0, &format!("discover {game} --out r")).says(rules);
        for command in ["status", "show", "verify", "prove", "strategy"] {
            desk.expect(0, &format!("{command} r")).says(rules);
        }
        for format in ["smt2", "smt2-proof", "python"] {
            desk.expect(0, &format!("export r --format {format}")).says(rules);
        }
        desk.expect(0, "export r --format latex").says("the first case that applies is a move to a P position");
        desk.expect(0, "export r --format json").says(r#""strategy":{"variables":"#);
        desk.expect(0, "check r --max-size 30");
        desk.expect(0, "rerun r --failed");
        desk.expect(0, &format!("show r --slice {variables}")).says("A dot is an N position");
        desk.expect(1, "prove r --claim false").says("refuted");
        assert_says(&read(&desk.path("r/reports/report.md")), &["## How to win", "the first case that applies"]);

        let [by_theorem, by_table] =
            [" --from r", ""].map(|from| desk.expect(0, &format!("outcome {game} {position} --moves{from}")).out);
        assert!(by_theorem.contains("by the theorem") && !by_table.contains("by the theorem"));
        assert_eq!(
            (&by_theorem[..1], by_theorem.split_once(';').unwrap().1),
            (&by_table[..1], by_table.split_once(';').unwrap().1)
        );
    }
}

#[test]
fn the_library_knows_the_domain_and_the_strategy() {
    let (desk, budget) = (Desk::new(), Budget::unlimited());
    let game = Game::parse(&example("chomp.toml"), Some(Convention::Normal)).unwrap();
    let (run, _) = Discover::of(&game, None).unwrap().out(desk.path("r")).run(&budget).unwrap();
    assert_eq!(run.variables(), ["a", "b"]);
    assert_eq!(run.predict(&[1_000_001, 1_000_000]), Some((Outcome::P, Status::Proved)));
    assert_eq!(run.predict(&[1, 2]), None);
    let table = Table::build(&game, &game.default_family().unwrap(), Bound::Size(9), &budget).unwrap();
    assert_eq!([[3, 2], [3, 3], [2, 3]].map(|at| table.outcome(&at)), [Some(Outcome::P), Some(Outcome::N), None]);

    let strategy = Run::strategy(desk.path("r"), &budget).unwrap().to_string();
    assert_says(&strategy, &["a -> b + 1", "b -> "]);
    let python = Run::open(desk.path("r"), &budget).unwrap().export(Format::Python, &budget).unwrap();
    assert_says(&python, &["def winning_move(a=0, b=0):"]);
}

#[test]
fn there_is_no_strategy_without_a_theorem_and_a_heap_game_says_how_to_find_the_move() {
    let desk = Desk::new();
    desk.expect(0, "discover nim:2 --no-prove --out guess");
    desk.expect(1, "strategy guess").says("no strategy: the run has no theorem");

    desk.expect(0, "discover wythoff --family 1 --out part");
    desk.expect(1, "discover wythoff --from part --no-prove --max-size 20 --out whole");
    desk.expect(1, "strategy whole").says("At an N position of the family 1 that has a move");

    desk.expect(0, "discover 0.77 --family 1..4 --out heaps");
    desk.expect(2, "strategy heaps").complains("--moves --from RUN");
    let command = "outcome 0.77 --misere --from heaps --moves";
    assert_says(&read(&desk.path("heaps/reports/report.md")), &[&format!("nimstrata {command} POSITION")]);
    desk.expect(0, &format!("{command} 2")).says("by the theorem in the run heaps); winning moves to: 1 ");
}
