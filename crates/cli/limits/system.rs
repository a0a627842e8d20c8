//! What the operating system reports about memory. Only Linux is queried.

use minimax_core::Budget;

/// A measure of the memory of this process.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Metric {
    Resident,
    AddressSpace,
    Data,
}

/// The system's bounds on memory, in bytes. Each is `None` if it is unlimited or unknown.
#[derive(Default)]
pub struct SystemLimits {
    /// The memory that the machine has available.
    pub machine: Option<u64>,
    /// The memory that the process's cgroup and its ancestors leave.
    pub cgroup: Option<u64>,
    /// The soft limit of `ulimit -v`.
    pub address_space: Option<u64>,
    /// The soft limit of `ulimit -d`.
    pub data: Option<u64>,
}

/// 80% of the bytes that the machine, the cgroups and the ulimits leave to this process now, or the
/// default of a [`Budget`] if they are unknown.
pub fn query_default_memory_limit() -> u64 {
    let limits = query_limits();
    let [_, address_space, data] = measure_usage();
    let remainders = [
        limits.machine,
        limits.cgroup,
        limits.address_space.map(|limit| limit.saturating_sub(address_space)),
        limits.data.map(|limit| limit.saturating_sub(data)),
    ];
    let remainder = remainders.into_iter().flatten().min();
    remainder.map_or(Budget::default().memory_limit().0, |bytes| bytes / 5 * 4)
}

/// The resident memory of this process now, in bytes, if the system reports it.
pub fn measure_resident_memory() -> Option<u64> {
    Some(measure_usage()[Metric::Resident as usize]).filter(|&bytes| bytes > 0)
}

/// The current usage, in bytes, by each [`Metric`]. It is 0 if unknown.
#[cfg(target_os = "linux")]
pub fn measure_usage() -> [u64; 3] {
    use procfs::{FromRead, process::StatM};
    // `status` and `stat` hold the program's name, and fail to parse if that is not UTF-8.
    let Ok(pages) = StatM::from_file("/proc/self/statm") else { return [0; 3] };
    [pages.resident, pages.size, pages.data].map(|count| count * procfs::page_size())
}

#[cfg(target_os = "linux")]
pub fn query_limits() -> SystemLimits {
    use procfs::{
        Current, FromRead, Meminfo,
        process::{Limit, LimitValue, Limits},
    };
    let ulimits = Limits::from_file("/proc/self/limits").ok();
    let get_soft_limit = |limit: Limit| match limit.soft_limit {
        LimitValue::Value(bytes) => Some(bytes),
        LimitValue::Unlimited => None,
    };
    SystemLimits {
        machine: Meminfo::current().ok().and_then(|memory| memory.mem_available),
        cgroup: super::cgroup::query_remaining_memory("/proc/self".as_ref()),
        address_space: ulimits.as_ref().and_then(|limits| get_soft_limit(limits.max_address_space)),
        data: ulimits.as_ref().and_then(|limits| get_soft_limit(limits.max_data_size)),
    }
}

#[cfg(not(target_os = "linux"))]
pub fn measure_usage() -> [u64; 3] {
    [0; 3]
}

#[cfg(not(target_os = "linux"))]
pub fn query_limits() -> SystemLimits {
    SystemLimits::default()
}

#[cfg(target_os = "linux")]
#[test]
fn the_resident_memory_includes_a_buffer_and_the_default_limit_fits_the_machine() {
    use procfs::Current;
    let total_bytes = procfs::Meminfo::current().unwrap().mem_total;
    let buffer = std::hint::black_box(vec![1_u8; 64 << 20]);
    assert!((buffer.len() as u64..total_bytes).contains(&measure_resident_memory().unwrap()));
    assert!((1..=total_bytes / 5 * 4).contains(&query_default_memory_limit()));
}
