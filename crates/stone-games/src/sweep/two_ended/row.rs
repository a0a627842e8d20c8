//! The cells of one row, for games with two ends.

use std::ops::{Deref, DerefMut};

use minimax_core::{Error, Meter};

use crate::sweep::{Cell, PADDING, Problem, align_cells};

/// A cell for each first pile and [`PADDING`] more, from the start of a cache line. A clone may start
/// elsewhere, which costs only speed.
#[derive(Clone)]
pub(super) struct Row<T> {
    buffer: Vec<T>,
    start: usize,
}

/// The memory for `row` in cells, counting the [`Row`] itself as a few.
pub(super) fn count_row_cells(problem: &Problem, row: usize) -> usize {
    problem.get_width(row) + 3 * PADDING
}

impl<T: Cell> Row<T> {
    pub(super) fn new(problem: &Problem, row: usize, meter: &Meter) -> Result<Self, Error> {
        let mut buffer = meter.allocate_table(problem.get_width(row) + 2 * PADDING, T::INFINITY)?;
        let start = buffer.len() - align_cells(&mut buffer).len();
        Ok(Self { buffer, start })
    }

    /// A row with the first cells of `cells`.
    pub(super) fn collect_cells(
        problem: &Problem,
        row: usize,
        cells: impl Iterator<Item = T>,
        meter: &Meter,
    ) -> Result<Self, Error> {
        let mut result = Self::new(problem, row, meter)?;
        result.iter_mut().zip(cells).for_each(|(target, cell)| *target = cell);
        Ok(result)
    }
}

/// The weighted sums, for the rows from `first_row` on.
pub(super) struct RowSums<T> {
    by_start: Row<T>,
    by_end: Row<T>,
    first_row: usize,
}

impl<T: Cell> RowSums<T> {
    pub(super) fn new(problem: &Problem, first_row: usize, meter: &Meter) -> Result<Self, Error> {
        let collect_sums =
            |start| Row::collect_cells(problem, first_row, problem.iter_sums(start), meter);
        Ok(Self { by_start: collect_sums(0)?, by_end: collect_sums(first_row)?, first_row })
    }

    /// Two slices whose difference is c·S for the cells of `row`.
    #[inline(always)]
    pub(super) fn get_bounds(&self, row: usize) -> [&[T]; 2] {
        [&self.by_start, &self.by_end[row - self.first_row..]]
    }
}

impl<T> Deref for Row<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.buffer[self.start..]
    }
}

impl<T> DerefMut for Row<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.buffer[self.start..]
    }
}
