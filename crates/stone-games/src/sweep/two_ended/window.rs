//! A window of rows, for games with two ends.
//!
//! Cell l of row r is the piles l..l + r. Taking from the right keeps l, and taking from the left
//! keeps the end l + r. So the minimum successor over several rows is two running minima, one by
//! first pile and one by end. A sliding window is a suffix of older rows and a prefix of newer ones.

use fearless_simd::prelude::*;
use minimax_core::{Error, Meter};

use super::{Row, RowSums};
use crate::sweep::{Cell, Problem, update_cells};

/// The minimum cells of the rows added since it was cleared.
#[derive(Clone)]
pub(super) struct Window<T> {
    by_start: Row<T>,
    by_end: Row<T>,
    /// The end that `by_end[0]` belongs to. The window serves the rows from this one on.
    first_row: usize,
    pile_count: usize,
}

impl<T: Cell> Window<T> {
    pub(super) fn new(problem: &Problem, meter: &Meter) -> Result<Self, Error> {
        let (by_start, by_end) = (Row::new(problem, 0, meter)?, Row::new(problem, 0, meter)?);
        Ok(Self { by_start, by_end, first_row: 0, pile_count: problem.pile_count })
    }

    /// A copy for the rows from `first_row` on of `problem`, whose root starts `offset` piles later.
    pub(super) fn slice_window(
        &self,
        problem: &Problem,
        first_row: usize,
        offset: usize,
        meter: &Meter,
    ) -> Result<Self, Error> {
        let copy_row = |cells: &[T]| {
            Row::collect_cells(problem, first_row, cells[offset..].iter().copied(), meter)
        };
        let by_start = copy_row(&self.by_start)?;
        let by_end = copy_row(&self.by_end[first_row - self.first_row..])?;
        Ok(Self { by_start, by_end, first_row, pile_count: problem.pile_count })
    }

    /// The width of `row`, and the two minima for its cells.
    #[inline(always)]
    fn get_minima(&self, row: usize) -> (usize, [&[T]; 2]) {
        (self.pile_count - row + 1, [&self.by_start, &self.by_end[row - self.first_row..]])
    }

    /// Empties the window for the rows from `first` on.
    #[inline(always)]
    fn clear_minima(&mut self, first: usize) {
        self.by_start[..=self.pile_count - first].fill(T::INFINITY);
        self.by_end[first - self.first_row..=self.pile_count - self.first_row].fill(T::INFINITY);
    }

    /// Adds the `cells` of `row`, for the rows from `first` on.
    #[inline(always)]
    pub(super) fn add_row<S: Simd>(&mut self, simd: S, row: usize, cells: &[T], first: usize) {
        let minima = [&mut self.by_start[..], &mut self.by_end[first - self.first_row..]];
        let (width, sources) = (self.pile_count - first + 1, [cells, &cells[first - row..]]);
        update_cells!(simd, width, minima, sources, |[a, b], [x, y]| [a.min(x), b.min(y)]);
    }

    /// Lowers each row of `strip` to its minimum successor among the rows of `older`, where a move
    /// takes at most `max_take` piles. The strip starts at row `first`, and the window is left empty.
    #[inline(always)]
    pub(super) fn apply_older_rows<S: Simd>(
        &mut self,
        simd: S,
        older: &[Row<T>],
        strip: &mut [Row<T>],
        first: usize,
        max_take: usize,
    ) {
        self.clear_minima(first);
        let mut oldest = older.len();
        for (row, cells) in (first..first + strip.len()).zip(strip).rev() {
            while oldest > row.saturating_sub(max_take) {
                oldest -= 1;
                self.add_row(simd, oldest, &older[oldest], first);
            }
            let (width, minima) = self.get_minima(row);
            update_cells!(simd, width, [cells], minima, |[old], [a, b]| [old.min(a).min(b)]);
        }
        self.clear_minima(first);
    }

    /// As [`apply_older_rows`](Self::apply_older_rows) in place. `older` starts `max_take` rows before
    /// `first`. Each becomes the minimum successor among them for the row `max_take` after it.
    #[inline(always)]
    pub(super) fn replace_with_bounds<S: Simd>(
        &mut self,
        simd: S,
        older: &mut [Row<T>],
        first: usize,
        max_take: usize,
    ) {
        self.clear_minima(first);
        for (row, cells) in (first..first + older.len()).zip(older).rev() {
            self.add_row(simd, row - max_take, cells, first);
            if row <= self.pile_count {
                let (width, minima) = self.get_minima(row);
                update_cells!(simd, width, [cells], minima, |_, [a, b]| [a.min(b)]);
            }
        }
        self.clear_minima(first);
    }

    /// Writes the values of `row`. If it `is_bounded`, its `cells` hold the minimum successors
    /// outside the window.
    #[inline(always)]
    pub(super) fn finish_row<S: Simd>(
        &self,
        simd: S,
        row: usize,
        cells: &mut [T],
        is_bounded: bool,
        sums: &RowSums<T>,
    ) {
        let (width, [by_start, by_end]) = self.get_minima(row);
        let [from, to] = sums.get_bounds(row);
        let sources = [by_start, by_end, from, to];
        update_cells!(simd, width, [cells], sources, |[old], [a, b, from, to]| {
            [from - to - if is_bounded { old.min(a).min(b) } else { a.min(b) }]
        });
    }
}
