//! Resource limits, and the accounting that enforces them.

mod bytes;

mod meter;
mod owned;
mod reservation;

use std::time::{Duration, Instant};
use std::{fmt, sync::Arc};

use rayon::ThreadPool;

pub use self::{bytes::Bytes, meter::Meter, reservation::Reservation};
pub(crate) use self::{meter::PendingWork, owned::estimate_owned_bytes};

/// Limits on an engine, and a hook for its progress. The default is 4 GiB and no time limit.
///
/// ```
/// # use minimax_core::Budget;
/// # use std::time::Duration;
/// let budget = Budget::default()
///     .memory(16 << 30)
///     .time(Duration::from_secs(60))
///     .on_progress(|progress| eprintln!("{} states", progress.stats.states));
/// ```
#[derive(Clone)]
pub struct Budget {
    memory: Bytes,
    time: Option<Duration>,
    /// When the timeout began, if several solves share it.
    start: Option<Instant>,
    pub(crate) max_move_count: u64,
    cancelled: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
    progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    keep_table: bool,
    pub(crate) thread_pool: Option<Arc<ThreadPool>>,
}

impl Default for Budget {
    fn default() -> Self {
        let (time, start, cancelled, progress, keep_table, thread_pool) = Default::default();
        let (memory, max_move_count) = (Bytes(4 << 30), u64::MAX);
        Self { memory, time, start, max_move_count, cancelled, progress, keep_table, thread_pool }
    }
}

impl Budget {
    /// Limits the bytes in the engine's tables and stack, and in the lists that it returns.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Bytes(bytes), ..self }
    }

    /// Limits the time of the solve, and of each later query.
    #[must_use]
    pub fn time(self, limit: Duration) -> Self {
        Self { time: Some(limit), ..self }
    }

    /// Stops the engine once `cancelled` holds. It is polled about once a millisecond.
    #[must_use]
    pub fn cancel_when(self, cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { cancelled: Some(Arc::new(cancelled)), ..self }
    }

    /// Calls `hook` about once a millisecond while the engine works.
    #[must_use]
    pub fn on_progress(self, hook: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(hook)), ..self }
    }

    /// Spends memory on keeping solved layers from the start. Use it when a line will be asked
    /// for: an engine that has dropped them must otherwise solve again.
    #[must_use]
    pub fn keep_table(self) -> Self {
        Self { keep_table: true, ..self }
    }

    /// Runs the general engines on as many threads as `pool` has, instead of rayon's current pool.
    /// The calling thread is one of them.
    #[must_use]
    pub fn thread_pool(self, pool: Arc<ThreadPool>) -> Self {
        Self { thread_pool: Some(pool), ..self }
    }

    /// This budget with a timeout that runs from now, instead of from the start of each solve.
    pub(crate) fn start_deadline(&self) -> Self {
        Self { start: self.time.map(|_| Instant::now()), ..self.clone() }
    }

    /// Stops the engine with [`Error::Cancelled`](crate::Error::Cancelled) once it has examined more
    /// than `max_move_count` moves, queries included. Unlike a timeout, it does not depend on the clock.
    #[must_use]
    pub fn limit_moves(self, max_move_count: u64) -> Self {
        Self { max_move_count, ..self }
    }

    /// The memory limit.
    pub fn memory_limit(&self) -> Bytes {
        self.memory
    }

    /// The time limit, if there is one.
    pub fn time_limit(&self) -> Option<Duration> {
        self.time
    }

    /// Whether [`keep_table`](Self::keep_table) was asked for.
    pub fn keeps_table(&self) -> bool {
        self.keep_table
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Budget {{ memory: {:?}, time: {:?}, .. }}", self.memory, self.time)
    }
}

/// The work behind a solution, queries included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// States solved.
    pub states: u64,
    /// Moves examined.
    pub moves: u64,
    /// The peak memory.
    pub bytes: Bytes,
    /// The greatest depth of the search stack, in states. It is 0 for an engine without a stack.
    pub depth: u64,
    /// How many layers the table held at once, and how many there are, if it dropped some.
    pub retained_layers: Option<(u64, u64)>,
}

/// How far a solve has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    /// The work so far.
    pub stats: Stats,
    /// The completed fraction, from 0 to 1, if the engine knows it.
    pub fraction: Option<f64>,
}
