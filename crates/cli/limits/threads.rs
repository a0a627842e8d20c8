//! The thread pool.

use std::{num::NonZero, sync::mpsc, thread};

use rayon::{ThreadBuilder, ThreadPoolBuilder};

/// `--threads`, or else rayon's environment variable, or else one thread a core.
pub fn get_requested_count(flag: Option<u16>) -> usize {
    let read_variable = || std::env::var("RAYON_NUM_THREADS").ok()?.parse::<NonZero<usize>>().ok();
    let get_default = || read_variable().or_else(|| thread::available_parallelism().ok());
    flag.map_or_else(|| get_default().map_or(1, usize::from), usize::from)
}

/// Starts the global pool with the current thread and as many others as the system allows, up to
/// `thread_count` in all.
pub fn start_pool(thread_count: usize) {
    // The global pool cannot be built again after a failure, so its threads are spawned first.
    let spawn_worker = |_| {
        let (sender, receiver) = mpsc::channel::<ThreadBuilder>();
        thread::Builder::new().spawn(move || receiver.recv().map(ThreadBuilder::run)).ok()?;
        Some(sender)
    };
    let workers: Vec<_> =
        (1..thread_count.min(rayon::max_num_threads())).map_while(spawn_worker).collect();
    let builder = ThreadPoolBuilder::new().num_threads(workers.len() + 1).use_current_thread();
    // This fails only if the caller of `run_cli` has built a pool, which then serves instead.
    _ = builder
        .spawn_handler(|thread| {
            workers[thread.index() - 1].send(thread).map_err(|_| std::io::ErrorKind::Other.into())
        })
        .build_global();
}
