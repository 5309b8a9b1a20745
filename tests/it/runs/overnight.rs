//! Nothing finished is lost: kills, signals, limits, damaged files, a full disk, and several writers.

use std::process::Command;
use std::time::{Duration, Instant};

use super::{Desk, files_under};

/// Climbs, fits each subfamily and proves corollaries, so that a kill may fall in any phase.
const WHOLE_PIPELINE: &str = "discover beans --family 2.5.6";
/// Far more work than any test waits for.
const ENDLESS: &str = "discover beans --family 1..60 --out run";

#[test]
fn a_run_killed_at_random_moments_resumes_to_the_same_regions() {
    let mut random = fastrand::Rng::with_seed(1);
    for command in [WHOLE_PIPELINE, "discover beans --family 2.6.12 --no-prove"] {
        let (desk, started) = (Desk::new(), Instant::now());
        desk.expect(0, &format!("{command} --out undisturbed --jobs 1"));
        let duration = started.elapsed();
        for round in 0..6 {
            let command = format!("{command} --out {round}");
            for _ in 0..3 {
                let mut child = desk.spawn(&command);
                std::thread::sleep(duration.mul_f64(0.7 * random.f64()));
                child.kill().unwrap();
                child.wait().unwrap();
            }
            desk.expect(0, &command);
            assert_eq!(desk.regions(&round.to_string()), desk.regions("undisturbed"));
        }
    }
}

#[test]
fn a_signal_leaves_a_valid_folder_and_a_report_and_a_second_writer_is_refused() {
    for signal in ["-INT", "-TERM", "-USR1", "-HUP"] {
        let desk = Desk::new();
        let mut child = desk.spawn(&format!("{ENDLESS} --time-limit 60s --jobs 1"));
        while !desk.path("run/certificates/theorem.json.gz").exists() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(10));
        }
        let (status, second) = (desk.run("status run"), desk.run(ENDLESS));
        assert!(Command::new("sh").args(["-c", &format!("kill {signal} {}", child.id())]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().code(), Some(3));
        status.says("pending");
        assert_eq!(second.complains("in use").code, Some(2));
        assert!(desk.path("run/reports/report.md").exists());
        desk.expect(0, "status run").says("theorem: family 1..");
    }
}

#[test]
fn limits_stop_a_run_with_exit_code_three() {
    for (limit, reason) in [("--time-limit 0.5s", "time limit"), ("--memory-limit 1M", "memory limit")] {
        let desk = Desk::new();
        desk.expect(3, &format!("{ENDLESS} {limit}")).complains(reason);
        assert_eq!(desk.count("run", "proved"), 0);
        assert!(desk.path("run/reports/report.md").exists());
    }
}

#[test]
fn every_damaged_file_is_named_set_aside_and_made_again() {
    let desk = Desk::new();
    let command = "discover beans --family 2.4 --out run";
    desk.expect(0, command);
    let regions = desk.regions("run");
    let is_state = |path: &std::path::PathBuf| !path.iter().any(|part| part == ".locks" || part == "reports");
    let files: Vec<_> = files_under(&desk.path("run")).into_iter().filter(is_state).collect();
    assert!(files.len() >= 6);
    for (earlier, path) in files.iter().enumerate() {
        let bytes = std::fs::read(path).unwrap();
        std::fs::write(path, [&bytes[..bytes.len() / 2], b"\xFF\x00]("].concat()).unwrap();
        let name = path.file_name().unwrap().to_str().unwrap();
        desk.expect(1, "verify run").complains(name);
        desk.expect(0, command).complains(&format!("{name} is damaged"));
        desk.expect(0, "verify run");
        assert_eq!((desk.regions("run"), files_under(&desk.path("run/damaged")).len()), (regions.clone(), earlier + 1));
    }
}

#[test]
fn a_full_disk_is_reported_and_loses_nothing() {
    let desk = Desk::new();
    desk.expect(0, &format!("{WHOLE_PIPELINE} --out undisturbed"));
    for blocks in [1, 3, 8] {
        let command = format!("{WHOLE_PIPELINE} --out {blocks}");
        let script = format!("ulimit -f {blocks}; exec \"$0\" {command}");
        let mut shell = Command::new("sh");
        let output =
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_nimstrata")]).current_dir(desk.path("")).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"));
        assert!(!desk.expect(0, &command).err.contains("damaged"));
        assert_eq!(desk.regions(&blocks.to_string()), desk.regions("undisturbed"));
    }
}

#[test]
fn concurrent_shards_end_with_the_regions_of_one_process() {
    let desk = Desk::new();
    desk.expect(0, &format!("{WHOLE_PIPELINE} --out alone"));
    let shards = [1, 2, 3].map(|shard| desk.spawn(&format!("{WHOLE_PIPELINE} --out shared --shard {shard}/3")));
    assert_eq!(shards.map(|mut shard| shard.wait().unwrap().code()), [Some(0); 3]);
    desk.expect(0, "verify shared");
    assert_eq!(desk.regions("shared"), desk.regions("alone"));
}

#[test]
fn a_shard_finishes_the_work_of_one_that_is_killed() {
    let (desk, started, mut random) = (Desk::new(), Instant::now(), fastrand::Rng::with_seed(2));
    desk.expect(0, &format!("{WHOLE_PIPELINE} --out alone"));
    let duration = started.elapsed();
    for run in 0..4 {
        let [mut victim, mut heir] =
            [1, 2].map(|shard| desk.spawn(&format!("{WHOLE_PIPELINE} --out {run} --shard {shard}/2")));
        std::thread::sleep(duration.mul_f64(0.6 * random.f64()));
        victim.kill().and_then(|()| victim.wait()).unwrap();
        assert_eq!(heir.wait().unwrap().code(), Some(0));
        desk.expect(0, &format!("verify {run}"));
        assert_eq!(desk.regions(&run.to_string()), desk.regions("alone"));
    }
}

#[test]
fn a_shard_clears_away_the_half_written_files_of_another() {
    let (desk, command) = (Desk::new(), "discover beans --family 1..3 --out run --shard 1/2");
    desk.expect(0, command);
    let litter = ["run/regions/.tmp1.unfinished", "run/certificates/.tmp2.unfinished"];
    litter.iter().for_each(|name| desk.write(name, "half"));
    desk.expect(0, command);
    assert_eq!(litter.map(|name| desk.path(name).exists()), [false; 2]);
}

#[test]
fn any_one_shard_does_all_that_no_other_takes() {
    let desk = Desk::new();
    for (run, game) in ["beans --family 2.6", "beans --family 1..3", "0.77 --family 1..16", "nim:2"].iter().enumerate()
    {
        desk.expect(0, &format!("discover {game} --out alone{run}"));
        desk.expect(0, &format!("discover {game} --out shared{run} --shard 2/2"));
        desk.expect(0, &format!("verify shared{run}"));
        assert_eq!(desk.regions(&format!("shared{run}")), desk.regions(&format!("alone{run}")));
    }
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let desk = Desk::new();
    desk.expect(0, "discover beans --family 1..2 --out run");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = desk.command("show run").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
