//! From either end, where M becomes the last take.
//!
//! Taking X leads to D(X) = g(r − X, X) whatever M was, so g(r, M) = c·S(r) − min D(X) for X ≤ kM:
//! one running minimum along each row, O(1) a state. A cell of column X is read once, X rows after
//! it is written, so the column is a ring of X rows.

use std::{iter::zip, ops::Range};

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use minimax_core::Error;

use crate::{
    row::MRule,
    sweep::{Cell, Job, Problem, UNCONSTRAINED_COLUMN},
};

/// The location of the rows of one column.
struct Ring {
    cells: Range<usize>,
    row_count: usize,
    stride: usize,
}

impl Ring {
    /// The index of the first cell of `row`.
    #[inline(always)]
    fn get_offset(&self, row: usize) -> usize {
        self.cells.start + (row as u32 % self.row_count as u32) as usize * self.stride
    }
}

/// The unconstrained column, which is stored whole, and then the ring for each M.
fn iter_rings(problem: &Problem) -> impl Iterator<Item = Ring> {
    (UNCONSTRAINED_COLUMN..problem.columns.end).scan(0, |end: &mut usize, column| {
        let rows = problem.get_rows(column);
        let row_count = if column == UNCONSTRAINED_COLUMN { rows.len() } else { column };
        let (start, stride) = (*end, problem.get_width(rows.start));
        *end = start.saturating_add(row_count.saturating_mul(stride));
        Some(Ring { cells: start..*end, row_count, stride })
    })
}

fn count_ring_cells(problem: &Problem) -> usize {
    iter_rings(problem).last().map_or(0, |ring| ring.cells.end)
}

pub(in crate::sweep) fn count_cells(problem: &Problem) -> usize {
    let other_cells =
        problem.pile_count + 1 + problem.get_width(0) + problem.columns.end * size_of::<Ring>() / 4;
    count_ring_cells(problem).saturating_add(other_cells)
}

#[simd]
pub(in crate::sweep) fn sweep_cells<S: Simd, T: Cell>(
    _: S,
    rule: MRule,
    Job { problem, retained, meter }: &mut Job<T>,
) -> Result<(), Error> {
    let pile_count = problem.pile_count;
    let cells = &mut *problem.allocate_cells::<T>(count_ring_cells(problem))?;
    let rings: Vec<Ring> = iter_rings(problem).collect();
    let sums: Vec<T> = problem.iter_sums(0).collect();
    let mut minima = meter.allocate_table(problem.get_width(0), T::INFINITY)?;
    retained.retain_row(UNCONSTRAINED_COLUMN, 0, cells);
    for row in 1..=pile_count {
        let width = problem.get_width(row);
        let minima = &mut minima[..width];
        minima.fill(T::INFINITY);
        let max_take = problem.rules.get_take_bound(pile_count, pile_count - row);
        let (mut m, mut next_max_take) = (1, rule.factor.min(row));
        for x in 1..=max_take {
            let column = if rule.get_max_take(x) >= row - x { UNCONSTRAINED_COLUMN } else { x };
            let successors = &cells[rings[column].get_offset(row - x)..];
            for (minimum, (&a, &b)) in zip(&mut *minima, zip(successors, &successors[x..])) {
                *minimum = a.min(b).min(*minimum);
            }
            if x == next_max_take {
                let column = if x == row { UNCONSTRAINED_COLUMN } else { m };
                let values = &mut cells[rings[column].get_offset(row)..][..width];
                let inputs = zip(&*minima, zip(&sums, &sums[row..]));
                for (value, (&minimum, (from, &to))) in zip(&mut *values, inputs) {
                    *value = from.subtract_cell(to).subtract_cell(minimum);
                }
                retained.retain_row(column, row, values);
                (m, next_max_take) = (m + 1, rule.get_max_take(m + 1).min(row));
            }
        }
        meter.report_progress(row as u64, pile_count as u64);
        meter.record_work(((m - 1) * width) as u64, (max_take * width) as u64)?;
    }
    Ok(())
}
