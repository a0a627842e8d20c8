//! The limits of one call from Python: its timeout, its signals, and the growth of the process.

use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread::{self, ThreadId},
    time::{Duration, Instant},
};

use minimax_core::{Budget, Bytes, Error};
use pyo3::{exceptions::PyRuntimeError, prelude::*};
use rayon::{ThreadPool, ThreadPoolBuilder};
use stones::embed::{ProgressDisplay, measure_resident_memory};

use crate::errors::{catch_exception, convert_error};

/// How often the resident memory is read, and how often Python's signal handlers get the GIL.
const MEMORY_PERIOD: Duration = Duration::from_millis(2);
const SIGNAL_PERIOD: Duration = Duration::from_millis(50);

pub struct Limits {
    timeout: Option<Duration>,
    pub max_memory: u64,
    /// Whether states are Python's objects, whose memory no engine counts.
    pub has_objects: AtomicBool,
    call: Mutex<Call>,
}

#[derive(Default)]
struct Call {
    /// The calling thread, and when it began.
    start: Option<(ThreadId, Instant)>,
    next_memory_time: Duration,
    next_signal_time: Duration,
    /// The resident memory at this call's last sample.
    resident_bytes: Option<u64>,
    /// By how much the process has grown during all calls.
    growth: u64,
    exception: Option<PyErr>,
}

impl Limits {
    pub fn new(timeout: Option<Duration>, max_memory: u64) -> Self {
        Self { timeout, max_memory, has_objects: false.into(), call: Mutex::default() }
    }

    fn lock_call(&self) -> MutexGuard<'_, Call> {
        self.call.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the current call must end. Any thread may ask, and so may native code within a state.
    pub fn should_stop(&self) -> bool {
        let mut call = self.lock_call();
        let Some((caller, start_time)) = call.start else { return false };
        let elapsed = start_time.elapsed();
        let mut error = self.timeout.filter(|&timeout| elapsed >= timeout).map(Error::Time);
        if elapsed >= call.next_memory_time && self.has_objects.load(Relaxed) {
            call.next_memory_time = elapsed + MEMORY_PERIOD;
            let resident_bytes = measure_resident_memory();
            if let Some((old, new)) =
                std::mem::replace(&mut call.resident_bytes, resident_bytes).zip(resident_bytes)
            {
                call.growth = (call.growth + new).saturating_sub(old);
            }
            // A hash table that doubles needs as much again as it has, between two samples.
            let needed = Bytes(call.growth + call.growth / 2);
            error = error.or((needed.0 > self.max_memory)
                .then_some(Error::Memory { needed, limit: Bytes(self.max_memory) }));
        }
        let mut exception = error.map(convert_error);
        if elapsed >= call.next_signal_time && caller == thread::current().id() {
            call.next_signal_time = elapsed + SIGNAL_PERIOD;
            // A thread that has the GIL may be waiting for this lock.
            drop(call);
            exception = Python::attach(|py| py.check_signals()).err().or(exception);
            call = self.lock_call();
        }
        call.exception = call.exception.take().or(exception);
        call.exception.is_some()
    }

    /// Why [`should_stop`](Self::should_stop) has held.
    pub fn take_exception(&self) -> Option<PyErr> {
        self.lock_call().exception.take()
    }

    pub fn create_budget(self: &Arc<Self>) -> Budget {
        let limits = self.clone();
        Budget::default().memory(self.max_memory).cancel_when(move || limits.should_stop())
    }

    /// Runs `task` as one call. Only compiled rules release the GIL, as the others need it for each move.
    pub fn run_call<T: Send>(
        &self,
        py: Python<'_>,
        is_compiled: bool,
        progress: &ProgressDisplay,
        task: impl FnOnce() -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let growth = self.lock_call().growth;
        *self.lock_call() = Call {
            start: Some((thread::current().id(), Instant::now())),
            next_memory_time: MEMORY_PERIOD / 8,
            next_signal_time: SIGNAL_PERIOD,
            growth,
            ..Call::default()
        };
        progress.restart_delay();
        let result =
            if is_compiled { py.detach(|| catch_exception(task)) } else { catch_exception(task) };
        progress.clear_bar();
        self.lock_call().start = None;
        match (result?, self.take_exception()) {
            (_, Some(exception)) => Err(exception),
            (result, None) => result.map_err(convert_error),
        }
    }
}

/// A pool of `thread_count` threads, or of one for each core. The GIL protects the cache from a fork.
pub fn get_thread_pool(_: Python<'_>, thread_count: Option<usize>) -> PyResult<Arc<ThreadPool>> {
    /// The last pool, with the process that owns its threads and the count that was asked for.
    type Entry = ((u32, Option<usize>), Arc<ThreadPool>);
    static CACHE: Mutex<Option<Entry>> = Mutex::new(None);
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (std::process::id(), thread_count);
    // After a fork the threads are gone, and dropping their pool could wait for their locks.
    std::mem::forget(cache.take_if(|((process_id, _), _)| *process_id != key.0));
    if let Some((_, pool)) = cache.as_ref().filter(|(known_key, _)| *known_key == key) {
        return Ok(pool.clone());
    }
    let pool = ThreadPoolBuilder::new().num_threads(thread_count.unwrap_or(0)).build();
    let pool = pool.map_err(|error| {
        PyRuntimeError::new_err(format!(
            "cannot start the threads: {error}; pass fewer in `threads`"
        ))
    })?;
    Ok(cache.insert((key, Arc::new(pool))).1.clone())
}
