//! The best of the moves that raise M, under `Next::Max`.
//!
//! Taking X > M piles leads to D(X) = g(r − X, X), whatever M was. So column M needs the minimum D(X)
//! for M < X ≤ kM: a window that slides down as the columns are swept from the largest M.
//!
//! Cut the values of X into blocks at M₀, kM₀, k²M₀ and so on. The window is then the top of M's own
//! block, which is a running minimum, and the bottom of the block above, which is a prefix minimum
//! that ends at a multiple of k. Each costs O(1) a cell.

use fearless_simd::prelude::*;

use super::{Cell, PADDING, update_cells};
use crate::row::MRule;

/// The window for a band of cells that all have the same columns.
pub(super) struct RaiseWindow<'a, T> {
    /// The largest M that the band has.
    max_m: usize,
    width: usize,
    slot_count: usize,
    /// The running minimum, and then a ring with a slot for each M to come. A slot first holds the
    /// minimum D(X) for the k values of X up to kM, and later the prefix minimum up to there.
    cells: &'a mut [T],
}

/// The largest M of the block below that of `m`, or one less than the first M.
pub(super) fn get_block_floor(rule: MRule, m: usize) -> usize {
    let block_maxima =
        std::iter::successors(Some(rule.start), |&max_m| Some(rule.get_max_take(max_m)));
    block_maxima.take_while(|&max_m| max_m < m).last().unwrap_or(rule.start - 1)
}

fn count_slots(rule: MRule, max_m: usize) -> usize {
    (max_m + 1).saturating_sub((max_m / rule.factor).max(rule.start))
}

/// The number of cells in a band.
pub(super) fn count_cells(rule: MRule, max_m: usize, width: usize) -> usize {
    (count_slots(rule, max_m) + 1).saturating_mul(width.next_multiple_of(PADDING))
}

/// A column to add to every band, with the values that they all need.
#[derive(Clone, Copy)]
pub(super) struct Raise {
    pub(super) x: usize,
    /// The minimum M that allows X.
    group: usize,
    is_first_of_group: bool,
    /// Whether X is the last of its block.
    is_last_of_block: bool,
}

impl Raise {
    pub(super) fn new(rule: MRule, x: usize) -> Self {
        let group = x.div_ceil(rule.factor).max(rule.start);
        let is_last_of_block = x == get_block_floor(rule, x) + 1;
        Self { x, group, is_first_of_group: x == rule.get_max_take(group), is_last_of_block }
    }
}

impl<'a, T: Cell> RaiseWindow<'a, T> {
    /// Takes its [`count_cells`] off the front of `arena`.
    pub(super) fn new(rule: MRule, max_m: usize, width: usize, arena: &mut &'a mut [T]) -> Self {
        let cells;
        (cells, *arena) = std::mem::take(arena).split_at_mut(count_cells(rule, max_m, width));
        let width = width.next_multiple_of(PADDING);
        cells[..width].fill(T::INFINITY);
        Self { max_m, width, slot_count: count_slots(rule, max_m), cells }
    }

    /// Whether any M of the band allows this raise.
    #[inline(always)]
    pub(super) fn is_allowed(&self, raise: Raise) -> bool {
        raise.group <= self.max_m
    }

    #[inline(always)]
    fn get_slot(&self, m: usize) -> std::ops::Range<usize> {
        let start = (m as u32 % self.slot_count as u32 + 1) as usize * self.width;
        start..start + self.width
    }

    /// Adds D(X), the minimum of `successors`. The values of X must come in descending order.
    #[inline(always)]
    pub(super) fn push_raise<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        raise: Raise,
        successors: [&[T]; N],
    ) {
        let (width, slot) = (self.width, self.get_slot(raise.group));
        let (running, slot) = self.cells.split_at_mut(slot.start);
        // Clear the slot first: reading a fresh slot before writing it faults its pages in twice.
        if raise.is_first_of_group {
            slot[..width].fill(T::INFINITY);
        }
        update_cells!(simd, width, [running, slot], successors, |[running, slot], inputs| {
            let minimum = inputs[0].min(inputs[N - 1]);
            [running.min(minimum), slot.min(minimum)]
        });
        if raise.is_last_of_block {
            self.cells[..width].fill(T::INFINITY);
            for m in raise.group..self.max_m.min(raise.x - 1) {
                let ranges = [self.get_slot(m), self.get_slot(m + 1)];
                if let Ok([below, slot]) = self.cells.get_disjoint_mut(ranges) {
                    update_cells!(simd, width, [slot], [below], |[a], [b]| [a.min(b)]);
                }
            }
        }
    }

    /// Writes the minimum D(X) for `m` to `bound`. It counts each X of M's own block that was pushed.
    #[inline(always)]
    pub(super) fn write_minimum<S: Simd>(&self, simd: S, m: usize, bound: &mut [T]) {
        let parts = [&self.cells[..], &self.cells[self.get_slot(m)]];
        update_cells!(simd, self.width, [bound], parts, |_, [running, slot]| [running.min(slot)]);
    }
}
