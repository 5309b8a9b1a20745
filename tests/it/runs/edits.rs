//! `proved` must follow the region file that the user reads, and the user's words must survive.

use super::{Desk, ONES_AND_TWOS, described_as, read};

const DISCOVER: &str = "discover beans --family 1..2 --out run";
const FILE: &str = "run/regions/all.region";

fn proved_run() -> Desk {
    let desk = Desk::new();
    desk.expect(0, DISCOVER);
    desk
}

#[track_caller]
fn assert_unproved(desk: &Desk) {
    assert_eq!(desk.count("run", "proved") + desk.count("run", "conjectured"), 0);
    desk.expect(1, "verify run");
}

#[test]
fn comments_and_line_endings_lose_nothing() {
    let desk = proved_run();
    let edited = desk.edit(FILE, |text| format!("\u{FEFF}# mine\n{text}\n# see page 3\n").replace('\n', "\r\n"));
    desk.expect(0, "verify run");
    desk.expect(0, DISCOVER);
    assert_eq!(read(&desk.path(FILE)), edited);
}

#[test]
fn a_right_edit_loses_its_status_until_it_is_checked() {
    for check in ["check run", "prove run", "rerun run --failed", DISCOVER] {
        let desk = proved_run();
        let edited = desk.edit(FILE, |text| described_as(text, &format!("({ONES_AND_TWOS}) and n1 + n2 >= 1")));
        assert_unproved(&desk);
        desk.expect(0, check);
        desk.expect(0, "verify run");
        assert_eq!(read(&desk.path(FILE)), edited);
    }
}

#[test]
fn an_edited_corollary_loses_its_status_even_if_it_means_the_same() {
    let desk = Desk::new();
    desk.expect(0, "discover beans --family 2 --out run");
    desk.edit("run/regions/0.region", |text| described_as(text, "n2 != 0"));
    assert_eq!((desk.count("run", "proved"), desk.count("run", "pending")), (1, 1));
    desk.expect(0, "prove run");
    desk.expect(0, "verify run");
}

#[test]
fn a_wrong_edit_fails_is_never_overwritten_and_can_be_undone() {
    let desk = proved_run();
    let original = read(&desk.path(FILE));
    let edited = desk.edit(FILE, |text| described_as(text, &format!("({ONES_AND_TWOS}) and n2 != 4000000")));
    assert_unproved(&desk);
    desk.expect(1, "prove run").says("2^4000000 is P");
    desk.expect(1, "rerun run --failed").complains("your edit");
    desk.expect(1, DISCOVER);
    assert_eq!((desk.count("run", "failed"), read(&desk.path(FILE))), (4, edited));
    desk.edit(FILE, |_| original);
    desk.expect(0, "verify run");
}

#[test]
fn an_edit_to_what_the_region_is_about_loses_the_proof() {
    for (old, new) in [("convention: misère", "convention: normal"), ("game: beans", "game: 0.07"), ("1..2", "1..3")] {
        let desk = proved_run();
        desk.edit(FILE, |text| text.replace("family: 1.2", "family: 1..2").replace(old, new));
        assert_unproved(&desk);
    }
}

#[test]
fn a_deleted_region_is_not_proved_until_it_is_written_again() {
    let desk = proved_run();
    std::fs::remove_file(desk.path(FILE)).unwrap();
    assert_unproved(&desk);
    desk.expect(0, DISCOVER);
    desk.expect(0, "verify run");
}

#[test]
fn typing_a_status_proves_nothing() {
    let desk = Desk::new();
    desk.expect(0, &format!("{DISCOVER} --no-prove"));
    for name in desk.regions("run").keys() {
        desk.edit(&format!("run/regions/{name}"), |text| text.replace("status: conjectured", "status: proved"));
    }
    assert_eq!((desk.count("run", "proved"), desk.count("run", "conjectured")), (0, 4));
    desk.expect(1, "verify run");
}

#[test]
fn files_from_another_run_prove_nothing() {
    let theorem = "certificates/theorem.json.gz";
    for names in [&["regions/all.region"][..], &[theorem], &["regions/all.region", theorem], &["journal"]] {
        let desk = proved_run();
        desk.expect(0, "discover beans --normal --family 1..2 --out normal");
        for name in names {
            std::fs::copy(desk.path("normal").join(name), desk.path("run").join(name)).unwrap();
        }
        assert_unproved(&desk);
    }
}

#[test]
fn a_corollary_covers_only_its_own_subfamilies() {
    let desk = Desk::new();
    desk.expect(0, "discover beans --family 2.6 --out run");
    let others = desk.regions("run").into_keys().filter(|name| name != "00.region");
    others.for_each(|name| std::fs::remove_file(desk.path("run/regions").join(name)).unwrap());
    let widen =
        |line: &str| if line.starts_with("subfamilies:") { "subfamilies: **\n".into() } else { format!("{line}\n") };
    desk.edit("run/regions/00.region", |text| text.lines().map(widen).collect());
    assert_eq!(desk.count("run", "proved"), 1);
    desk.expect(1, "verify run");
}

#[test]
fn a_typing_error_is_pointed_at() {
    let desk = proved_run();
    desk.edit(FILE, |text| described_as(text, "n2 >= 2 and n7 even"));
    assert_unproved(&desk);
    desk.expect(2, "check run").complains("all.region, line").complains("^^");
}

#[test]
fn comments_move_with_a_description_that_is_replaced() {
    let desk = Desk::new();
    desk.expect(0, &format!("{DISCOVER} --no-prove"));
    let names: Vec<_> = desk.regions("run").into_keys().collect();
    for name in &names {
        desk.edit(&format!("run/regions/{name}"), |text| format!("{text}# about {name}\n"));
    }
    desk.expect(0, DISCOVER);
    desk.expect(0, "verify run");
    let all: String = desk.regions("run").into_values().collect();
    assert!(names.len() > 1 && names.iter().all(|name| all.contains(&format!("# about {name}"))), "{all}");
}
