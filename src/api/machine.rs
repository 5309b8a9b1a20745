//! How much memory this process may have.

use std::path::Path;

/// The least of the machine's memory and the limits of the process's cgroups.
pub fn memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limits = [Some(system.total_memory()), cgroup_memory(Path::new("/sys/fs/cgroup"), &groups)];
    limits.into_iter().flatten().filter(|&bytes| bytes > 0).min().unwrap_or(u64::MAX)
}

/// The least limit on any of `groups` (the lines of `/proc/self/cgroup`) or on a group above one.
///
/// sysinfo's own reading misses `memory.high`, past which the kernel throttles a process almost to a halt.
fn cgroup_memory(root: &Path, groups: &str) -> Option<u64> {
    let files = groups.lines().flat_map(|line| match line.splitn(3, ':').collect::<Vec<_>>()[..] {
        [_, "", group] => vec![("", group, "memory.max"), ("", group, "memory.high")],
        [_, mount, group] if mount.split(',').any(|controller| controller == "memory") => {
            vec![(mount, group, "memory.limit_in_bytes"), ("memory", group, "memory.limit_in_bytes")]
        }
        _ => Vec::new(),
    });
    let paths = files.flat_map(|(mount, group, file)| {
        Path::new(group.trim_start_matches('/')).ancestors().map(move |group| root.join(mount).join(group).join(file))
    });
    paths.filter_map(|path| std::fs::read_to_string(path).ok()?.trim().parse().ok()).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_limit_of_a_cgroup_and_its_parents_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("slurm/job/memory.max", "max"),
            ("slurm/memory.max", "4096"),
            ("slurm/throttled/memory.high", "2048"),
            ("cpu,memory/old/memory.limit_in_bytes", "1024"),
        ] {
            let path = root.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, format!("{limit}\n")).unwrap();
        }
        let groups = ["0::/slurm/job\n", "0::/slurm/throttled", "5:pids:/slurm\n4:cpu,memory:/old", "0::/other"];
        let limits = groups.map(|groups| cgroup_memory(root.path(), groups));
        assert_eq!(limits, [Some(4096), Some(2048), Some(1024), None]);
    }
}
