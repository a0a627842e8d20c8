//! The heaps whose splits are always marked.
//!
//! The witnesses are the smallest heaps, the rare heaps, and parts that searches have found.

use fearless_simd::prelude::*;

use crate::heap::marks::{BLOCK_LENGTH, BlockMarks, MARKED};

/// The cost of starting and ending a search, in vectors.
const SEARCH_OVERHEAD: usize = 32;
/// A witness is added when searches have cost this many vectors beyond their allowance.
const MAX_EXCESS_COST: usize = 4096;

pub(super) struct Witnesses {
    /// The witnesses from `BLOCK_LENGTH` on with their values, in ascending order.
    heaps: Vec<(u32, u16)>,
    /// The number of heaps with each value. The length is a power of two, so it covers every split.
    frequencies: Vec<usize>,
    block: BlockMarks,
    excess_cost: usize,
}

impl Witnesses {
    pub(super) fn new() -> Self {
        let block = BlockMarks::new();
        Self { heaps: Vec::new(), frequencies: vec![0; 64], block, excess_cost: 0 }
    }

    pub(super) fn count_witnesses(&self) -> usize {
        BLOCK_LENGTH + self.heaps.len()
    }

    /// Records the `value` of the next `heap`.
    #[inline(always)]
    pub(super) fn record_heap(&mut self, heap: usize, value: u16, is_rare: bool) {
        if usize::from(value) >= self.frequencies.len() {
            self.frequencies.resize((usize::from(value) + 1).next_power_of_two(), 0);
        }
        self.frequencies[usize::from(value)] += 1;
        if is_rare && heap >= BLOCK_LENGTH {
            self.heaps.push((heap as u32, value));
        }
        // The allowance for each heap is one vector of searching for every 8 witnesses.
        self.excess_cost = self.excess_cost.saturating_sub(self.count_witnesses() / 8);
    }

    /// Records a search that found the split `parts` after `vector_count` vectors.
    #[inline(always)]
    pub(super) fn record_search(&mut self, parts: [usize; 2], values: &[u16], vector_count: usize) {
        self.excess_cost += SEARCH_OVERHEAD + vector_count;
        if self.excess_cost > MAX_EXCESS_COST {
            self.excess_cost = 0;
            // A part with an infrequent value gives splits with infrequent values.
            let get_frequency = |&part: &usize| self.frequencies[usize::from(values[part])];
            let part = std::cmp::min_by_key(parts[0], parts[1], get_frequency);
            let witness = (part as u32, values[part]);
            if let (BLOCK_LENGTH.., Err(index)) = (part, self.heaps.binary_search(&witness)) {
                self.heaps.insert(index, witness);
            }
        }
    }

    /// Writes the bit set of the values of the splits of the remainder `values.len()` that have a
    /// witness as a part. Remainders must be consecutive, from a multiple of `BLOCK_LENGTH`.
    #[inline(always)]
    pub(super) fn mark_splits<S: Simd>(&mut self, simd: S, values: &[u16], bits: &mut Vec<u64>) {
        let remainder = values.len();
        if remainder.is_multiple_of(BLOCK_LENGTH) {
            self.block.mark_block(&self.heaps, values);
        }
        let marks = self.block.get_marks(remainder);
        // The other part of a small witness may be within the block.
        for part in 1..BLOCK_LENGTH.min(remainder) {
            marks[usize::from(values[part] ^ values[remainder - part])] = MARKED;
        }
        bits.resize(self.frequencies.len() / 64, 0);
        for (word, marks) in bits.iter_mut().zip(marks.as_chunks_mut::<64>().0) {
            *word = 0;
            for (index, lanes) in marks.chunks_exact(S::u8s::LEN).enumerate() {
                let is_marked = S::u8s::from_slice(simd, lanes).simd_eq(MARKED);
                *word |= is_marked.to_bitmask() << (index * S::u8s::LEN);
            }
            *marks = [0; 64];
        }
    }
}
