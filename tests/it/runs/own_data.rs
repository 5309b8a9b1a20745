//! Users' own tables and game files, and what is exported from them.

use std::fmt::Write;

use super::{Desk, described_as};

/// A desk with `points.csv`, in which a point is P when 3a - 5b + 2d >= 4.
fn with_planted_table() -> Desk {
    let mut text = "Planted points\r\n\r\na;b;d;Outcome\r\n".to_owned();
    for (a, b, d) in itertools::iproduct!(-9..=9, -9..=9, 0..=9) {
        write!(text, "{a};{b}.0;{d};{}\r\n", if 3 * a - 5 * b + 2 * d >= 4 { 'P' } else { 'N' }).unwrap();
    }
    let desk = Desk::new();
    desk.write("points.csv", &text);
    desk
}

#[test]
fn a_planted_slope_is_recovered_and_exported() {
    let desk = with_planted_table();
    desk.expect(0, "fit points.csv").says("3 a + 2 d >= 5 b + 4");
    assert_eq!(desk.count("runs/fit-points", "conjectured"), 1);
    desk.expect(0, "export runs/fit-points --format smt2").says("(define-fun is_p ((a Int) (b Int) (d Int)) Bool");
    desk.expect(0, "export runs/fit-points --format python").says("return 3 * a + 2 * d >= 5 * b + 4");
    desk.expect(0, "export runs/fit-points --format json").says(r#""coefficients":[3,-5,2],"constant":4"#);
    let latex = desk.expect(0, "export runs/fit-points --format latex").says(r"\begin{conjecture}");
    assert!(!latex.out.contains(r"\begin{theorem}"));
}

#[test]
fn an_edited_description_is_checked_against_the_table_and_kept() {
    let desk = with_planted_table();
    desk.expect(0, "fit points.csv --out run");
    let name = format!("run/regions/{}", desk.regions("run").keys().next().unwrap());
    let edited = desk.edit(&name, |text| described_as(text, "3a - 5b + 2d > 4"));
    desk.expect(1, "fit points.csv --out run");
    desk.expect(0, "status run").says("0,0,2 is P on line 1806");
    assert_eq!(super::read(&desk.path(&name)), edited);
    desk.expect(0, "export run --format smt2").says("is_described").complains("1 failed");
}

#[test]
fn a_table_with_conflicts_is_refused_before_a_folder_is_made() {
    let desk = Desk::new();
    desk.write("points.csv", "a,outcome\n5,P\n6,N\n5,N\n");
    desk.expect(2, "fit points.csv --out run").complains("a = 5 is P on line 2 but N on line 4");
    assert!(!desk.path("run").exists());
}

#[test]
fn a_run_does_not_need_its_game_file_again() {
    let desk = Desk::new();
    desk.write("mine.toml", "subtraction = [1, 2]");
    desk.expect(0, "discover mine.toml --family 1..3 --out run");
    std::fs::remove_file(desk.path("mine.toml")).unwrap();
    let name = desk.regions("run").into_keys().next().unwrap();
    desk.expect(0, &format!("check run/regions/{name}"));
}

#[test]
fn completions_know_the_commands() {
    Desk::new().expect(0, "completions bash").says("discover").says("--time-limit");
}
