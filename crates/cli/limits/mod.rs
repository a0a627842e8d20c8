//! Threads, memory and time: from flags to budgets, and from an exceeded budget to a message.

#[cfg(target_os = "linux")]
mod cgroup;
mod memory;
mod system;
mod threads;
mod timer;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use minimax_core::{Budget, Bytes, Error};

use self::memory::{MemoryLimit, MemoryMonitor};
pub use self::system::{measure_resident_memory, query_default_memory_limit};
use crate::{args::LimitArgs, failure::Failure, output::Output, progress::ProgressDisplay};

/// What the timeout applies to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TimeoutScope {
    Command,
    /// Each solve and each query.
    Call,
}

#[derive(Clone)]
pub struct Limits {
    monitor: Arc<MemoryMonitor>,
    /// The memory that the input takes.
    reserved: Bytes,
    timeout: Option<Duration>,
    /// The time after `start_time` at which the whole command times out.
    deadline: Duration,
    start_time: Instant,
    pub progress: ProgressDisplay,
}

impl Limits {
    /// Runs `job` with the thread pool, the timeout and buffered output. Returns the exit status.
    pub fn run_command(
        args: &LimitArgs,
        scope: TimeoutScope,
        job: &dyn Fn(&Self, &mut Output) -> Result<(), Failure>,
    ) -> u8 {
        let max_memory = args.max_memory.map(|size| size.as_u64());
        let monitor = MemoryMonitor::new(max_memory, threads::get_requested_count(args.threads));
        let deadline = args.timeout.filter(|_| scope == TimeoutScope::Command);
        let limits = Self {
            monitor: Arc::new(monitor),
            reserved: Bytes(0),
            timeout: args.timeout,
            deadline: deadline.unwrap_or(Duration::MAX),
            start_time: Instant::now(),
            progress: ProgressDisplay::from_stderr(),
        };
        // It outlives the error message, as standard error may be blocked.
        let _timer = deadline.map(|timeout| {
            timer::start_timer(timeout, limits.make_failure("the command", Error::Time(timeout)))
        });
        threads::start_pool(limits.monitor.thread_count);
        Output::run_buffered(&limits.progress, |output| job(&limits, output))
            .map_or_else(Failure::report_error, |()| 0)
    }

    /// The limits that remain once `bytes` more are in use.
    pub fn reserve_memory(&self, bytes: Bytes) -> Self {
        Self { reserved: self.reserved + bytes, ..self.clone() }
    }

    /// The memory that remains for the engines.
    pub fn get_available_bytes(&self) -> Bytes {
        Bytes(self.monitor.binding_limit().usable_bytes.saturating_sub(self.reserved.0))
    }

    /// What sets the memory limit, such as `ulimit -v`.
    pub fn memory_origin(&self) -> &'static str {
        self.monitor.binding_limit().origin
    }

    /// A budget without the timeout of each solve, which does not apply to the input.
    pub fn create_input_budget(&self) -> Budget {
        let Self { start_time, deadline, .. } = *self;
        let monitor = self.monitor.clone();
        Budget::default().memory(self.get_available_bytes().0).cancel_when(move || {
            let elapsed = start_time.elapsed();
            elapsed >= deadline || monitor.is_exceeded(elapsed)
        })
    }

    /// A budget that reports no progress.
    pub fn create_quiet_budget(&self) -> Budget {
        self.timeout.into_iter().fold(self.create_input_budget(), Budget::time)
    }

    /// A budget for many small games, of whose time the monitor's clock would take a third. The caller
    /// must leave memory for what the engines do not count.
    pub fn create_unmonitored_budget(&self) -> Budget {
        match self.timeout {
            Some(_) => self.create_quiet_budget(),
            None => Budget::default().memory(self.get_available_bytes().0),
        }
    }

    pub fn create_budget(&self) -> Budget {
        self.progress.attach_to_budget(self.create_quiet_budget())
    }

    /// Lets the next solve reuse the memory that the allocator retains from earlier ones.
    pub fn allow_retained_memory(&self) {
        self.monitor.allow_retained_memory();
    }

    /// Refuses a job that is known to need more than the available memory.
    pub fn check_memory(&self, needed: Bytes) -> Result<(), Error> {
        let limit = self.get_available_bytes();
        if needed > limit { Err(Error::Memory { needed, limit }) } else { Ok(()) }
    }

    /// Restates an engine's `error` for the whole process, with what sets the limit.
    pub fn translate_error(&self, error: Error) -> (Error, &'static str) {
        match error {
            Error::Cancelled if self.start_time.elapsed() >= self.deadline => {
                (Error::Time(self.deadline), "--timeout")
            }
            Error::Cancelled => {
                let MemoryLimit { bytes, origin, .. } = *self.monitor.exceeded_limit();
                (Error::Memory { needed: Bytes(bytes), limit: Bytes(bytes) }, origin)
            }
            Error::Memory { needed, limit } => {
                let binding = self.monitor.binding_limit();
                let available = self.get_available_bytes();
                if needed <= available && binding.origin.contains("--max-memory") {
                    return (Error::Memory { needed, limit }, "the system refused an allocation");
                }
                let needed = needed + Bytes(binding.bytes - available.0);
                let limit = Bytes(binding.bytes);
                (Error::Memory { needed: needed.max(limit), limit }, binding.origin)
            }
            _ => (error, "--timeout"),
        }
    }

    /// The failure for an engine's `error` during `job`.
    pub fn make_failure(&self, job: &str, error: Error) -> Failure {
        match self.translate_error(error) {
            (error @ Error::Memory { .. }, origin) => {
                Failure::Memory(format!("{job} {error} ({origin})"))
            }
            (Error::Time(timeout), origin) => {
                let timeout = humantime::format_duration(timeout);
                Failure::Limit(format!("{job} did not finish in {timeout} ({origin})"))
            }
            (error, _) => Failure::from_usage(error),
        }
    }
}
