//! Running blocks of cells on several threads.
//!
//! The calling thread and some jobs on rayon's pool claim blocks in order from a counter. A worker
//! that needs an earlier cell waits until the block that has it gets that far. The earliest block
//! never waits, and a busy pool only leaves more blocks to the caller.
//!
//! Rules that use rayon can still suspend a block beneath a worker that waits for it, on one stack. So a
//! wait is aborted when no other worker advances, and the caller then runs the batch alone.

use std::{
    ops::Range,
    sync::{
        Mutex, PoisonError,
        atomic::{
            AtomicBool, AtomicUsize,
            Ordering::{Acquire, Relaxed, Release, SeqCst},
        },
    },
    thread,
    time::Duration,
};

use crate::{Error, Meter, Score, error::name_cell_in_panic};

/// The progress of a worker without a block, and of one whose block is not yet published.
const IDLE: usize = usize::MAX;
const CLAIMING: usize = usize::MAX - 1;
/// How many cells a worker fills before it publishes its progress: on one thread, and on several.
const CHUNK_LENGTHS: [usize; 2] = [4096, 256];
/// After so many attempts during which no other worker starts a cell, a wait has stalled.
const MAX_ATTEMPT_COUNT: u32 = 1 << 11;
/// After so many stalls, a solve stays on one thread.
const MAX_STALL_COUNT: u32 = 3;

/// Why a batch of cells was not filled.
pub(crate) enum Interruption {
    /// The box keeps the results of the move loops in registers.
    Failed(Box<Error>),
    /// This value does not fit a cell.
    CellOverflow(Score),
    /// The batch must be repeated, after the filler has changed its tables.
    Retry,
}

impl From<Error> for Interruption {
    #[cold]
    fn from(error: Error) -> Self {
        Self::Failed(Box::new(error))
    }
}

/// Consecutive cells, and how threads share them.
pub(crate) struct Batch<'a> {
    pub(crate) positions: Range<usize>,
    /// Blocks start at the multiples of this.
    pub(crate) block_length: usize,
    /// Whether a block is a whole row or plane of a grid.
    pub(crate) has_aligned_blocks: bool,
    pub(crate) is_parallel: bool,
    /// The text of the cell at a position, for a panic.
    pub(crate) describe_cell: &'a (dyn Fn(usize) -> String + Sync),
}

/// A value on cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
struct Padded<T>(T);

struct Slot {
    /// The first cell of the worker's block that may be unfinished.
    progress: Padded<AtomicUsize>,
    /// The cell that the worker has last started.
    current: Padded<AtomicUsize>,
}

struct Schedule<'a> {
    batch: &'a Batch<'a>,
    next_block: Padded<AtomicUsize>,
    is_stopped: AtomicBool,
    slots: Vec<Slot>,
}

pub(crate) struct Worker<'a> {
    pub(crate) meter: Meter,
    slot: &'a Slot,
    schedule: &'a Schedule<'a>,
}

type FillChunk<'a> = &'a (dyn Fn(Range<usize>, &mut Worker) -> Result<(), Interruption> + Sync);

impl Batch<'_> {
    /// Calls `fill_chunk` on consecutive parts of each block. Returns the states and moves that it has
    /// recorded in `meter`, which is none of them if the batch is to be repeated.
    pub(crate) fn run_blocks(
        &self,
        meter: &mut Meter,
        fill_chunk: FillChunk,
    ) -> Result<u64, Interruption> {
        let pool = meter.get_budget().thread_pool.clone();
        let thread_count = match &pool {
            _ if !self.is_parallel || meter.stall_count >= MAX_STALL_COUNT => 1,
            Some(pool) => pool.current_num_threads(),
            None => rayon::current_num_threads(),
        };
        let make_slot = |_| Slot { progress: Padded(IDLE.into()), current: Padded::default() };
        let worker_count =
            thread_count.min(self.positions.len().div_ceil(self.block_length)).max(1);
        let next_block = Padded((self.positions.start / self.block_length).into());
        let slots = (0..worker_count).map(make_slot).collect();
        let schedule = &Schedule { batch: self, next_block, is_stopped: false.into(), slots };
        let totals = Mutex::new((0, 0, None));
        let run_worker = &|index: usize| {
            let slot = &schedule.slots[index];
            let mut worker = Worker { meter: meter.fork_meter(index), slot, schedule };
            let describe_cell = || (self.describe_cell)(slot.current.0.load(Relaxed));
            let result = name_cell_in_panic(describe_cell, || worker.run_blocks(fill_chunk));
            let (states, moves) = worker.meter.count_work_since(meter.get_stats());
            let mut totals = totals.lock().unwrap_or_else(PoisonError::into_inner);
            // An error takes precedence over a retry, which might hide it.
            let cause = match (totals.2.take(), result.err()) {
                (_, cause @ Some(Interruption::Failed(_))) | (None, cause) | (cause, _) => cause,
            };
            *totals = (totals.0 + states, totals.1 + moves, cause);
        };
        fn share_work<'s>(
            scope: &rayon::Scope<'s>,
            count: usize,
            run_worker: &'s (dyn Fn(usize) + Sync),
        ) {
            (1..count).for_each(|index| scope.spawn(move |_| run_worker(index)));
            run_worker(0);
        }
        match (schedule.slots.len(), &pool) {
            (1, _) => run_worker(0),
            (count, Some(pool)) => {
                pool.in_place_scope(|scope| share_work(scope, count, run_worker))
            }
            (count, None) => rayon::in_place_scope(|scope| share_work(scope, count, run_worker)),
        }
        match totals.into_inner().unwrap_or_else(PoisonError::into_inner) {
            (_, _, None) if schedule.is_stopped.load(Relaxed) => {
                meter.stall_count += 1;
                Batch { positions: self.positions.clone(), is_parallel: false, ..*self }
                    .run_blocks(meter, fill_chunk)
            }
            (states, moves, None) => {
                Ok(meter.record_work(states, moves).map(|()| states + moves)?)
            }
            (states, moves, Some(cause @ Interruption::Failed(_))) => {
                // The statistics show how far a stopped engine got. The original error is returned.
                _ = meter.record_work(states, moves);
                Err(cause)
            }
            (_, _, Some(cause)) => Err(cause),
        }
    }
}

impl<'a> Worker<'a> {
    fn run_blocks(&mut self, fill_chunk: FillChunk) -> Result<(), Interruption> {
        /// Releases the waiting workers if this one returns early or panics.
        struct StopGuard<'a>(&'a AtomicBool);
        impl Drop for StopGuard<'_> {
            fn drop(&mut self) {
                self.0.store(true, Relaxed);
            }
        }
        let Schedule { batch, next_block, is_stopped, slots } = self.schedule;
        let guard = StopGuard(is_stopped);
        let progress = &self.slot.progress.0;
        let chunk_length = CHUNK_LENGTHS[usize::from(slots.len() > 1)];
        loop {
            progress.store(CLAIMING, SeqCst);
            let first = next_block.0.fetch_add(1, SeqCst).saturating_mul(batch.block_length);
            let end = first.saturating_add(batch.block_length).min(batch.positions.end);
            if first >= end {
                progress.store(IDLE, Release);
                std::mem::forget(guard);
                return Ok(());
            }
            for start in (first.max(batch.positions.start)..end).step_by(chunk_length) {
                if is_stopped.load(Relaxed) {
                    return Ok(());
                }
                progress.store(start, Release);
                // Cells may be empty, or slow without many moves, so their work is no measure of time.
                self.meter.check_limits()?;
                fill_chunk(start..end.min(start + chunk_length), self)?;
            }
        }
    }

    /// Where the worker announces each cell before it runs the rules there.
    #[inline(always)]
    pub(crate) fn current_cell(&self) -> &'a AtomicUsize {
        &self.slot.current.0
    }

    /// Waits until `is_ready` holds, or no other worker has any of `positions` still to finish. They
    /// must precede this worker's cell. It also returns if the batch is to be repeated.
    #[cold]
    #[inline(never)]
    pub(crate) fn wait_for_cells(&self, positions: Range<usize>, is_ready: &dyn Fn() -> bool) {
        let Schedule { batch, is_stopped, slots, .. } = self.schedule;
        let iter_others = || slots.iter().filter(|slot| !std::ptr::eq(*slot, self.slot));
        let is_pending = |slot: &Slot| match slot.progress.0.load(Acquire) {
            CLAIMING => true,
            progress => {
                progress < positions.end
                    && (progress / batch.block_length + 1) * batch.block_length > positions.start
            }
        };
        let (mut attempt_count, mut last_activity) = (0, 0);
        while iter_others().any(is_pending) && !is_ready() && !is_stopped.load(Relaxed) {
            attempt_count += 1;
            // A long backoff keeps the two workers on different cache lines.
            if attempt_count < 32 {
                (0..32).for_each(|_| std::hint::spin_loop());
                continue;
            }
            // A yield takes milliseconds on a busy core, so only sleeps bound the time to find a stall.
            match attempt_count {
                ..256 => thread::yield_now(),
                _ => thread::sleep(Duration::from_micros(50)),
            }
            let activity =
                iter_others().map(|slot| slot.current.0.load(Relaxed)).fold(0, usize::wrapping_add);
            if std::mem::replace(&mut last_activity, activity) != activity {
                attempt_count = 32;
            } else if attempt_count > MAX_ATTEMPT_COUNT {
                is_stopped.store(true, Relaxed);
            }
        }
    }
}

#[cfg(test)]
mod tests;
