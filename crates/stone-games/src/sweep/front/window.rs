//! Minima over the latest cells of a sequence, in O(1) for each cell.

use minimax_core::{Error, Meter};

use crate::sweep::cell::Cell;

/// The minimum of each cell and the `OLDER` ones before it.
pub(super) fn make_short_window<T: Cell, const OLDER: usize>() -> impl FnMut(T) -> T {
    // Entry i is the minimum of the last i + 1 cells. The next cell then waits for only one minimum.
    let mut minima = [T::INFINITY; OLDER];
    move |newest| {
        minima.iter_mut().fold(newest, |shorter, slot| newest.min(std::mem::replace(slot, shorter)))
    }
}

/// The minimum of the last `block.len()` cells, by van Herk's method: the window is a suffix of the
/// previous block and a prefix of the current one.
pub(super) fn make_sliding_window<T: Cell>(mut block: Vec<T>) -> impl FnMut(T) -> T {
    let (mut offset, mut prefix) = (0, T::INFINITY);
    move |newest| {
        (block[offset], prefix) = (newest, prefix.min(newest));
        offset += 1;
        if let Some(&suffix) = block.get(offset) {
            return prefix.min(suffix);
        }
        block.iter_mut().rfold(T::INFINITY, |suffix, cell| {
            *cell = suffix.min(*cell);
            *cell
        });
        offset = 0;
        std::mem::replace(&mut prefix, T::INFINITY)
    }
}

/// The latest cells, in a ring buffer.
pub(super) struct RingBuffer<T> {
    cells: Vec<T>,
    push_count: usize,
}

impl<T: Cell> RingBuffer<T> {
    pub(super) fn new(length: usize, meter: &Meter) -> Result<Self, Error> {
        let cells = meter.allocate_table(length.next_power_of_two(), T::INFINITY)?;
        Ok(Self { cells, push_count: 0 })
    }

    #[inline(always)]
    pub(super) fn push_cell(&mut self, cell: T) {
        let mask = self.cells.len() - 1;
        self.cells[self.push_count & mask] = cell;
        self.push_count += 1;
    }

    /// The newest cell is at `distance` 1.
    #[inline(always)]
    pub(super) fn get_previous(&self, distance: usize) -> T {
        self.cells[self.push_count.wrapping_sub(distance) & (self.cells.len() - 1)]
    }
}
