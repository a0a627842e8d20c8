//! The general engines, through the public API.

mod agreement;
mod checker;
mod closures;
mod components;
mod cycles;
mod games;
mod layouts;
mod limits;
mod queries;
mod ranges;
mod tables;

use proptest::test_runner::{Config, RngSeed};

/// Seeded, so that a failure repeats. `PROPTEST_CASES` makes a run longer.
fn make_config() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn run_on_threads<T: Send>(thread_count: usize, task: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap().install(task)
}
