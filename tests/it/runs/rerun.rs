//! What `rerun` promises.

use super::{Desk, read};

/// A run on too little data.
fn starved() -> Desk {
    let desk = Desk::new();
    desk.expect(1, "discover beans --family 2.6.12 --max-size 30 --no-prove --out run");
    assert!(desk.count("run", "unstable") > 0);
    desk
}

#[test]
fn deeper_data_mends_a_run_and_keeps_its_comments() {
    let desk = starved();
    let (name, _) = desk.regions("run").into_iter().find(|(_, text)| text.contains("unstable")).unwrap();
    let file = format!("run/regions/{name}");
    desk.edit(&file, |text| format!("{text}# looks odd\n"));
    desk.expect(0, "rerun run --failed --hint 'n2 - n12'").says("unstable").says("-> conjectured");
    assert!(read(&desk.path(&file)).contains("# looks odd"));
    desk.expect(0, "check run");
    desk.expect(0, "rerun run --failed").says("No description or status changed");
}

#[test]
fn deeper_data_for_one_subfamily_rechecks_all() {
    let desk = starved();
    let before = desk.regions("run");
    desk.run("rerun run --parity 111 --max-size 200");
    assert_ne!(before, desk.regions("run"));
    desk.expect(0, "check run --max-size 200");
}

#[test]
fn less_data_or_a_bad_claim_never_makes_a_run_worse() {
    let desk = Desk::new();
    desk.expect(0, "discover beans --family 1.2 --no-prove --out run");
    let before = desk.expect(0, "export run --format smt2").out;
    desk.expect(0, "rerun run --parity 00 --max-size 2");
    desk.expect(1, "rerun run --parity 00 --claim 'n2 >= 4'").says("refuted: 2^2 is P");
    desk.expect(0, "rerun run --parity 00 --claim 'n2 >= 4 or n2 = 2'").says("the description stays");
    assert_eq!((desk.count("run", "conjectured"), desk.expect(0, "export run --format smt2").out), (4, before));
}

#[test]
fn a_good_claim_is_adopted() {
    let desk = Desk::new();
    desk.expect(1, "discover beans --family 1.2 --max-size 1 --no-prove --out run");
    desk.run("rerun run --parity 00 --claim 'n2 >= 2'").says("00  unstable").says("-> conjectured (1 atom)");
}

#[test]
fn a_claim_is_weighed_against_the_theorem() {
    let desk = Desk::new();
    desk.expect(0, "discover beans --family 1.2 --out run");
    desk.expect(1, "rerun run --parity 00 --claim 'n2 >= 2 and n1 != 3000000'").says("refuted");
    desk.expect(0, "rerun run --parity 00 --claim 'n2 >= 2'");
    desk.expect(0, "verify run");
}

#[test]
fn bad_arguments_are_named() {
    let desk = Desk::new();
    desk.expect(0, "discover beans --family 1.2 --out run");
    desk.expect(2, "rerun run").complains("--failed");
    desk.expect(2, "rerun run --parity 0").complains("needs 2");
    desk.expect(2, "rerun run --failed --hint 'n1 - n9'").complains("^^");
}
