//! What `discover`, `status`, `show` and `verify` do and refuse.

use super::{Desk, assert_says, files_under, read};

#[test]
fn a_closed_family_ends_as_one_theorem_with_a_report() {
    let desk = Desk::new();
    desk.expect(0, "discover beans --family 1..4").says("misère").says("runs/beans-1..4/reports/report.html");
    assert_eq!(desk.count("runs/beans-1..4", "proved"), 16);
    assert_eq!(desk.regions("runs/beans-1..4").into_keys().collect::<Vec<_>>(), ["all.region"]);
    desk.expect(0, "verify runs/beans-1..4").says("verified");
    desk.expect(0, "check runs/beans-1..4 --max-size 30");
    desk.expect(0, "show runs/beans-1..4 --parity 0000").says("n2 + n4");
}

#[test]
fn a_family_that_is_not_closed_is_proved_through_its_closure() {
    let desk = Desk::new();
    desk.expect(0, "discover beans --family 2.6 --out run");
    assert_eq!(desk.count("run", "proved"), 4);
    desk.expect(0, "verify run").says("theorem on 1..6");
}

#[test]
fn without_a_proof_nothing_is_proved_until_prove_is_run() {
    let desk = Desk::new();
    desk.expect(0, "discover beans --family 2.6 --out run --no-prove");
    assert_eq!(desk.count("run", "conjectured"), 4);
    desk.expect(1, "verify run").says("not verified");
    desk.expect(0, "prove run");
    desk.expect(0, "verify run");
}

#[test]
fn a_run_builds_on_another_of_the_same_game_only() {
    let desk = Desk::new();
    desk.expect(0, "discover beans --family 1..6 --out low");
    desk.expect(0, "discover beans --family 1..8 --out high --from low").complains("theorem on 1..6");
    desk.expect(0, "discover beans --family 1..2 --out part --from low");
    desk.expect(0, "verify high");
    desk.expect(0, "verify part").says("theorem on 1..6");
    desk.expect(2, "discover beans --normal --family 1..8 --out other --from low").complains("same game");
    assert!(!desk.path("other").exists());
}

#[test]
fn a_theorem_that_comes_without_reductions_gets_them() {
    let desk = Desk::new();
    desk.expect(0, "discover beans --family 1..4 --out low");
    desk.edit("low/journal", |text| text.split_inclusive('\n').filter(|line| !line.contains(r#"{"proof":"#)).collect());
    desk.expect(0, "export low --format json").says(r#""reductions":[]"#);
    for arguments in ["1..4 --out same --from low", "2.6 --no-prove --out wider --from low", "1..4 --out low"] {
        desk.expect(0, &format!("discover beans --family {arguments}")).says("beside heaps up to 4: 1^2 -> 0");
    }
}

#[test]
fn a_folder_made_for_something_else_is_refused_and_left_as_it_is() {
    let desk = Desk::new();
    desk.expect(0, "discover beans --family 1..2 --out run");
    std::fs::create_dir(desk.path("thesis")).unwrap();
    desk.write("thesis/chapter.tex", "words");
    let contents = || files_under(&desk.path("")).iter().map(|path| std::fs::read(path).unwrap()).collect::<Vec<_>>();
    let before = contents();
    for other in ["beans --family 1..3", "beans --family 1..2 --normal", "0.07 --family 1..2", "beans --family 1.."] {
        desk.expect(2, &format!("discover {other} --out run")).complains("was made for beans");
    }
    desk.expect(2, "discover beans --family 1..2 --modulus 3 --out run").complains("moduli");
    desk.expect(2, "discover beans --family 1..2 --out thesis").complains("chapter.tex");
    desk.expect(2, "discover beans --family 1..2 --out thesis/chapter.tex").complains("is a file");
    desk.expect(2, "status thesis").complains("not a run folder");
    desk.expect(2, "status nowhere").complains("does not exist");
    assert_eq!(before, contents());
}

#[test]
fn the_step_to_all_heap_sizes_is_a_rung_of_its_own() {
    let desk = Desk::new();
    desk.expect(0, "discover 0.77 --family 1.. --out run");
    assert_says(&read(&desk.path("run/reports/report.md")), &["\n| 24 | ", "\n| any | "]);
}

#[test]
fn folders_with_certificates_of_version_1_open_whole() {
    let (desk, saved) = (Desk::new(), std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/version-1"));
    for file in files_under(&saved) {
        let copy = desk.path("").join(file.strip_prefix(&saved).unwrap());
        std::fs::create_dir_all(copy.parent().unwrap()).unwrap();
        std::fs::copy(file, copy).unwrap();
    }
    for (run, subfamilies) in [("beans-2.6", 4), ("circular-nim-4-2", 16)] {
        desk.expect(0, &format!("verify {run}"));
        assert_eq!(desk.count(run, "proved"), subfamilies);
    }
    desk.expect(0, "discover beans --family 1..8 --from beans-2.6").complains("starting from the theorem on 1..6");
}

#[test]
fn a_folder_from_a_newer_version_is_refused() {
    let desk = Desk::new();
    desk.expect(0, "discover beans --family 1..2 --out run");
    desk.edit("run/run.toml", |text| text.replacen("version = 1", "version = 2", 1));
    desk.expect(2, "status run").complains("newer");
    desk.expect(2, "discover beans --family 1..2 --out run").complains("newer");
}

#[test]
fn a_published_run_is_read_without_being_written_to() {
    let desk = Desk::new();
    desk.expect(0, "discover beans --family 2.4 --out run");
    std::fs::remove_dir_all(desk.path("run/.locks")).unwrap();
    let times = || {
        files_under(&desk.path("run"))
            .iter()
            .map(|path| path.metadata().unwrap().modified().unwrap())
            .collect::<Vec<_>>()
    };
    let before = times();
    for command in ["status", "show", "verify", "check --max-size 20", "prove", "discover beans --family 2 --from"] {
        desk.expect(0, &format!("{command} run"));
    }
    assert_eq!(before, times());
}

#[test]
fn a_modulus_sets_the_split() {
    let desk = Desk::new();
    desk.expect(0, "discover beans --family 1..2 --modulus n2=3 --out run");
    assert_eq!(desk.count("run", "proved"), 6);
    desk.expect(0, "show run --parity 12");
}

#[test]
fn bad_arguments_are_named() {
    let desk = Desk::new();
    for (arguments, complaint) in [
        ("beans", "needs a family"),
        ("bean --family 1..4", "beans"),
        ("beans --family 4..1", "^"),
        ("beans --family 1..4 --time-limit soon", "90s"),
        ("beans --family 1..4 --memory-limit 4", "4G"),
        ("beans --family 1..4 --jobs 0", "--jobs"),
        ("beans --family 1..4 --shard 0/2", "K from 1"),
        ("beans --family 1..4 --max-size 99999999", "--max-size"),
        ("beans --family 1..4 --modulus 2,3", "2 moduli"),
        ("beans --family 1..4 --misere --normal", "--normal"),
        ("beans --family 1..4 --start 1", "token"),
        ("beans --family 1.. --no-prove", "last heap"),
    ] {
        desk.expect(2, &format!("discover {arguments}")).complains(complaint);
    }
    assert!(!desk.path("runs").exists());
}

#[test]
fn a_long_heap_theorem_is_restated_as_normal_play_with_exceptions() {
    let desk = Desk::new();
    desk.expect(0, "discover beans --family 1..12 --out run").complains("restated the theorem");
    desk.expect(0, "show run").says("let normal = ones even and twos even;").says("except");
    desk.expect(0, "verify run");
    desk.expect(0, "check run/regions/all.region --max-size 30");
}
