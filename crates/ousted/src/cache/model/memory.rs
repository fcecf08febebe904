//! How much memory this process can have.
//!
//! `sysinfo` sees only the root control group, and misses the nested ones of Slurm and systemd.

use std::path::Path;
use std::sync::OnceLock;

/// What is assumed where there is no `/proc` to ask.
const UNKNOWN: u64 = 8 << 30;

/// The least of the machine's available memory, the control groups' limits and the address-space limit.
/// It is read once, so that the run's own use does not lower it.
pub(super) fn available() -> u64 {
    static AVAILABLE: OnceLock<u64> = OnceLock::new();
    *AVAILABLE.get_or_init(|| least_limit(|path| std::fs::read_to_string(path).ok()).unwrap_or(UNKNOWN))
}

fn least_limit(read: impl Fn(&Path) -> Option<String>) -> Option<u64> {
    let number_after = |path: &Path, label: &str| {
        read(path)?
            .lines()
            .find_map(|line| line.strip_prefix(label)?.split_whitespace().next()?.parse::<u64>().ok())
    };
    let mut limits = vec![
        number_after("/proc/meminfo".as_ref(), "MemAvailable:").map(|kibibytes| kibibytes << 10),
        // Thread stacks and the allocator's arenas take address space too.
        number_after("/proc/self/limits".as_ref(), "Max address space").map(|bytes| bytes / 2),
    ];
    for line in read("/proc/self/cgroup".as_ref()).unwrap_or_default().lines() {
        let (root, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => continue,
        };
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        limits.extend(groups.map(|group| number_after(&Path::new(root).join(group).join(file), "")));
    }
    limits.into_iter().flatten().min()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_enclosing_group_decides() {
        let limit = least_limit(|path| {
            Some(String::from(match path.to_str()? {
                "/proc/meminfo" => "MemTotal: 9000 kB\nMemAvailable: 8000 kB\n",
                "/proc/self/limits" => "Max address space   unlimited   unlimited   bytes\n",
                "/proc/self/cgroup" => "0::/job/step\n",
                "/sys/fs/cgroup/job/step/memory.max" => "max\n",
                "/sys/fs/cgroup/job/memory.max" => "5000\n",
                _ => return None,
            }))
        });
        assert_eq!(limit, Some(5000));
    }
}
