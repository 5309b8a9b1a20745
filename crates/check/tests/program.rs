//! Drives `nimstrata-check` on published runs, and on copies of them with one thing changed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn check(run: &Path) -> (i32, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_nimstrata-check")).arg(run).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() { copy(&entry.path(), &target) } else { _ = fs::copy(entry.path(), target).unwrap() }
    }
}

/// The verdict on a copy of `run` with these replacements, each in one file. An empty text deletes the file.
fn check_changed(run: &str, changes: &[(&str, &str, &str)]) -> (i32, String) {
    // Each test runs on a thread of its own name.
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join(std::thread::current().name().unwrap());
    _ = fs::remove_dir_all(&scratch);
    copy(&repository(run), &scratch);
    for (file, old, new) in changes {
        let path = scratch.join(file);
        if old.is_empty() {
            fs::remove_file(path).unwrap();
        } else {
            let text = fs::read_to_string(&path).unwrap();
            assert!(text.contains(old), "{file} has no {old}");
            fs::write(path, text.replacen(old, new, 1)).unwrap();
        }
    }
    check(&scratch)
}

const BEANS: &str = "regions/beans-1..4";
const ALL: &str = "regions/all.region";
const EDITED: &str = "tests/data/released/runs/edited-and-proved";

#[test]
fn it_prints_the_rules_the_statement_and_the_verdict() {
    let (status, text) = check(&repository(BEANS));
    assert_eq!(status, 0, "{text}");
    for part in
        ["octal = \"0.7[1]\"", "cannot move wins", "family 1..4", "when n2 + n4 = 0 then n1 + n3 odd", "proved."]
    {
        assert!(text.contains(part), "{part} is not in\n{text}");
    }
}

#[test]
fn released_runs_of_every_kind_get_the_right_verdict() {
    // The edit in `edited` only respells a formula, which the old certificate happens to fit.
    let proved = "all-heaps cases corollaries edited edited-and-proved graph graph-misere options reductions slow-nim \
                  subtraction vector-misere vector-normal ../../version-1/beans-2.6 ../../version-1/circular-nim-4-2";
    for (runs, expected) in [(proved, 0), ("conjectured failed refuted unfinished", 1), ("fit absent", 2)] {
        for run in runs.split_whitespace() {
            let (status, text) = check(&repository("tests/data/released/runs").join(run));
            assert_eq!(status, expected, "{run}: {text}");
        }
    }
}

#[test]
fn a_run_that_says_more_than_its_certificates_is_not_proved() {
    for (run, change, cause) in [
        (BEANS, (ALL, "n1 + n3 odd", "n1 + n3 even"), "no certificate proves it"),
        (BEANS, (ALL, "\nend", "\nend or n1 = 99"), "no certificate proves it"),
        (BEANS, (ALL, "\nend", "\nend # note\r or n1 = 99"), "carriage return"),
        (BEANS, (ALL, "P when:\n", "P when:\nlet \u{43f}1 = n1;\n"), "`\\u{43f}1` cannot be a new name"),
        (BEANS, (ALL, "P when:\n", "P when:\nlet NOT = n1;\n"), "cannot be a new name"),
        (BEANS, (ALL, "P when:", "N when:"), "not as nimstrata writes it"),
        (BEANS, (ALL, "game: beans", "game: kayles"), "where the run has"),
        (BEANS, (ALL, "misère", "normal"), "where the run has"),
        (BEANS, (ALL, "convention: misère\n", ""), "does not name"),
        (BEANS, (ALL, "****", "0***"), "no region file describes subfamily 1***"),
        (BEANS, (ALL, "", ""), "no region file describes"),
        (BEANS, ("run.toml", "0.7[1]", "0.77"), "theorem.json.gz"),
        (BEANS, ("run.toml", "\"misere\"", "\"normal\""), "theorem.json.gz"),
        (BEANS, ("run.toml", "family = \"1..4\"", "family = \"1..\""), "all heap sizes"),
        (BEANS, ("run.toml", "family = \"1..4\"", "family = \"2..5\""), "the run is about"),
        (BEANS, ("certificates/theorem.json.gz", "", ""), "theorem.json.gz"),
        ("regions/0.123-all", (ALL, "with period", "with period 1"), "where the run has"),
        (EDITED, ("regions/0.region", "n2 != 0", "n2 != 4"), "no certificate proves it in subfamily 0"),
        (EDITED, ("regions/1.region", "subfamilies: 1", "subfamilies: 0 1"), "in subfamily 0"),
        (EDITED, ("certificates/corollary-1.json.gz", "", ""), "in subfamily 1"),
    ] {
        let (status, text) = check_changed(run, &[change]);
        let verdict = text.lines().last().unwrap();
        assert!(status == 1 && verdict.contains("not proved") && verdict.contains(cause), "{change:?}: {text}");
    }
}

#[test]
fn rules_are_read_whole_or_not_at_all() {
    for (old, new) in
        [("octal =", "heaps = 2\noctal ="), ("0.7[1]", "0.7(1)"), ("version = 1\nname", "version = 9\nname")]
    {
        assert_eq!(check_changed(BEANS, &[("run.toml", old, new)]).0, 2, "{new}");
    }
}

#[test]
fn comments_and_line_endings_change_nothing() {
    let changes = [(ALL, "format", "\u{feff}# Mine.\r\nformat"), (ALL, "odd\n", "odd # or so\r\n")];
    assert_eq!(check_changed(BEANS, &changes), check(&repository(BEANS)));
}

#[test]
fn only_a_run_about_all_heaps_counts_them_by_class() {
    let (run, legend) = ("regions/0.123-all", "plus any multiple of 5");
    assert!(check(&repository(run)).1.contains(legend));
    let region = std::fs::read_to_string(repository(run).join(ALL)).unwrap();
    let periodic = region.lines().find(|line| line.starts_with("periodic")).unwrap();
    let heaps = region.matches('*').count();
    let (listed, header) = (format!("\"1..{heaps}\"\nmoduli = {:?}", vec![2; heaps]), format!("family: 1..{heaps}\n"));
    let changes = [("run.toml", "\"1..\"", &*listed), (ALL, "family: 1..\n", &header), (ALL, periodic, "")];
    let (status, text) = check_changed(run, &changes);
    assert!(status == 0 && !text.contains(legend), "{text}");
}

#[test]
fn what_a_file_holds_cannot_move_the_cursor() {
    let (status, text) = check_changed(
        BEANS,
        &[(ALL, "n1 + n3 odd", "\u{1b}[2K"), ("run.toml", "version = 1\nname", "# \u{202e}\nversion = 1\nname")],
    );
    assert!(status == 1 && text.chars().all(|sign| matches!(sign, '\n' | ' '..='~')), "{text:?}");
}
