//! Games in the rule language and in PDDL, as a user brings them to each command.

use crate::desk::{Desk, read};

const CHOMP: &str = include_str!("../../examples/games/chomp.toml");
const SHELF: &str = include_str!("../../examples/games/shelf.pddl");

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("chomp.toml", CHOMP);
    desk.write("shelf.pddl", SHELF);
    desk
}

#[test]
fn only_the_domain_has_outcomes_rows_and_values() {
    let desk = desk();
    desk.expect(0, "outcome chomp.toml 7,3 --moves").says("N 7,3").says("winning moves to: 4,3");
    desk.expect(0, "outcome chomp.toml 1,0 --misere").says("N 1,0");
    desk.expect(2, "outcome chomp.toml 3,7").complains("outside the domain");
    desk.expect(0, "table chomp.toml --max-size 3 --counts --out t.csv").says("0,0,0\n1,1,1\n2,2,0\n3,2,1\n");
    assert_eq!(read(&desk.path("t.csv")), "a,b,outcome\n1,0,P\n2,0,N\n3,0,N\n1,1,N\n2,1,P\n");
    desk.expect(0, "grundy chomp.toml --to 2").says("a = 0: . . .\na = 1: 0 1 .\na = 2: 1 0 2");
}

#[test]
fn claims_use_the_names_of_the_game_and_may_use_functions() {
    let desk = desk();
    desk.expect(0, "check chomp.toml --claim 'abs(a - b) = 1' --max-size 40").says("holds on all 440 positions");
    desk.expect(1, "check chomp.toml --misere --claim 'a = b + 1' --max-size 40").says("1,0 is N");
    desk.expect(0, "check chomp.toml --family 1 --claim 'a = 1' --max-size 40").says("holds on all 40 positions");
    desk.expect(2, "check chomp.toml --family 1 --claim 'b = 0'").complains("variable 2 is not in the family 1");
}

#[test]
fn an_untidy_pddl_file_gets_a_note_under_any_name() {
    let desk = desk();
    assert_eq!(desk.expect(0, "outcome shelf.pddl 1,1").says("P 1,1").err, "");
    desk.write("shelf.txt", &SHELF.replace("(and (= ?heap 0) (= ?shelf 0))", "(= ?heap 0)"));
    desk.expect(0, "outcome shelf.txt 0,1").says("P 0,1").complains("`:tercondition` holds, though an action applies");
}

#[test]
fn a_plan_takes_folders_and_patterns_and_goes_on_past_a_refused_file() {
    let desk = desk();
    std::fs::create_dir(desk.path("more [1]")).unwrap();
    desk.write("more [1]/deep.PDDL", &SHELF.replace("3)", "2)"));
    desk.write("more [1]/idle.pddl", &SHELF.replace("(> ?k 0)", ""));
    for (game, jobs) in [(".", 3), ("more [1]", 1), ("*.pddl", 1), ("**/[cs]h*", 2)] {
        desk.write("plan.toml", &format!("game = '{game}'\nconvention = ['normal', 'misere']"));
        assert_eq!(desk.expect(0, "batch plan.toml --dry-run --jobs 1").out.lines().count(), 2 * jobs, "{game}");
    }
    desk.write("plan.toml", "game = 'more [1]'");
    desk.expect(1, "batch plan.toml --out out").says("game files refused: 1").complains("changes nothing");
    assert!(read(&desk.path("out/index.csv")).contains("deep"));
    desk.write("plan.toml", "game = 'none/*.pddl'");
    desk.expect(2, "batch plan.toml").complains("no game file is named");
}
