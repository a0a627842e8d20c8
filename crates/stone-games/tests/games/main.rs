//! The games and their engines, through the public API.

mod heaps;
mod rows;
mod setup;
mod vectors;

use proptest::test_runner::{Config, RngSeed};

/// Seeded, so that a failure repeats. `PROPTEST_CASES` makes a run longer.
fn make_config() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
