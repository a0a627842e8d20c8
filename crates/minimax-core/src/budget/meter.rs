//! The handle through which an engine reports its work.

use std::sync::{Arc, atomic::Ordering::Relaxed};

use super::{Budget, Bytes, Progress, Reservation, Stats, limits::Limits, reservation::Account};
use crate::Error;

/// Holds an engine to its [`Budget`]. Only authors of a [`Solver`](crate::Solver) need it.
#[derive(Debug)]
pub struct Meter {
    budget: Budget,
    pub(super) account: Arc<Account>,
    pub(super) tables: Reservation,
    /// How often a parallel fill has had to start again on one thread.
    pub(crate) stall_count: u32,
    limits: Limits,
    stats: Stats,
    /// The completed and the total steps, as last reported.
    steps: Option<(u64, u64)>,
    /// States and moves until the next poll of the limits.
    work_until_poll: u64,
}

impl Meter {
    /// Starts the timeout of `budget`.
    ///
    /// # Errors
    /// If the budget is already cancelled.
    pub fn start(budget: &Budget) -> Result<Self, Error> {
        let meter = Self {
            budget: budget.clone(),
            account: Arc::new(Account { limit: budget.memory.0.into(), ..Account::default() }),
            tables: Reservation::default(),
            stall_count: 0,
            limits: Limits::start(budget),
            stats: Stats::default(),
            steps: None,
            work_until_poll: 1,
        };
        meter.check_limits().map(|()| meter)
    }

    /// Starts a new call, with a new timeout.
    #[inline]
    pub(crate) fn restart(&mut self) -> Result<(), Error> {
        self.limits = Limits::start(&self.budget);
        self.steps = None;
        self.schedule_poll();
        self.check_limits()
    }

    /// Replaces the budget, which may not lower the memory limit.
    pub(crate) fn set_budget(&mut self, budget: &Budget) {
        self.budget = budget.clone();
        self.account.limit.store(budget.memory.0, Relaxed);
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
    ///
    /// # Errors
    /// [`Error::Time`] or [`Error::Cancelled`].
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

    #[inline(always)]
    pub(crate) fn record_depth(&mut self, depth: usize) {
        self.stats.depth = self.stats.depth.max(depth as u64);
    }

    /// The states and moves recorded since `earlier`.
    pub(crate) fn count_work_since(&self, earlier: Stats) -> (u64, u64) {
        (self.stats.states - earlier.states, self.stats.moves - earlier.moves)
    }

    /// Removes `states` from the statistics, because a second pass will count them.
    pub(crate) fn retract_states(&mut self, states: u64) {
        self.stats.states -= states;
    }

    pub(crate) fn record_retained_layers(&mut self, retained_layers: Option<(u64, u64)>) {
        self.stats.retained_layers = retained_layers;
    }

    /// A meter for a worker thread, with the same deadline. Only the first reports progress.
    pub(crate) fn fork_meter(&self, worker_index: usize) -> Self {
        let progress = self.budget.progress.clone().filter(|_| worker_index == 0);
        Self {
            budget: Budget { progress, ..self.budget.clone() },
            account: self.account.clone(),
            tables: Reservation::default(),
            limits: self.limits.clone(),
            ..*self
        }
    }

    /// Reports to the progress hook that `completed` of `total` steps are done.
    #[inline]
    pub fn report_progress(&mut self, completed: u64, total: u64) {
        self.steps = Some((completed, total));
    }

    /// Checks the timeout and the cancellation test. Any thread may call it.
    ///
    /// # Errors
    /// [`Error::Time`] or [`Error::Cancelled`].
    #[inline]
    pub fn check_limits(&self) -> Result<(), Error> {
        self.limits.check_expiry(&self.budget)
    }

    /// The interval adapts to the clock, but the move limit must be noticed at the same move each time.
    #[inline]
    fn schedule_poll(&mut self) {
        let remaining_moves = self.budget.max_move_count.saturating_sub(self.stats.moves);
        self.work_until_poll = self.limits.poll_interval.min(remaining_moves.saturating_add(1));
    }

    #[cold]
    fn poll_limits(&mut self) -> Result<(), Error> {
        if self.stats.moves > self.budget.max_move_count {
            return Err(Error::Cancelled);
        }
        self.limits.record_poll();
        self.schedule_poll();
        if let Some(hook) = &self.budget.progress {
            hook(self.progress());
        }
        self.check_limits()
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
    #[inline(always)]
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
