//! From the front, with M growing: Stone Game II.
//!
//! g(r, M) = c·S(r) − min(g(r − X, M) for X ≤ M, the best raise of M). Columns go from the largest
//! M down. The raises are elementwise along a column. The other moves are a window over the column
//! itself: the suffix of the last M cells, and the prefix of those being computed. O(n²) in all.

use std::{hint::black_box, ops::Range};

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use minimax_core::Error;

use crate::{
    row::MRule,
    sweep::{
        Cell, Job, PADDING, Problem, UNCONSTRAINED_COLUMN, align_cells,
        raises::{self, Raise, RaiseWindow},
    },
};

/// Rows share a window of raises in bands of this height. Higher bands cost more in cells that are
/// not states, and lower ones more in overhead.
fn get_band_height(problem: &Problem) -> usize {
    (problem.pile_count / 16).clamp(128, 2048).min(problem.pile_count + 1).next_multiple_of(PADDING)
}

/// The first row and the largest M of each band.
fn iter_bands(problem: &Problem, rule: MRule) -> impl Iterator<Item = (usize, usize)> {
    let (pile_count, height) = (problem.pile_count, get_band_height(problem));
    (0..=pile_count).step_by(height).map(move |first| {
        let max_m = rule.get_max_m(pile_count - first).min(problem.columns.end - 1);
        (first, max_m.min((first + height - 2) / rule.factor))
    })
}

/// The length of a buffer with a cell for each row, and a band of padding before and after them.
fn get_buffer_length(problem: &Problem) -> usize {
    problem.pile_count.next_multiple_of(PADDING) + 2 * get_band_height(problem) + 2 * PADDING
}

pub(in crate::sweep) fn count_cells(problem: &Problem, rule: MRule) -> usize {
    let count_band_cells = |(_, max_m)| raises::count_cells(rule, max_m, get_band_height(problem));
    iter_bands(problem, rule)
        .map(count_band_cells)
        .fold(4 * get_buffer_length(problem) + PADDING, usize::saturating_add)
}

#[simd]
pub(in crate::sweep) fn sweep_cells<S: Simd, T: Cell>(
    simd: S,
    rule: MRule,
    Job { problem, retained, meter }: &mut Job<T>,
) -> Result<(), Error> {
    let (height, length) = (get_band_height(problem), get_buffer_length(problem));
    let mut arena = problem.allocate_cells::<T>(count_cells(problem, rule))?;
    let (buffers, mut arena) = align_cells(&mut arena).split_at_mut(4 * length);
    let make_band =
        |(first, max_m)| (height + first, RaiseWindow::new(rule, max_m, height, &mut arena));
    let mut bands: Vec<_> = iter_bands(problem, rule).map(make_band).collect();
    let (cells, rest) = buffers.split_at_mut(length);
    let (gains, rest) = rest.split_at_mut(length);
    let (bounds, suffixes) = rest.split_at_mut(length);

    // Start with the unconstrained column. It stays in the rows where M is no limit, so
    // `cells` is always one whole column.
    let mut minimum = T::from_score(0);
    for (row, gain) in (height..).zip(problem.iter_front_gains::<T>()) {
        (gains[row], cells[row]) = (gain, gain.subtract_cell(minimum));
        minimum = minimum.min(cells[row]);
    }
    let mut retain_column = |column, cells: &[T]| {
        let (rows, retained) = retained.get_front(column);
        retained.copy_from_slice(&cells[height + rows.start..][..rows.len()]);
    };
    retain_column(UNCONSTRAINED_COLUMN, cells);
    meter.record_work(problem.pile_count as u64 + 1, problem.pile_count as u64)?;

    let max_m = problem.columns.end - 1;
    for m in (rule.start..=rule.get_max_take(max_m)).rev() {
        if m <= max_m {
            let rows = problem.get_rows(m);
            for (first, raises) in &bands[rows.start / height..=(rows.end - 1) / height] {
                raises.write_minimum(simd, m, &mut bounds[*first..]);
            }
            let rows = height + rows.start..height + rows.end;
            Column { cells, gains, bounds, suffixes }.fill_rows(simd, m, rows.clone());
            retain_column(m, cells);
            problem.report_columns(m, meter);
            meter.record_work(rows.len() as u64, rows.len() as u64)?;
        }
        if m > rule.start {
            let raise = Raise::new(rule, m);
            for (first, raises) in &mut bands {
                if raises.is_allowed(raise) {
                    raises.push_raise(simd, raise, [&cells[*first - m..]]);
                }
            }
            meter.record_work(0, 1)?;
        }
    }
    Ok(())
}

/// One column and its inputs, all with the same indices.
struct Column<'a, T> {
    cells: &'a mut [T],
    /// c·S.
    gains: &'a [T],
    /// The best raise of M.
    bounds: &'a [T],
    /// The minimum of the cells from each one to the start of the block being computed.
    suffixes: &'a mut [T],
}

impl<T: Cell> Column<'_, T> {
    /// Computes `rows` in blocks of `m`.
    #[inline(always)]
    fn fill_rows<S: Simd>(&mut self, simd: S, m: usize, rows: Range<usize>) {
        let mut first = rows.start;
        while first < rows.end {
            self.scan_suffixes(simd, first - m..first);
            self.fill_with_vectors(simd, m, first..rows.end.min(first + m));
            first += m;
        }
    }

    /// Computes `rows`, given the minimum cell of their block so far, and returns the new minimum.
    #[inline(always)]
    fn fill_sequentially(&mut self, m: usize, rows: Range<usize>, mut prefix: T) -> T {
        let inputs = self.bounds[rows.clone()].iter().zip(&self.suffixes[rows.start - m..]);
        let cells = self.cells[rows.clone()].iter_mut().zip(&self.gains[rows]);
        for ((cell, gain), (&bound, &suffix)) in cells.zip(inputs) {
            *cell = gain.subtract_cell(prefix.min(bound.min(suffix)));
            prefix = prefix.min(*cell);
        }
        prefix
    }

    #[inline(always)]
    fn scan_suffixes<S: Simd>(&mut self, simd: S, rows: Range<usize>) {
        let (mut offset, mut carry) = (rows.end, T::INFINITY.splat_vector(simd));
        // A minimum that the compiler cannot drop keeps it from splitting the load for the shift.
        let infinity = black_box(T::INFINITY).splat_vector(simd);
        while offset > rows.start {
            offset -= T::count_lanes(simd);
            let mut minimum = T::load_vector(simd, self.cells, offset).min(infinity);
            minimum = minimum.min(minimum.shift_elements_left::<1>(T::INFINITY));
            minimum = minimum.min(minimum.shift_elements_left::<2>(T::INFINITY));
            minimum = minimum.min(minimum.shift_elements_left::<4>(T::INFINITY));
            minimum = minimum.min(minimum.shift_elements_left::<8>(T::INFINITY));
            T::store_vector(minimum.min(carry), self.suffixes, offset);
            carry = carry.min(minimum[0].splat_vector(simd));
        }
    }

    /// Each cell is a successor of the next, but rarely its best one. So compute a vector as if its
    /// cells were independent, and recompute it sequentially only if one of them could change another.
    #[inline(always)]
    fn fill_with_vectors<S: Simd>(&mut self, simd: S, m: usize, block: Range<usize>) {
        let (mut offset, mut prefix) = (block.start, self.cells[block.start - 1]);
        while offset < block.end {
            let bounds = T::load_vector(simd, self.bounds, offset);
            let inputs = bounds.min(T::load_vector(simd, self.suffixes, offset - m));
            let minimum = inputs.min(prefix.splat_vector(simd));
            let cells = T::load_vector(simd, self.gains, offset) - minimum;
            T::store_vector(cells, self.cells, offset);
            let next = offset + T::count_lanes(simd);
            if cells.simd_lt(prefix.splat_vector(simd)).any_true() {
                let min_cell = cells.reduce_min();
                prefix = if minimum.simd_gt(min_cell.splat_vector(simd)).any_true() {
                    self.fill_sequentially(m, offset..block.end.min(next), prefix)
                } else {
                    min_cell
                };
            }
            offset = next;
        }
    }
}
