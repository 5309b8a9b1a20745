//! A run says only what the checker accepted, and gives the true reason when it stops.

use super::Desk;

const DISCOVER: &str = "discover beans --family 1..4 --out run";
const REDUCTIONS: &str = "run/certificates/reductions.json.gz";

/// `journal` with `old` replaced by `new`, and every checksum mended.
fn forged(journal: &str, old: &str, new: &str) -> String {
    assert!(journal.contains(old));
    let mend = |line: &str| {
        let (json, mut crc) = (line.split_once(' ').unwrap().1.replace(old, new), flate2::Crc::new());
        crc.update(json.as_bytes());
        format!("{:08x} {json}\n", crc.sum())
    };
    journal.lines().map(mend).collect()
}

#[test]
fn a_forged_reduction_is_never_shown() {
    for keeps_certificates in [true, false] {
        let desk = Desk::new();
        desk.expect(0, DISCOVER);
        desk.edit("run/journal", |text| forged(text, r#""from":[4],"to":[2]"#, r#""from":[4],"to":[1]"#));
        if !keeps_certificates {
            std::fs::remove_file(desk.path(REDUCTIONS)).unwrap();
        }
        let exported = desk.expect(0, "export run --format json").says(r#""from":[3],"to":[1]"#).complains("4 -> 1");
        assert!(!exported.out.contains(r#""from":[4]"#));
        desk.expect(1, "verify run").complains("4 -> 1");
        desk.expect(0, "prove run");
        desk.expect(0, "verify run");
    }
}

#[test]
fn reductions_without_certificates_are_proved_again_and_those_of_another_game_are_rejected() {
    let desk = Desk::new();
    desk.expect(0, DISCOVER);
    let exported = desk.expect(0, "export run --format json").out;
    std::fs::remove_file(desk.path(REDUCTIONS)).unwrap();
    assert_eq!(desk.expect(0, "export run --format json").out, exported);
    assert!(!desk.path(REDUCTIONS).exists());
    desk.expect(0, DISCOVER);
    assert!(desk.path(REDUCTIONS).exists());

    desk.expect(0, "discover beans --normal --family 1..4 --out other");
    std::fs::copy(desk.path("other/certificates/reductions.json.gz"), desk.path(REDUCTIONS)).unwrap();
    desk.expect(1, "verify run").complains("reductions.json.gz is damaged");
}

#[test]
fn a_junk_line_in_the_journal_gets_one_verdict() {
    let desk = Desk::new();
    desk.expect(0, DISCOVER);
    desk.edit("run/journal", |text| format!("{text}junk\n"));
    for command in ["verify", "prove", "status", "verify"] {
        desk.expect(0, &format!("{command} run")).says("16 proved").complains("journal is damaged");
    }
}

#[test]
fn a_time_limit_that_is_not_reached_changes_nothing() {
    for job in ["circular-nim:4,2", "graph:C3", "beans --family 2.6", "beans --family 1..6"] {
        let desk = Desk::new();
        desk.expect(0, &format!("discover {job} --out free"));
        for limit in ["100s", "1h"] {
            desk.expect(0, &format!("discover {job} --out {limit} --time-limit {limit}"));
            assert_eq!(desk.regions(limit), desk.regions("free"));
        }
    }
}

#[test]
fn a_search_that_stops_says_why_and_what_to_try() {
    let desk = Desk::new();
    desk.run("discover beans --family 12 --max-size 12 --out small");
    desk.expect(0, "status small").says("size 12").says("a larger --max-size");
    desk.expect(3, "discover beans --family 1..60 --time-limit 0.5s --out short");
    desk.expect(0, "status short").says("the time limit was reached").says("a longer --time-limit");
}

#[test]
fn the_time_of_a_table_is_counted_once() {
    let desk = Desk::new();
    desk.expect(0, "discover beans --family 1..3 --no-prove --out run");
    let status: serde_json::Value = serde_json::from_str(&desk.expect(0, "status run --json").out).unwrap();
    let times =
        status["findings"].as_array().unwrap().iter().filter_map(|each| each["seconds"]["shared tables"].as_f64());
    assert_eq!(times.count(), 1);
}

#[test]
fn a_strategy_is_kept_with_its_certificate_and_that_of_another_game_is_rejected() {
    let (desk, file) = (Desk::new(), "certificates/strategy.json.gz");
    desk.expect(0, "discover nim:2 --out run");
    desk.expect(0, "discover nim:2 --misere --out other");
    desk.expect(0, "verify run");
    std::fs::copy(desk.path("other").join(file), desk.path("run").join(file)).unwrap();
    desk.expect(1, "verify run").complains("strategy.json.gz is damaged");
    desk.expect(0, "discover nim:2 --out run").complains("made again");
    desk.expect(0, "verify run");
    assert!(desk.path("run").join(file).exists());
}

#[test]
fn a_run_says_nothing_of_what_lies_outside_the_domain() {
    let desk = Desk::new();
    desk.write("chomp.toml", include_str!("../../../examples/games/chomp.toml"));
    desk.expect(0, "discover chomp.toml --no-prove --out run");
    for command in ["check run", "rerun run --parity 10 --claim 'a = b + 1 or b > a'", "prove run", "verify run"] {
        desk.expect(0, command);
    }
    let name = format!("run/regions/{}", desk.regions("run").keys().next().unwrap());
    desk.edit(&name, |text| super::described_as(text, "a = b + 1 or b > a + 7"));
    desk.expect(0, "prove run");
    desk.expect(0, "verify run");
}
