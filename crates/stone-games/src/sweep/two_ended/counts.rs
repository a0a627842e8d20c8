//! From either end, with fixed counts.
//!
//! g(r, l) = c·S(r, l) − min(g(r − X, l), g(r − X, l + X)) over the counts X. That is O(1) a state
//! for a range and O(counts) for a set, storing only the rows that a move can still reach.

use std::collections::VecDeque;

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use minimax_core::{Error, Meter};

use super::{Row, RowSums, Window, count_row_cells};
use crate::sweep::{Cell, Job, Problem, UNCONSTRAINED_COLUMN, update_cells};

/// How the rows of a sweep are computed.
#[derive(Clone, Copy)]
struct Method {
    min_take: usize,
    max_take: usize,
    /// The number of stored rows. Each row reuses the buffer of the row this far before it.
    stored_row_count: usize,
    /// Without a window, each count is a pass over the row, which is faster for a few counts.
    has_window: bool,
    /// Whether rows leave the window. It is then rebuilt for each strip of as many rows as counts.
    is_sliding: bool,
}

impl Method {
    fn choose_method(problem: &Problem) -> Self {
        let (min_take, max_take) = problem.take_range();
        let has_window = problem.rules.counts.is_range() && max_take - min_take >= 4;
        let is_sliding = has_window && max_take < problem.pile_count;
        let stored_row_count = match (has_window, is_sliding) {
            (false, _) => max_take + 1,
            (true, false) => min_take,
            (true, true) => max_take,
        };
        Self { min_take, max_take, stored_row_count, has_window, is_sliding }
    }
}

/// The number of rows in a [`Frontier`], with those of its window.
pub(super) fn count_frontier_rows(problem: &Problem) -> usize {
    let method = Method::choose_method(problem);
    method.stored_row_count + 2 * usize::from(method.has_window)
}

pub(in crate::sweep) fn count_cells(problem: &Problem) -> usize {
    // Two more rows hold the sums.
    let row_count = count_frontier_rows(problem).min(problem.pile_count + 3) + 2;
    row_count.saturating_mul(count_row_cells(problem, row_count.saturating_sub(5) / 2))
}

pub(in crate::sweep) fn sweep_cells<T: Cell>(job: &mut Job<T>) -> Result<(), Error> {
    advance_to_row(&mut Frontier::new(job.problem, job.meter)?, job.problem.pile_count + 1, job)
}

/// Computes the rows before `end`.
pub(super) fn advance_to_row<T: Cell>(
    frontier: &mut Frontier<T>,
    end: usize,
    job: &mut Job<T>,
) -> Result<(), Error> {
    dispatch!(job.problem.tuning.level, simd => advance_frontier(simd, frontier, end, job))
}

/// All that a sweep needs to continue from `next_row`.
pub(super) struct Frontier<T> {
    method: Method,
    next_row: usize,
    /// The rows just before `next_row`.
    rows: VecDeque<Row<T>>,
    window: Option<Window<T>>,
}

impl<T: Cell> Frontier<T> {
    pub(super) fn new(problem: &Problem, meter: &Meter) -> Result<Self, Error> {
        let method = Method::choose_method(problem);
        let window = method.has_window.then(|| Window::new(problem, meter)).transpose()?;
        Ok(Self { method, next_row: 0, rows: VecDeque::new(), window })
    }

    /// A copy for `problem`, whose root is a part of this one's that starts `offset` piles later.
    pub(super) fn slice_frontier(
        &self,
        problem: &Problem,
        offset: usize,
        meter: &Meter,
    ) -> Result<Self, Error> {
        let rows = (self.next_row - self.rows.len()..).zip(&self.rows).map(|(row, cells)| {
            Row::collect_cells(problem, row, cells[offset..].iter().copied(), meter)
        });
        let window = self.window.as_ref();
        let window =
            window.map(|window| window.slice_window(problem, self.next_row, offset, meter));
        Ok(Self { rows: rows.collect::<Result<_, _>>()?, window: window.transpose()?, ..*self })
    }
}

#[simd]
fn advance_frontier<S: Simd, T: Cell>(
    simd: S,
    Frontier { method, next_row, rows, window }: &mut Frontier<T>,
    end_row: usize,
    Job { problem, retained, meter }: &mut Job<T>,
) -> Result<(), Error> {
    let (Method { min_take, max_take, .. }, pile_count) = (*method, problem.pile_count as u64);
    let sums = RowSums::new(problem, *next_row, meter)?;
    for row in std::mem::replace(next_row, end_row)..end_row {
        let mut is_bounded = false;
        if let Some(window) = window.as_mut().filter(|_| row >= min_take) {
            if method.is_sliding && row > max_take {
                let strip_index = (row - min_take) % (max_take - min_take + 1);
                if strip_index == 0 {
                    let older = &mut rows.make_contiguous()[..max_take - min_take];
                    window.replace_with_bounds(simd, older, row, max_take);
                }
                is_bounded = strip_index < max_take - min_take;
            }
            window.add_row(simd, row - min_take, &rows[rows.len() - min_take], row);
        }
        let mut cells = match rows.pop_front_if(|_| row >= method.stored_row_count) {
            Some(cells) => cells,
            None => Row::new(problem, row, meter)?,
        };
        let (width, mut pass_count) = (problem.get_width(row) as u64, 1);
        if row < min_take {
            let bounds = problem.sums().iter().zip(&problem.sums()[row..]);
            for (cell, (from, to)) in cells.iter_mut().zip(bounds) {
                *cell = T::from_score(problem.bias() * (from - to));
            }
        } else if let Some(window) = window {
            window.finish_row(simd, row, &mut cells, is_bounded, &sums);
        } else {
            pass_count = apply_each_count(simd, problem, row, rows, &mut cells, &sums);
        }
        retained.retain_row(UNCONSTRAINED_COLUMN, row, &cells);
        rows.push_back(cells);
        meter.report_progress(pile_count.pow(2) - (width - 1).pow(2), pile_count.pow(2));
        meter.record_work(width, width * pass_count)?;
    }
    Ok(())
}

/// Computes the `cells` of a nonterminal `row` from the `older` rows, and returns the number of passes.
#[inline(always)]
fn apply_each_count<S: Simd, T: Cell>(
    simd: S,
    problem: &Problem,
    row: usize,
    older: &VecDeque<Row<T>>,
    cells: &mut [T],
    sums: &RowSums<T>,
) -> u64 {
    let (counts, [from, to]) = (&problem.rules.counts, sums.get_bounds(row));
    let pass_count = counts.count_up_to(row as u64);
    for (pass, count) in (1..).zip(counts.iter_up_to(row as u64)) {
        let successors = &older[older.len() - count as usize];
        let sources = [successors, &successors[count as usize..], from, to];
        update_cells!(simd, problem.get_width(row), [cells], sources, |[old], [a, b, from, to]| {
            let minimum = if pass == 1 { a.min(b) } else { old.min(a).min(b) };
            [if pass == pass_count { from - to - minimum } else { minimum }]
        });
    }
    pass_count
}
