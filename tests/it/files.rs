//! Files as other programs leave them, through the commands that read them.

use std::process::Stdio;

use crate::desk::Desk;

#[test]
fn a_triangle_is_won_however_it_is_saved() {
    let desk = Desk::new();
    for text in [
        "source,target,id\n0,1,0\n1,2,1\n2,0,2",
        ",source,target\n0,0,1\n1,1,2\n2,2,0",
        "\"\",\"from\",\"to\"\n\"1\",1,2\n\"2\",2,3\n\"3\",3,1",
        "a b\nb c\nc a",
        "p edge 3 3\ne 1 2\ne 2 3\ne 3 1",
        "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 3\n2 1\n3 1\n3 2",
        ":BcN",
    ] {
        desk.write("triangle.txt", text);
        desk.expect(0, "outcome graph:triangle.txt").says("N 1,1,1 at ");
    }
}

#[test]
fn a_vertex_is_named_on_the_command_line_and_notes_are_shown() {
    let desk = Desk::new();
    desk.write("path.csv", "from,to,year\nx,y,1\ny,z,2");
    desk.expect(0, "outcome graph:path.csv").says("P 1,1 at 0").complains("`year`").complains("z is 2");
    desk.expect(0, "outcome graph:path.csv --start y").says("N 1,1 at 1");
    desk.expect(0, "prove graph:path.csv --start x --claim 'w1 = 0 or w2 >= 1'").complains("`year`");
    desk.expect(2, "outcome graph:path.csv --start w").complains("use x, y or z");
    desk.write("plan.toml", "graphs = 'path.csv'");
    desk.expect(0, "batch plan.toml").complains("`year`");
}

#[test]
fn names_in_any_script_are_variables() {
    let desk = Desk::new();
    let rows = itertools::iproduct!(0..20, 0..20).map(|(a, b)| format!("{a},{b},{}\n", a > b));
    desk.write("points.csv", &format!("größe,α,won\n{}", rows.collect::<String>()));
    desk.expect(0, "fit points.csv --out run --hint größe-α").says("größe >= α + 1");
    desk.expect(0, "export run --format smt2").says("((grosse Int) (a Int))");
}

#[test]
fn a_silent_pipe_does_not_outlast_the_time_limit() {
    let desk = Desk::new();
    let mut fit = desk.command("fit /dev/stdin --time-limit 100ms");
    let mut fit = fit.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let _held_open = fit.stdin.take();
    assert_eq!(fit.wait().unwrap().code(), Some(3));
}

#[test]
fn what_a_file_manager_leaves_does_not_make_a_folder_foreign() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("run")).unwrap();
    desk.write("run/.DS_Store", "");
    desk.write("run/Thumbs.db", "");
    desk.expect(0, "discover beans --family 1..2 --out run");
    desk.write("run/certificates/._theorem.json.gz", "");
    desk.expect(0, "verify run");
}

#[test]
fn a_path_in_a_runs_region_file_starts_from_that_file() {
    let desk = Desk::new();
    desk.expect(0, "discover beans --family 1..2 --out run");
    desk.write("g.toml", "octal = '0.07'");
    desk.write("run/regions/g.toml", "octal = '0.7[1]'");
    desk.edit("run/regions/all.region", |text| text.replace("game: beans", "game: g.toml"));
    desk.expect(0, "verify run");
}
