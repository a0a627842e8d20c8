//! The memory that a process's cgroups leave. `procfs` locates them, but does not read their files.

use std::{fs, path::Path};

use procfs::{FromBufRead, ProcessCGroups, process::MountInfo};

/// The names that a version of cgroups uses for memory.
struct Interface {
    limit_files: &'static [&'static str],
    usage_file: &'static str,
    /// The keys in `memory.stat` of usage that the kernel can free. They exclude tmpfs.
    reclaimable_keys: &'static [&'static str],
}

const VERSION_1: Interface = Interface {
    limit_files: &["memory.limit_in_bytes"],
    usage_file: "memory.usage_in_bytes",
    reclaimable_keys: &["total_active_file", "total_inactive_file"],
};

const VERSION_2: Interface = Interface {
    limit_files: &["memory.max", "memory.high"],
    usage_file: "memory.current",
    reclaimable_keys: &["active_file", "inactive_file", "slab_reclaimable"],
};

/// The least memory that is left in the cgroup of `process_directory` or in one of its ancestors.
pub fn query_remaining_memory(process_directory: &Path) -> Option<u64> {
    let cgroups = fs::read(process_directory.join("cgroup")).ok()?;
    let cgroups = ProcessCGroups::from_buf_read(&cgroups[..]).ok()?.0;
    // The name of an unrelated mount need not be UTF-8, which `Process::mountinfo` requires.
    let mounts = fs::read(process_directory.join("mountinfo")).ok()?;
    let query_mount = |line: &str| {
        let mount = MountInfo::from_line(line).ok()?;
        let (interface, cgroup) = match mount.fs_type.as_str() {
            "cgroup2" => (VERSION_2, cgroups.iter().find(|cgroup| cgroup.hierarchy == 0)?),
            "cgroup" if mount.super_options.contains_key("memory") => (
                VERSION_1,
                cgroups.iter().find(|cgroup| cgroup.controllers.contains(&"memory".into()))?,
            ),
            _ => return None,
        };
        let ancestors = Path::new(&cgroup.pathname).strip_prefix(&mount.root).ok()?.ancestors();
        ancestors.filter_map(|path| read_remainder(&mount.mount_point.join(path), &interface)).min()
    };
    String::from_utf8_lossy(&mounts).lines().filter_map(query_mount).min()
}

/// The limit of the cgroup in `directory`, less what it and its descendants use.
fn read_remainder(directory: &Path, interface: &Interface) -> Option<u64> {
    let read_file = |name: &str| fs::read_to_string(directory.join(name)).unwrap_or_default();
    let read_number = |name: &&str| read_file(name).trim().parse::<u64>().ok();
    let limit = interface.limit_files.iter().filter_map(read_number).min()?;
    let reclaimable_bytes = read_file("memory.stat")
        .lines()
        .filter_map(|line| line.split_once(' '))
        .filter(|(key, _)| interface.reclaimable_keys.contains(key))
        .filter_map(|(_, bytes)| bytes.parse::<u64>().ok())
        .sum();
    let usage = read_number(&interface.usage_file).unwrap_or(0);
    Some(limit.saturating_sub(usage.saturating_sub(reclaimable_bytes)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Queries a process in `/user/job` of a hierarchy with `files`, which is mounted from `root`.
    fn query_mock(root: &str, file_system: &str, files: &[(&str, &str)]) -> Option<u64> {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path();
        fs::create_dir_all(path.join("user/job")).unwrap();
        fs::write(path.join("cgroup"), "4:memory:/user/job\n1:cpu:/\n0::/user/job\n").unwrap();
        let mount = format!("2 1 0:2 {root} {} rw - {file_system}\n", path.display());
        let mounts = [b"1 0 0:1 / /caf\xe9 rw - tmpfs tmpfs rw\n", mount.as_bytes()].concat();
        fs::write(path.join("mountinfo"), mounts).unwrap();
        files.iter().for_each(|(name, text)| fs::write(path.join(name), text).unwrap());
        query_remaining_memory(path)
    }

    #[test]
    fn siblings_and_tmpfs_count_as_usage_and_the_file_cache_does_not() {
        for limit_file in ["user/memory.max", "user/memory.high"] {
            let files = [
                (limit_file, "1000\n"),
                ("user/memory.current", "950\n"),
                ("user/memory.stat", "anon 400\nfile 550\nshmem 480\nactive_file 70\n"),
                ("user/job/memory.max", "max\n"),
                ("user/job/memory.high", "500\n"),
                ("user/job/memory.current", "10\n"),
            ];
            assert_eq!(query_mock("/", "cgroup2 cgroup2 rw", &files), Some(120));
        }
        assert_eq!(query_mock("/", "cgroup2 cgroup2 rw", &[("user/memory.max", "max\n")]), None);
    }

    #[test]
    fn a_container_has_its_version_1_cgroup_at_the_mount_point() {
        let files = [
            ("memory.limit_in_bytes", "1000\n"),
            ("memory.usage_in_bytes", "900\n"),
            ("memory.stat", "inactive_file 5\ntotal_shmem 600\ntotal_inactive_file 200\n"),
        ];
        assert_eq!(query_mock("/user/job", "cgroup cgroup rw,memory", &files), Some(300));
    }
}
