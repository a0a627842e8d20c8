//! What the operating system reports about memory.

use std::{fs, path::Path};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// A measure of the memory of this process.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Metric {
    Resident,
    AddressSpace,
    Data,
}

/// The current usage, in bytes, by each [`Metric`]. It is 0 where there is no `/proc`.
pub fn measure_usage() -> [u64; 3] {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    ["VmRSS:", "VmSize:", "VmData:"].map(|key| {
        let field = status.lines().find_map(|line| line.strip_prefix(key)?.strip_suffix("kB"));
        field.and_then(|field| field.trim().parse::<u64>().ok()).unwrap_or(0) << 10
    })
}

/// The memory that the machine has available, and that the cgroup leaves, where they are known.
pub fn query_available_memory() -> (Option<u64>, Option<u64>) {
    let Ok(mut system) = System::new() else { return (None, None) };
    system.refresh_memory();
    // On macOS `available_memory` includes the active pages of other programs.
    let unused_bytes = system.total_memory().saturating_sub(system.used_memory());
    let machine_bytes =
        Some(system.available_memory().min(unused_bytes)).filter(|&bytes| bytes > 0);
    let cgroup = sysinfo::get_current_pid().ok().and_then(|pid| {
        let refresh_kind = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, refresh_kind);
        system.process(pid)?.cgroup_limits()
    });
    let max_bytes = cgroup.as_ref().map(|limits| limits.total_memory);
    let max_bytes = max_bytes.filter(|&bytes| bytes < system.total_memory());
    let membership = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let high_bytes = read_memory_high(Path::new("/sys/fs/cgroup"), &membership);
    // The cgroup's own `free_memory` counts its file cache as used.
    let used_bytes = cgroup.map_or(0, |limits| limits.rss);
    let limit = max_bytes.into_iter().chain(high_bytes).min();
    (machine_bytes, limit.map(|limit| limit.saturating_sub(used_bytes)))
}

/// The least `memory.high` of the cgroup that `membership` names under `root`, and of its ancestors.
fn read_memory_high(root: &Path, membership: &str) -> Option<u64> {
    let cgroup = Path::new(membership.lines().find_map(|line| line.strip_prefix("0::/"))?);
    let read_limit = |directory| {
        fs::read_to_string(root.join(directory).join("memory.high")).ok()?.trim().parse().ok()
    };
    cgroup.ancestors().filter_map(read_limit).min()
}

/// The soft limits of `ulimit -v` and `ulimit -d`, in bytes.
#[cfg(target_os = "linux")]
pub fn query_resource_limits() -> [Option<u64>; 2] {
    [rlimit::Resource::AS, rlimit::Resource::DATA]
        .map(|resource| resource.get_soft().ok().filter(|&limit| limit != rlimit::INFINITY))
}

#[cfg(not(target_os = "linux"))]
pub fn query_resource_limits() -> [Option<u64>; 2] {
    [None, None]
}

#[test]
fn memory_high_is_the_minimum_over_the_ancestors() {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir_all(root.path().join("user/job/step")).unwrap();
    for (cgroup, limit) in [("user", "5000\n"), ("user/job", "9000\n"), ("user/job/step", "max\n")]
    {
        fs::write(root.path().join(cgroup).join("memory.high"), limit).unwrap();
    }
    assert_eq!(read_memory_high(root.path(), "1:cpu:/\n0::/user/job/step\n"), Some(5000));
    assert_eq!(read_memory_high(root.path(), "0::/\n"), None);
}
