//! The handle through which an engine reports its work.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::{Budget, Bytes, Progress, Stats};
use crate::Error;

const POLL_PERIOD: Duration = Duration::from_millis(1);
const MAX_POLL_INTERVAL: u64 = 1 << 16;

/// The memory that one solve and its queries hold.
#[derive(Debug, Default)]
pub(super) struct Account {
    pub(super) used: AtomicU64,
    peak: AtomicU64,
}

/// Holds an engine to its [`Budget`]. Only authors of a [`Solver`](crate::Solver) need it.
#[derive(Debug, Default)]
pub struct Meter {
    /// A change may not lower the memory limit.
    pub(crate) budget: Budget,
    pub(super) account: Arc<Account>,
    /// As last declared by `set_table_bytes`.
    table_bytes: Bytes,
    /// How often a parallel fill has had to start again on one thread.
    pub(crate) stall_count: u32,
    /// When the call began and when it last polled, or `None` if the budget has nothing to poll.
    instants: Option<(Instant, Instant)>,
    /// States and moves between two polls. It adapts, as a move may take nanoseconds or seconds.
    poll_interval: u64,
    pub(crate) stats: Stats,
    /// The completed and the total steps, as last reported.
    steps: Option<(u64, u64)>,
    /// States and moves until the next poll of the limits.
    work_until_poll: u64,
}

impl Meter {
    /// Starts the timeout of `budget`. It fails if the budget is already cancelled.
    pub fn start(budget: &Budget) -> Result<Self, Error> {
        let mut meter = Self { budget: budget.clone(), ..Self::default() };
        meter.restart().map(|()| meter)
    }

    /// Starts a new call, with a new timeout.
    #[inline]
    pub(crate) fn restart(&mut self) -> Result<(), Error> {
        let Budget { time, cancelled, progress, start, .. } = &self.budget;
        let is_polled = time.is_some() || cancelled.is_some() || progress.is_some();
        self.instants = is_polled.then(Instant::now).map(|now| (start.unwrap_or(now), now));
        self.poll_interval = if is_polled { 1 } else { MAX_POLL_INTERVAL };
        self.steps = None;
        self.schedule_poll();
        self.check_limits()
    }

    /// The budget being spent.
    pub fn get_budget(&self) -> &Budget {
        &self.budget
    }

    /// The work so far.
    pub fn get_stats(&self) -> Stats {
        Stats { bytes: Bytes(self.account.peak.load(Relaxed)), ..self.stats }
    }

    pub(crate) fn progress(&self) -> Progress {
        let fraction = self.steps.map(|(done, total)| done as f64 / total.max(1) as f64);
        Progress { stats: self.get_stats(), fraction }
    }

    /// Adds `states` solved and `moves` examined, and polls the limits about once a millisecond.
    /// It fails with [`Error::Time`] or [`Error::Cancelled`].
    #[inline]
    pub fn record_work(&mut self, states: u64, moves: u64) -> Result<(), Error> {
        self.stats.states += states;
        self.stats.moves += moves;
        self.record_overhead(states + moves)
    }

    /// Counts `steps` towards the next poll without adding them to the statistics.
    #[inline]
    pub(crate) fn record_overhead(&mut self, steps: u64) -> Result<(), Error> {
        if steps >= self.work_until_poll {
            return self.poll_limits();
        }
        self.work_until_poll -= steps;
        Ok(())
    }

    pub(crate) fn record_depth(&mut self, depth: usize) {
        self.stats.depth = self.stats.depth.max(depth as u64);
    }

    /// The states and moves recorded since `earlier`.
    pub(crate) fn count_work_since(&self, earlier: Stats) -> (u64, u64) {
        (self.stats.states - earlier.states, self.stats.moves - earlier.moves)
    }

    /// A meter for a worker thread, with the same deadline. Only the first reports progress.
    pub(crate) fn fork_meter(&self, worker_index: usize) -> Self {
        let progress = self.budget.progress.clone().filter(|_| worker_index == 0);
        let budget = Budget { progress, ..self.budget.clone() };
        Self { budget, account: self.account.clone(), table_bytes: Bytes(0), ..*self }
    }

    /// Reports to the progress hook that `completed` of `total` steps are done.
    pub fn report_progress(&mut self, completed: u64, total: u64) {
        self.steps = Some((completed, total));
    }

    /// Checks the timeout and the cancellation test. Any thread may call it.
    /// It fails with [`Error::Time`] or [`Error::Cancelled`].
    #[inline]
    pub fn check_limits(&self) -> Result<(), Error> {
        match (self.budget.time, self.instants) {
            (Some(limit), Some((start, _))) if start.elapsed() >= limit => Err(Error::Time(limit)),
            _ if self.budget.cancelled.as_ref().is_some_and(|test| test()) => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }

    /// The interval adapts to the clock, but the move limit must be noticed at the same move each time.
    #[inline]
    fn schedule_poll(&mut self) {
        let remaining_moves = self.budget.max_move_count.saturating_sub(self.stats.moves);
        self.work_until_poll = self.poll_interval.min(remaining_moves.saturating_add(1));
    }

    #[cold]
    fn poll_limits(&mut self) -> Result<(), Error> {
        if self.stats.moves > self.budget.max_move_count {
            return Err(Error::Cancelled);
        }
        if let Some((_, last_poll)) = &mut self.instants {
            let is_early = std::mem::replace(last_poll, Instant::now()).elapsed() < POLL_PERIOD;
            let interval = if is_early { self.poll_interval * 2 } else { self.poll_interval / 2 };
            self.poll_interval = interval.clamp(1, MAX_POLL_INTERVAL);
        }
        self.schedule_poll();
        if let Some(hook) = &self.budget.progress {
            hook(self.progress());
        }
        self.check_limits()
    }

    /// Declares the total size of the solver's tables, before they are allocated. It fails with
    /// [`Error::Memory`] if `bytes` exceeds [`get_available_bytes`](Self::get_available_bytes).
    pub fn set_table_bytes(&mut self, bytes: Bytes) -> Result<(), Error> {
        self.resize_share(self.table_bytes, bytes).map(|()| self.table_bytes = bytes)
    }

    /// The most that [`set_table_bytes`](Self::set_table_bytes) accepts now.
    pub fn get_available_bytes(&self) -> Bytes {
        self.free_bytes() + self.table_bytes
    }

    /// Allocates `length` copies of `value`, whose memory is already declared. It fails if the system
    /// refuses them, or the timeout or a cancellation interrupts it.
    pub fn allocate_table<T: Clone>(&self, length: usize, value: T) -> Result<Vec<T>, Error> {
        let chunk_length = (4 << 20) / size_of::<T>().max(1) + 1;
        let mut table = Vec::new();
        let make_error = |_| self.make_allocation_error(Bytes::of::<T>(length));
        table.try_reserve_exact(length).map_err(make_error)?;
        while length - table.len() > chunk_length {
            table.resize(table.len() + chunk_length, value.clone());
            self.check_limits()?;
        }
        table.resize(length, value);
        Ok(table)
    }

    /// Changes a share of the memory from `old` to `new` bytes, if that fits.
    pub(super) fn resize_share(&self, old: Bytes, new: Bytes) -> Result<(), Error> {
        if new > old {
            self.check_memory(Bytes(new.0 - old.0))?;
        }
        let change = new.0.wrapping_sub(old.0);
        let used = self.account.used.fetch_add(change, Relaxed).wrapping_add(change);
        self.account.peak.fetch_max(used, Relaxed);
        Ok(())
    }

    /// The part of the budget that no share holds.
    #[inline]
    pub(crate) fn free_bytes(&self) -> Bytes {
        Bytes(self.budget.memory.0.saturating_sub(self.account.used.load(Relaxed)))
    }

    /// Checks that `bytes` more would fit, without reserving them.
    pub(crate) fn check_memory(&self, bytes: Bytes) -> Result<(), Error> {
        let (needed, limit) = (Bytes(self.account.used.load(Relaxed)) + bytes, self.budget.memory);
        if needed > limit { Err(Error::Memory { needed, limit }) } else { Ok(()) }
    }

    /// The error for an allocation of `bytes` that the budget allows but the system refuses.
    pub(crate) fn make_allocation_error(&self, bytes: Bytes) -> Error {
        let limit = Bytes(self.account.used.load(Relaxed));
        Error::Memory { needed: limit + bytes, limit }
    }
}

/// Work that a tight loop keeps in registers until the meter is due to poll.
#[derive(Clone, Copy)]
pub(crate) struct PendingWork {
    states: u64,
    /// The solved states and their moves.
    work: u64,
    /// What is left until the poll, which work on unsolved cells lowers too.
    limit: u64,
}

impl PendingWork {
    pub(crate) fn new(meter: &Meter) -> Self {
        Self { states: 0, work: 0, limit: meter.work_until_poll }
    }

    /// Adds a cell, and returns whether the work must be flushed. Only a solved one counts in the
    /// statistics, so that they do not depend on how often a thread had to wait.
    #[inline(always)]
    pub(crate) fn add_state(&mut self, is_solved: bool, move_count: u64) -> bool {
        if is_solved {
            (self.states, self.work) = (self.states + 1, self.work + move_count + 1);
        } else {
            self.limit = self.limit.saturating_sub(move_count + 1);
        }
        self.work >= self.limit
    }

    #[inline(always)]
    pub(crate) fn flush_work(&mut self, meter: &mut Meter) -> Result<(), Error> {
        meter.work_until_poll = meter.work_until_poll.min(self.limit);
        let result = meter.record_work(self.states, self.work - self.states);
        *self = Self::new(meter);
        result
    }
}
