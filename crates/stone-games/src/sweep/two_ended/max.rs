//! From either end, with M growing: the two-sided game.
//!
//! g(r, l, M) = c·S(r, l) − min(the successors in column M for X ≤ M, the best raise of M). Columns
//! go from the largest M down, and each is a sliding window over its own rows. O(n³) in all.
//!
//! A column needs the larger ones only at least M rows back. So threads take a few neighbouring
//! columns, one each, through strips of M rows in lockstep.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use minimax_core::Error;
use rayon::prelude::*;

use super::{Row, RowSums, Window, count_row_cells};
use crate::{
    row::MRule,
    sweep::{
        Cell, Job, PADDING, Problem, UNCONSTRAINED_COLUMN, align_cells,
        raises::{self, Raise, RaiseWindow, get_block_floor},
        update_cells,
    },
};

/// Each row is a band. This gives the largest M that limits a move in it, and its width.
fn iter_bands(problem: &Problem, rule: MRule) -> impl Iterator<Item = (usize, usize)> {
    (0..=problem.pile_count).map(move |row| {
        let max_m = rule.get_max_m(problem.pile_count - row);
        (max_m.min(row.saturating_sub(1) / rule.factor), problem.get_width(row))
    })
}

fn count_band_cells(problem: &Problem, rule: MRule) -> usize {
    let count_cells = |(max_m, width)| raises::count_cells(rule, max_m, width);
    let mut counts = iter_bands(problem, rule).map(count_cells);
    counts.try_fold(PADDING, usize::checked_add).unwrap_or(usize::MAX)
}

pub(in crate::sweep) fn count_cells(problem: &Problem, rule: MRule) -> usize {
    // A column for each worker, and less than one for all else.
    let columns = (problem.count_workers() + 1) * (problem.pile_count + 1);
    count_band_cells(problem, rule)
        .saturating_add(columns.saturating_mul(count_row_cells(problem, problem.pile_count / 2)))
}

/// One column at a time, with the unconstrained column in the rows where M is no limit.
#[derive(Clone)]
struct Worker<T> {
    rows: Vec<Row<T>>,
    window: Window<T>,
}

/// What every worker reads.
struct SharedInputs<'a, T> {
    problem: &'a Problem,
    sums: RowSums<T>,
    bands: Vec<RaiseWindow<'a, T>>,
}

/// Runs `task` on each item, in parallel if `worker_count` exceeds 1.
fn run_for_each<I: Send>(
    worker_count: usize,
    items: &mut [I],
    task: impl Fn(usize, &mut I) + Sync,
) {
    if worker_count > 1 {
        let chunk_length = items.len().div_ceil(8 * worker_count);
        let items = items.par_iter_mut().enumerate().with_max_len(chunk_length);
        items.for_each(|(index, item)| task(index, item));
    } else {
        items.iter_mut().enumerate().for_each(|(index, item)| task(index, item));
    }
}

pub(in crate::sweep) fn sweep_cells<S: Simd, T: Cell>(
    simd: S,
    rule: MRule,
    job: &mut Job<T>,
) -> Result<(), Error> {
    match job.problem.count_workers() {
        1 => sweep_columns(simd, rule, 1, job),
        // Each submission from outside the pool costs a thread switch, so enter it once.
        worker_count => rayon::scope(|_| sweep_columns(simd, rule, worker_count, job)),
    }
}

fn sweep_columns<S: Simd, T: Cell>(
    simd: S,
    rule: MRule,
    worker_count: usize,
    job: &mut Job<T>,
) -> Result<(), Error> {
    let problem = job.problem;
    let mut arena = problem.allocate_cells::<T>(count_band_cells(problem, rule))?;
    let mut arena = align_cells(&mut arena);
    let make_band = |(max_m, width)| RaiseWindow::new(rule, max_m, width, &mut arena);
    let bands = iter_bands(problem, rule).map(make_band).collect();
    let mut shared = SharedInputs { problem, sums: RowSums::new(problem, 0, job.meter)?, bands };
    let mut workers = vec![sweep_unconstrained_column(simd, &shared, job)?; worker_count];

    let max_m = problem.columns.end - 1;
    let mut m = rule.get_max_take(max_m);
    while m >= rule.start {
        // Above `max_m`, M never limits a move, and the workers hold the unconstrained column already.
        let floor = if m > max_m { max_m } else { get_block_floor(rule, m) };
        let batch = (floor + 1).max((m + 1).saturating_sub(worker_count))..m + 1;
        let workers = &mut workers[..batch.len()];
        if m <= max_m {
            sweep_batch(simd, &shared, workers, batch.clone(), job)?;
            problem.report_columns(batch.start, job.meter);
        }
        let raises = batch.clone().zip(&*workers).rev().filter(|&(x, _)| x > rule.start);
        let raises: Vec<_> =
            raises.map(|(x, worker)| (Raise::new(rule, x), &worker.rows[..])).collect();
        run_for_each(worker_count, &mut shared.bands, |row, band| {
            push_raises(simd, row, band, &raises)
        });
        job.meter.record_work(0, problem.pile_count as u64)?;
        m = batch.start - 1;
    }
    Ok(())
}

#[simd]
fn sweep_unconstrained_column<S: Simd, T: Cell>(
    simd: S,
    shared: &SharedInputs<T>,
    Job { problem, retained, meter }: &mut Job<T>,
) -> Result<Worker<T>, Error> {
    let (mut rows, mut window) = (Vec::<Row<T>>::new(), Window::new(problem, meter)?);
    for row in 0..=problem.pile_count {
        let mut cells = Row::new(problem, row, meter)?;
        if let Some(previous) = rows.last() {
            window.add_row(simd, row - 1, previous, row);
            window.finish_row(simd, row, &mut cells, false, &shared.sums);
        } else {
            cells.fill(T::from_score(0));
        }
        retained.retain_row(UNCONSTRAINED_COLUMN, row, &cells);
        meter.record_work(problem.get_width(row) as u64, problem.get_width(row) as u64)?;
        rows.push(cells);
    }
    Ok(Worker { rows, window })
}

/// Computes the columns of `batch`, which lie in one block, a strip at a time.
fn sweep_batch<S: Simd, T: Cell>(
    simd: S,
    shared: &SharedInputs<T>,
    workers: &mut [Worker<T>],
    batch: Range<usize>,
    Job { problem, retained, meter }: &mut Job<T>,
) -> Result<(), Error> {
    for first in problem.get_rows(batch.start).step_by(batch.start) {
        let (mut older, mut strips) = (Vec::new(), Vec::new());
        for (m, Worker { rows, window }) in batch.clone().zip(&mut *workers) {
            let Range { start, end } = problem.get_rows(m);
            let end = end.min(first + batch.start);
            let (solved_rows, strip) = rows[..end].split_at_mut(start.max(first).min(end));
            older.push(&*solved_rows);
            strips.push((strip, window));
        }
        run_for_each(strips.len(), &mut strips, |index, (strip, window)| {
            sweep_strip(simd, shared, batch.start + index, &older[index..], strip, window);
        });
        for ((m, solved_rows), (strip, _)) in batch.clone().zip(older).zip(strips) {
            let mut state_count = 0;
            for (row, cells) in (solved_rows.len()..).zip(strip) {
                retained.retain_row(m, row, cells);
                state_count += problem.get_width(row) as u64;
            }
            meter.record_work(state_count, state_count)?;
        }
    }
    Ok(())
}

/// Computes a strip of column `m`. `older` has the rows before it, in this column and in each larger
/// one that has not been pushed to the bands yet.
#[simd]
fn sweep_strip<S: Simd, T: Cell>(
    simd: S,
    shared: &SharedInputs<T>,
    m: usize,
    older: &[&[Row<T>]],
    strip: &mut [Row<T>],
    window: &mut Window<T>,
) {
    if strip.is_empty() {
        return;
    }
    let first = older[0].len();
    for (row, cells) in (first..).zip(&mut *strip) {
        shared.bands[row].write_minimum(simd, m, cells);
        for (x, column) in (m..).zip(older).skip(1) {
            let (width, successors) = (shared.problem.get_width(row), &column[row - x]);
            let successors = [successors, &successors[x..]];
            update_cells!(simd, width, [cells], successors, |[old], [a, b]| [old.min(a).min(b)]);
        }
    }
    window.apply_older_rows(simd, older[0], strip, first, m);
    for (row, cells) in (first..).zip(strip) {
        window.finish_row(simd, row, cells, true, &shared.sums);
        window.add_row(simd, row, cells, row);
    }
}

#[simd]
fn push_raises<S: Simd, T: Cell>(
    simd: S,
    row: usize,
    band: &mut RaiseWindow<T>,
    raises: &[(Raise, &[Row<T>])],
) {
    for &(raise, column) in raises {
        if band.is_allowed(raise) {
            let successors = &column[row - raise.x];
            band.push_raise(simd, raise, [successors, &successors[raise.x..]]);
        }
    }
}
