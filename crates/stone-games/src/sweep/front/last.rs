//! From the front, where M becomes the last take.
//!
//! Taking X leads to D(X) = g(r − X, X) whatever M was, so g(r, M) = c·S(r) − min D(X) for X ≤ kM:
//! one running minimum for each row, O(1) a state. A cell of column M is read once, M rows after it
//! is written, so the column is a ring of M cells. That delay also lets the columns above any B wait
//! for a block of B rows, and take those rows with vectors.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use minimax_core::Error;

use crate::{
    row::MRule,
    sweep::{Cell, Job, Problem, RetainedCells, UNCONSTRAINED_COLUMN},
};

/// The cells in the rings before that of `m`.
#[inline(always)]
fn count_ring_cells(m: usize) -> usize {
    m.saturating_mul(m - 1) / 2
}

pub(in crate::sweep) fn count_cells(problem: &Problem) -> usize {
    count_ring_cells(problem.columns.end).saturating_add(3 * (problem.pile_count + 1))
}

#[simd]
pub(in crate::sweep) fn sweep_cells<S: Simd, T: Cell>(
    _: S,
    rule: MRule,
    job: &mut Job<T>,
) -> Result<(), Error> {
    let (problem, pile_count) = (job.problem, job.problem.pile_count);
    let mut cells = problem.allocate_cells(count_cells(problem))?;
    let (gains, rest) = cells.split_at_mut(pile_count + 1);
    let (minima, rest) = rest.split_at_mut(pile_count + 1);
    let (unconstrained, rings) = rest.split_at_mut(pile_count + 1);
    gains.iter_mut().zip(problem.iter_front_gains()).for_each(|(cell, gain)| *cell = gain);
    minima.fill(T::INFINITY);
    let mut columns = Columns { problem, rule, gains, minima, unconstrained, rings };

    let max_m = rule.get_max_m(pile_count).min(pile_count);
    for end in 1..=pile_count + 1 {
        // Columns 1–2 go a row at a time, 3–4 two rows, 5–8 four, and so on. The last row ends them all.
        let (mut height, mut first) = (1, 1);
        while first <= max_m && (end & (height - 1) == 0 || end > pile_count) {
            let is_highest = height == problem.tuning.max_block_height;
            let next = if is_highest { pile_count + 1 } else { 2 * height + 1 };
            let start = (end - 1) & !(height - 1);
            columns.sweep_block(start..end, first..next, job)?;
            (height, first) = (2 * height, next);
        }
        job.meter.report_progress(end as u64, pile_count as u64 + 1);
    }
    let (rows, retained) = job.retained.get_front(UNCONSTRAINED_COLUMN);
    retained.copy_from_slice(&columns.unconstrained[rows.start..][..rows.len()]);
    Ok(())
}

/// All but the rings are indexed by row.
struct Columns<'a, T> {
    problem: &'a Problem,
    rule: MRule,
    /// c·S.
    gains: &'a [T],
    /// The minimum D(X) so far.
    minima: &'a mut [T],
    unconstrained: &'a mut [T],
    rings: &'a mut [T],
}

impl<T: Cell> Columns<'_, T> {
    /// Applies to `rows` the moves that `columns` allow and smaller ones do not. Cells that no play
    /// reaches may be wrong.
    #[inline(always)]
    fn sweep_block(
        &mut self,
        rows: Range<usize>,
        columns: Range<usize>,
        Job { retained, meter, .. }: &mut Job<T>,
    ) -> Result<(), Error> {
        let (problem, rule) = (self.problem, self.rule);
        let max_m = rule.get_max_m(problem.pile_count - rows.start);
        for m in columns.start..columns.end.min(max_m.saturating_add(1)) {
            let [first, end] = [m - 1, m].map(|m| rule.get_max_take(m).saturating_add(1));
            for x in first..rows.end.min(end) {
                let legal_rows = rows.start.max(x)..rows.end;
                meter.record_work(u64::from(x >= rows.start), legal_rows.len() as u64)?;
                self.apply_move(x, legal_rows);
                if x >= rows.start {
                    self.unconstrained[x] = self.gains[x].subtract_cell(self.minima[x]);
                }
            }
            if rule.get_max_take(m) >= rows.end - 1 {
                break;
            }
            if m < problem.columns.end {
                let constrained = rows.start.max(rule.get_max_take(m) + 1)..rows.end;
                meter.record_work(constrained.len() as u64, 0)?;
                self.write_column(m, constrained, retained);
            }
        }
        Ok(())
    }

    /// Lowers the minimum successor of `rows` to D(`x`).
    #[inline(always)]
    fn apply_move(&mut self, x: usize, rows: Range<usize>) {
        let constrained =
            self.rule.get_max_take(x).saturating_add(x + 1).clamp(rows.start, rows.end);
        let minima = &mut self.minima[rows.start..constrained];
        update_minima(minima, &self.unconstrained[rows.start - x..]);
        if x < self.problem.columns.end {
            for (rows, slot) in split_at_wraparound(x, constrained..rows.end) {
                update_minima(&mut self.minima[rows], &self.rings[slot..]);
            }
        }
    }

    /// Writes `rows` of column `m`, whose moves have all been applied.
    #[inline(always)]
    fn write_column(&mut self, m: usize, rows: Range<usize>, retained: &mut RetainedCells<T>) {
        let write_cells = |rows: Range<usize>, cells: &mut [T]| {
            let inputs = self.gains[rows.clone()].iter().zip(&self.minima[rows]);
            for (cell, (gain, &minimum)) in cells.iter_mut().zip(inputs) {
                *cell = gain.subtract_cell(minimum);
            }
        };
        for (rows, slot) in split_at_wraparound(m, rows.clone()) {
            write_cells(rows, &mut self.rings[slot..]);
        }
        let (retained_rows, cells) = retained.get_front(m);
        let rows = rows.start.max(retained_rows.start)..rows.end.min(retained_rows.end);
        if !rows.is_empty() {
            write_cells(rows.clone(), &mut cells[rows.start - retained_rows.start..]);
        }
    }
}

/// At most `m` rows, before and after the ring of `m` wraps, each with the slot of its first row.
#[inline(always)]
fn split_at_wraparound(m: usize, rows: Range<usize>) -> [(Range<usize>, usize); 2] {
    let slot = rows.start % m;
    let wrapped = rows.end.min(rows.start + m - slot);
    [(rows.start..wrapped, count_ring_cells(m) + slot), (wrapped..rows.end, count_ring_cells(m))]
}

#[inline(always)]
fn update_minima<T: Cell>(minima: &mut [T], cells: &[T]) {
    for (minimum, &cell) in minima.iter_mut().zip(cells) {
        *minimum = cell.min(*minimum);
    }
}
