//! `batch`, as a user runs it.

use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};

fn batch(folder: &Path, flags: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nimstrata"));
    command.current_dir(folder).args(["batch", "plan.toml", "--out", "out"]).args(flags);
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn folder_with(plan: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("plan.toml"), plan).unwrap();
    folder
}

fn column(folder: &Path, name: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_path(folder.join("out/index.csv")).unwrap();
    let place = reader.headers().unwrap().iter().position(|header| header == name).unwrap();
    reader.records().map(|record| record.unwrap()[place].to_owned()).collect()
}

fn assert_exit(output: &Output, code: i32) {
    assert_eq!(output.status.code(), Some(code), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn concurrent_shards_fill_one_index_and_leave_nothing_to_do() {
    let folder =
        folder_with("[[job]]\ngame = ['circular-nim:4,2']\n[[job]]\ngame = 'beans'\nfamily = '1..3'\nchoose = 2");
    let shards = ["1/2", "2/2"].map(|shard| batch(folder.path(), &["--shard", shard]).spawn().unwrap());
    shards.into_iter().for_each(|shard| assert_exit(&shard.wait_with_output().unwrap(), 0));
    assert_eq!(column(folder.path(), "status"), ["proved"; 4]);
    assert_eq!(column(folder.path(), "proved_for"), ["the whole family", "heaps to 2", "heaps to 3", "heaps to 3"]);
    assert_eq!(column(folder.path(), "inequalities"), ["yes", "no", "no", "no"]);
    let again = batch(folder.path(), &[]).output().unwrap();
    assert_exit(&again, 0);
    assert_eq!(String::from_utf8_lossy(&again.stderr), "");
}

#[test]
fn a_users_words_stay_text_and_name_no_path() {
    let folder = folder_with("title = '<script>'\ngame = 'game.toml'\nfamily = '1.2'");
    fs::write(folder.path().join("game.toml"), "name = '=1+1|../../<b>'\noctal = '0.3'").unwrap();
    assert_exit(&batch(folder.path(), &[]).output().unwrap(), 0);
    assert_eq!(column(folder.path(), "game"), ["'=1+1|../../<b>"]);
    let index = fs::read_to_string(folder.path().join("out/index.md")).unwrap();
    assert!(!index.contains('<') && index.contains(r"=1+1\|../"), "{index}");
    assert_eq!(fs::read_dir(folder.path().join("out/runs")).unwrap().count(), 1);
}

#[test]
fn a_time_limit_leaves_an_index_of_what_is_waiting() {
    let folder = folder_with("total_time_limit = '300ms'\ngame = 'beans'\nfamily = ['2.40.60', '1.2']");
    assert_exit(&batch(folder.path(), &[]).output().unwrap(), 3);
    assert_eq!(column(folder.path(), "state"), ["stopped", "waiting"]);
}

#[test]
fn a_dry_run_lists_the_example_plans_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    for (plan, jobs) in [("small", 9), ("four-heaps", 126), ("octal", 511), ("graphs", 6)] {
        let plan = format!("{}/examples/plans/{plan}.toml", env!("CARGO_MANIFEST_DIR"));
        let mut command = Command::new(env!("CARGO_BIN_EXE_nimstrata"));
        let output = command.current_dir(&folder).args(["batch", &plan, "--dry-run"]).output().unwrap();
        assert_exit(&output, 0);
        assert_eq!(String::from_utf8_lossy(&output.stdout).lines().count(), jobs);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}
