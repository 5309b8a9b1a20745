//! How much of its machine this process may use.

use std::path::Path;

/// The least of the machine's memory, the limits of the process's cgroups, and what Slurm has allotted.
pub fn memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limits = [
        Some(system.total_memory()),
        cgroup_memory(Path::new("/sys/fs/cgroup"), &groups),
        slurm_memory(&|name| std::env::var(name).ok()),
    ];
    limits.into_iter().flatten().filter(|&bytes| bytes > 0).min().unwrap_or(u64::MAX)
}

/// Gives the value of an environment variable.
type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

pub fn slurm_cpus(environment: Environment) -> Option<u64> {
    positive(environment, "SLURM_CPUS_PER_TASK")
}

/// Slurm counts in mebibytes, and 0 asks for all of the node. Not every cluster enforces this through a cgroup.
fn slurm_memory(environment: Environment) -> Option<u64> {
    let cpus = slurm_cpus(environment).or_else(|| positive(environment, "SLURM_CPUS_ON_NODE")).unwrap_or(1);
    let of_cpus = positive(environment, "SLURM_MEM_PER_CPU").map(|each| each.saturating_mul(cpus));
    positive(environment, "SLURM_MEM_PER_NODE")
        .into_iter()
        .chain(of_cpus)
        .min()
        .map(|least| least.saturating_mul(1 << 20))
}

fn positive(environment: Environment, name: &str) -> Option<u64> {
    environment(name)?.trim().parse().ok().filter(|&number| number > 0)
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
    fn slurm_allots_memory_by_the_node_or_by_the_cpu() {
        let cases: [(&[(&str, &str)], _); 5] = [
            (&[("SLURM_MEM_PER_NODE", "300")], Some(300 << 20)),
            (&[("SLURM_MEM_PER_NODE", "0")], None),
            (
                &[("SLURM_MEM_PER_CPU", "100"), ("SLURM_CPUS_PER_TASK", "4"), ("SLURM_CPUS_ON_NODE", "8")],
                Some(400 << 20),
            ),
            (&[("SLURM_MEM_PER_CPU", "100"), ("SLURM_CPUS_ON_NODE", "8")], Some(800 << 20)),
            (&[("SLURM_MEM_PER_CPU", "lots")], None),
        ];
        for (variables, bytes) in cases {
            let lookup =
                |name: &str| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| value.to_string());
            assert_eq!(slurm_memory(&lookup), bytes, "{variables:?}");
        }
    }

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
