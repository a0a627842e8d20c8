//! The memory limits of the process, and a monitor of its usage.
//!
//! Engines count their own memory, which refuses a large table before it is allocated. They cannot
//! see the allocator's overhead or other threads, so the monitor also samples the whole process.

use std::{
    sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use minimax_core::Budget;

use super::system::{self, Metric};

const MIB: u64 = 1 << 20;
/// The address space that glibc reserves at a time for the allocations of a thread.
const ARENA_BYTES: u64 = 64 * MIB;
const STACK_BYTES: u64 = 2 * MIB;
/// An upper bound on how fast memory is filled, which determines when the next sample is due.
const MAX_BYTES_PER_NANOSECOND: u64 = 16;

pub struct MemoryLimit {
    pub bytes: u64,
    /// What sets the limit, for messages.
    pub origin: &'static str,
    metric: Metric,
    /// The part that engines and the input may use.
    pub usable_bytes: u64,
    /// The usage at which the monitor stops the work.
    threshold: AtomicU64,
}

pub struct MemoryMonitor {
    /// In ascending order of `usable_bytes`.
    limits: Vec<MemoryLimit>,
    /// The most threads for which the limits leave enough memory.
    pub thread_count: usize,
    next_sample_nanoseconds: AtomicU64,
    exceeded_index: AtomicUsize,
}

fn list_limits(max_memory: Option<u64>) -> Vec<(u64, &'static str, Metric)> {
    let system_limits = system::query_limits();
    let (bytes, origin) = match (max_memory, system_limits.machine) {
        (Some(bytes), _) => (bytes, "--max-memory"),
        (_, Some(bytes)) => (bytes / 5 * 4, "80% of the available memory; see --max-memory"),
        _ => (Budget::default().memory_limit().0, "the default of --max-memory"),
    };
    let cgroup_bytes = system_limits.cgroup.map(|bytes| bytes / 10 * 9);
    let limits = [
        (Some(bytes), origin, Metric::Resident),
        (cgroup_bytes, "90% of what the cgroup leaves", Metric::Resident),
        (system_limits.address_space, "ulimit -v", Metric::AddressSpace),
        (system_limits.data, "ulimit -d", Metric::Data),
    ];
    limits.iter().filter_map(|&(bytes, origin, metric)| Some((bytes?, origin, metric))).collect()
}

/// The memory that each additional thread takes before it does any work.
fn get_thread_overhead(metric: Metric) -> u64 {
    match metric {
        Metric::Resident => MIB / 4,
        Metric::Data => STACK_BYTES + MIB / 4,
        Metric::AddressSpace => STACK_BYTES + 2 * ARENA_BYTES,
    }
}

impl MemoryMonitor {
    pub fn new(max_memory: Option<u64>, requested_thread_count: usize) -> Self {
        let limits = list_limits(max_memory);
        let usage = system::measure_usage();
        // Additional threads may take a quarter of each limit.
        let counts =
            limits.iter().map(|&(bytes, _, metric)| bytes / 4 / get_thread_overhead(metric));
        let worker_count = counts.fold(requested_thread_count as u64 - 1, u64::min);
        let make_limit = |(bytes, origin, metric): (u64, _, _)| {
            let (margin, initial_usage) = ((bytes / 4).min(48 * MIB), usage[metric as usize]);
            let threshold = bytes - margin / 3;
            let (overhead, threshold) = match metric {
                // A limit below the size of the program itself applies only to the engines.
                Metric::Resident => (0, threshold.max(initial_usage + 12 * MIB)),
                _ => (initial_usage + worker_count * get_thread_overhead(metric), threshold),
            };
            let usable_bytes = (bytes - margin).saturating_sub(overhead);
            MemoryLimit { bytes, origin, metric, usable_bytes, threshold: threshold.into() }
        };
        let mut limits: Vec<_> = limits.into_iter().map(make_limit).collect();
        limits.sort_by_key(|limit| limit.usable_bytes);
        let (next_sample_nanoseconds, exceeded_index) = Default::default();
        let thread_count = worker_count as usize + 1;
        Self { limits, thread_count, next_sample_nanoseconds, exceeded_index }
    }

    /// The limit that leaves the engines least.
    pub fn binding_limit(&self) -> &MemoryLimit {
        &self.limits[0]
    }

    /// The limit for which [`is_exceeded`](Self::is_exceeded) last held.
    pub fn exceeded_limit(&self) -> &MemoryLimit {
        &self.limits[self.exceeded_index.load(Relaxed)]
    }

    /// Raises each threshold just above the current usage, though not to its limit. The allocator may
    /// retain what a stopped engine has freed, and the next engine can reuse that.
    pub fn allow_retained_memory(&self) {
        let usage = system::measure_usage();
        for limit in &self.limits {
            let threshold =
                (usage[limit.metric as usize] + MIB / 2).min(limit.bytes - limit.bytes / 64);
            limit.threshold.fetch_max(threshold, Relaxed);
        }
    }

    /// Whether the process is about to pass a limit, at `elapsed` after its start. Samples are
    /// frequent only near a limit.
    pub fn is_exceeded(&self, elapsed: Duration) -> bool {
        let now = elapsed.as_nanos() as u64;
        if now < self.next_sample_nanoseconds.load(Relaxed) {
            return false;
        }
        let usage = system::measure_usage();
        let mut min_headroom = u64::MAX;
        for (index, limit) in self.limits.iter().enumerate() {
            let threshold = limit.threshold.load(Relaxed);
            let Some(headroom) = threshold.checked_sub(usage[limit.metric as usize]) else {
                self.exceeded_index.store(index, Relaxed);
                return true;
            };
            min_headroom = min_headroom.min(headroom);
        }
        self.next_sample_nanoseconds.store(now + min_headroom / MAX_BYTES_PER_NANOSECOND, Relaxed);
        false
    }
}
