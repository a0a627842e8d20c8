//! From either end, where M becomes the last take.
//!
//! Taking X leads to D(X) = g(r − X, X) whatever M was, so g(r, M) = c·S(r) − min D(X) for X ≤ kM:
//! one running minimum along each row, O(1) a state. A cell of column X is read once, X rows after
//! it is written, so the column is a ring of X rows.

use std::iter::zip;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use minimax_core::Error;

use crate::{
    row::MRule,
    sweep::{
        cell::Cell,
        problem::{Problem, UNCONSTRAINED_COLUMN},
        retained::Job,
    },
};

/// The location of the rows of one column.
struct Ring {
    offset: usize,
    row_count: usize,
    stride: usize,
    /// The slot of the current row, which is also that of the row it reads.
    slot: usize,
}

impl Ring {
    fn new(problem: &Problem, column: usize, offset: usize) -> Self {
        let rows = problem.get_rows(column);
        let row_count = if column == UNCONSTRAINED_COLUMN { rows.len() } else { column };
        Self { offset, row_count, stride: problem.get_width(rows.start), slot: 0 }
    }

    fn count_cells(&self) -> usize {
        self.row_count.saturating_mul(self.stride)
    }

    #[inline(always)]
    fn get_offset(&self, slot: usize) -> usize {
        self.offset + slot * self.stride
    }
}

/// The unconstrained column, which is stored whole, and then the ring for each M.
fn iter_rings(problem: &Problem) -> impl Iterator<Item = Ring> {
    (UNCONSTRAINED_COLUMN..problem.columns.end).scan(0, |offset: &mut usize, column| {
        let ring = Ring::new(problem, column, *offset);
        *offset = offset.saturating_add(ring.count_cells());
        Some(ring)
    })
}

fn count_ring_cells(problem: &Problem) -> usize {
    iter_rings(problem).last().map_or(0, |ring| ring.offset.saturating_add(ring.count_cells()))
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
    let mut rings: Vec<Ring> = iter_rings(problem).collect();
    let sums: Vec<T> = problem.iter_sums(0).collect();
    let mut minima = meter.allocate_table(problem.get_width(0), T::INFINITY)?;
    retained.retain_row(problem, UNCONSTRAINED_COLUMN, 0, cells);
    for row in 1..=pile_count {
        let width = problem.get_width(row);
        let (from, to) = (&sums[..width], &sums[row..][..width]);
        let minima = &mut minima[..width];
        minima.fill(T::INFINITY);
        let max_take = problem.rules.get_take_bound(pile_count, pile_count - row);
        let is_retained = pile_count - row <= retained.shape.depth;
        let (mut m, mut next_max_take) = (1, rule.factor.min(row));
        for x in 1..=max_take {
            let successor_row = row - x;
            let is_unconstrained = rule.get_max_take(x) >= successor_row;
            let read_offset = if is_unconstrained {
                rings[UNCONSTRAINED_COLUMN].get_offset(successor_row)
            } else {
                rings[x].get_offset(rings[x].slot)
            };
            let successors =
                zip(&cells[read_offset..][..width], &cells[read_offset + x..][..width]);
            zip(&mut *minima, successors)
                .for_each(|(minimum, (&a, &b))| *minimum = a.min(b).min(*minimum));
            if x == next_max_take {
                let (column, slot) =
                    if x == row { (UNCONSTRAINED_COLUMN, row) } else { (m, rings[m].slot) };
                let values = &mut cells[rings[column].get_offset(slot)..][..width];
                for ((value, &minimum), (&from, &to)) in
                    zip(zip(&mut *values, &*minima), zip(from, to))
                {
                    *value = from.subtract_cell(to).subtract_cell(minimum);
                }
                if is_retained {
                    retained.retain_row(problem, column, row, values);
                }
                (m, next_max_take) = (m + 1, rule.get_max_take(m + 1).min(row));
            }
        }
        for ring in rings.iter_mut().take(max_take + 1).skip(1) {
            ring.slot = if ring.slot + 1 == ring.row_count { 0 } else { ring.slot + 1 };
        }
        meter.report_progress(row as u64, pile_count as u64);
        meter.record_work(((m - 1) * width) as u64, (max_take * width) as u64)?;
    }
    Ok(())
}
