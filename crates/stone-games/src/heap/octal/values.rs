//! Grundy values of octal games, without marking every split.
//!
//! A heap of n has about n/2 splits but few distinct option values. So mark only the splits in which
//! one part is a [`Witnesses`] heap. Then, for each unmarked value in ascending order, search all
//! splits with vectors. The first value that no split has is the heap's value.
//!
//! Only that last search fails and takes O(n). Where a [`ParityMask`] applies, every rare heap is a
//! witness, so the splits with common values are all marked and that search is skipped: a heap then
//! takes O(rare heaps) instead of O(n). Other witnesses affect only the speed.

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;
use minimax_core::{Error, Meter};

use super::{Octal, parity_mask::ParityMask, witnesses::Witnesses};
use crate::heap::marks::BLOCK_LENGTH;

/// Computes `values[start..]`, and returns the index of the first value that it has not computed:
/// it stops at a value that does not fit a `u16`.
pub(in crate::heap) fn extend_values(
    code: &Octal,
    values: &mut [u32],
    start: usize,
    meter: &mut Meter,
) -> Result<usize, Error> {
    let split_takes = code.list_takes(2);
    let ring_length = split_takes.last().map_or(1, |take| (take + 1).next_power_of_two());
    let mut solver = OctalSolver {
        mask: ParityMask::choose_mask(&values[..start], split_takes.first().copied().unwrap_or(0)),
        forward: meter.allocate_table(values.len(), 0)?,
        backward: meter.allocate_table(values.len(), 0)?,
        witnesses: Witnesses::new(),
        split_values: vec![Vec::new(); ring_length],
        option_values: Vec::new(),
        whole_takes: code.list_takes(1),
        split_takes,
        code,
    };
    dispatch!(Level::new(), simd => compute_values(simd, &mut solver, values, start, meter))
}

struct OctalSolver<'a> {
    code: &'a Octal,
    /// The takes that may leave one heap, and two heaps, in ascending order.
    whole_takes: Vec<usize>,
    split_takes: Vec<usize>,
    mask: Option<ParityMask>,
    /// The values by heap, and the same reversed.
    forward: Vec<u16>,
    backward: Vec<u16>,
    witnesses: Witnesses,
    /// A ring buffer by remainder. Each entry is a bit set of values that its splits are known to have.
    split_values: Vec<Vec<u64>>,
    /// The same for the options of the current heap.
    option_values: Vec<u64>,
}

#[simd]
fn compute_values<S: Simd>(
    simd: S,
    solver: &mut OctalSolver,
    values: &mut [u32],
    start: usize,
    meter: &mut Meter,
) -> Result<usize, Error> {
    let (length, ring_length) = (values.len(), solver.split_values.len());
    let first_marked = start.saturating_sub(ring_length) / BLOCK_LENGTH * BLOCK_LENGTH;
    for (heap, value) in values.iter_mut().enumerate() {
        if heap >= first_marked {
            let split_values = &mut solver.split_values[heap & (ring_length - 1)];
            solver.witnesses.mark_splits(simd, &solver.forward[..heap], split_values);
        }
        if heap >= start {
            let mut move_count = solver.witnesses.count_witnesses() + solver.code.digits.len();
            *value = solver.compute_mex(simd, heap, &mut move_count) as u32;
            meter.record_work(1, move_count as u64)?;
        }
        let Ok(value) = u16::try_from(*value) else { return Ok(start.max(heap)) };
        (solver.forward[heap], solver.backward[length - 1 - heap]) = (value, value);
        let is_rare = solver.mask.is_some_and(|mask| mask.is_rare_heap(heap, value));
        solver.witnesses.record_heap(heap, value, is_rare);
    }
    Ok(length)
}

impl OctalSolver<'_> {
    /// The least value that no option of `heap` has. It adds the vectors searched to `move_count`.
    #[inline(always)]
    fn compute_mex<S: Simd>(&mut self, simd: S, heap: usize, move_count: &mut usize) -> usize {
        self.mark_options(heap);
        for word_index in 0..self.option_values.len() {
            let mut unmarked = !self.option_values[word_index];
            while unmarked != 0 {
                let value = 64 * word_index + unmarked.trailing_zeros() as usize;
                if !self.has_split(simd, heap, value, move_count) {
                    return value;
                }
                unmarked &= unmarked - 1;
            }
        }
        64 * self.option_values.len()
    }

    #[inline(always)]
    fn mark_options(&mut self, heap: usize) {
        let ring_mask = self.split_values.len() - 1;
        self.option_values.resize(self.split_values[heap & ring_mask].len(), 0);
        for (word_index, word) in self.option_values.iter_mut().enumerate() {
            *word = 0;
            for take in self.split_takes.iter().take_while(|&&take| take < heap) {
                *word |= self.split_values[(heap - take) & ring_mask].get(word_index).unwrap_or(&0);
            }
        }
        self.option_values[0] |= u64::from(self.code.allows_move(heap as u64, 0));
        for take in self.whole_takes.iter().take_while(|&&take| take < heap) {
            let value = usize::from(self.forward[heap - take]);
            self.option_values[value / 64] |= 1 << (value % 64);
        }
    }

    /// Whether a move that splits `heap` has `value`, which is unmarked. It adds its vectors to `cost`.
    #[inline(always)]
    fn has_split<S: Simd>(&mut self, simd: S, heap: usize, value: usize, cost: &mut usize) -> bool {
        for take in self.split_takes.iter().take_while(|&&take| take < heap) {
            let remainder = heap - take;
            if self.mask.is_some_and(|mask| mask.is_common_split(remainder, value)) {
                continue;
            }
            let smaller = &self.forward[1..=remainder / 2];
            let larger = &self.backward[self.backward.len() - remainder..];
            let index = find_xor(simd, smaller, larger, value as u16);
            let vector_count = index.unwrap_or(smaller.len()) / S::u16s::LEN;
            *cost += vector_count;
            if let Some(index) = index {
                let ring_mask = self.split_values.len() - 1;
                if let Some(word) = self.split_values[remainder & ring_mask].get_mut(value / 64) {
                    *word |= 1 << (value % 64);
                }
                let parts = [index + 1, remainder - index - 1];
                self.witnesses.record_search(parts, &self.forward, vector_count);
                return true;
            }
        }
        false
    }
}

/// The first index at which `left ^ right` equals `target`. `right` is at least as long as `left`.
#[inline(always)]
fn find_xor<S: Simd>(simd: S, left: &[u16], right: &[u16], target: u16) -> Option<usize> {
    let (chunk_length, mut offset) = (2 * S::u16s::LEN, 0);
    for (left, right) in left.chunks_exact(chunk_length).zip(right.chunks_exact(chunk_length)) {
        let ((left_low, left_high), (right_low, right_high)) =
            (left.split_at(S::u16s::LEN), right.split_at(S::u16s::LEN));
        let low = S::u16s::from_slice(simd, left_low) ^ S::u16s::from_slice(simd, right_low);
        let high = S::u16s::from_slice(simd, left_high) ^ S::u16s::from_slice(simd, right_high);
        let (low, high) = (low.simd_eq(target), high.simd_eq(target));
        if (low | high).any_true() {
            let matches = low.to_bitmask() | high.to_bitmask() << S::u16s::LEN;
            return Some(offset + matches.trailing_zeros() as usize);
        }
        offset += chunk_length;
    }
    (offset..left.len()).find(|&index| left[index] ^ right[index] == target)
}
