//! The parameters of the sweep that affect only its speed and memory.

use fearless_simd::Level;
use minimax_core::Bytes;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    pub(super) level: Level,
    /// A table up to this size is cheaper to retain than to sweep twice.
    pub(super) small_table_bytes: Bytes,
    /// From this size on, mapping small pages takes about as long as the sweep itself. Below it, the
    /// allocator can often reuse memory.
    pub(super) min_huge_page_bytes: Bytes,
    /// A power of two: the number of rows that amortises the cache misses of visiting every ring.
    pub(super) max_block_height: usize,
    /// The minimum number of rows between two checkpoints.
    pub(super) min_checkpoint_interval: usize,
    /// The number of columns that the two-sided kernel sweeps in parallel, from the number of piles.
    pub(super) count_workers: fn(usize) -> usize,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            level: Level::new(),
            small_table_bytes: Bytes(64 << 20),
            min_huge_page_bytes: Bytes(256 << 20),
            max_block_height: 1024,
            min_checkpoint_interval: 64,
            // Each worker reads the columns of all the others, so more than 4 gain nothing.
            count_workers: |pile_count| match pile_count {
                ..400 => 1,
                _ => rayon::current_num_threads().min(4),
            },
        }
    }
}
