//! Queries on a game with fixed counts, without its table.
//!
//! One sweep saves its frontier every B rows. A query then sweeps only the triangle between its position
//! and a checkpoint, which has O(B²) cells. For n piles and a frontier of k rows, the checkpoints have
//! k·n²/2B cells, so the memory can be as low as O((k·n²)^⅔). With short moves, a whole line adds
//! O(nB) to the time.

use minimax_core::{Bytes, Error};

use super::{
    count_row_cells,
    counts::{Frontier, advance_to_row, count_frontier_rows},
};
use crate::{
    Counts, Position,
    sweep::{Cell, Job, Problem, RetainedCells, Shape},
};

pub(in crate::sweep) struct Checkpoints<T> {
    root: Position,
    /// The counts at `root`. They depend on its M where the game has one that never changes.
    counts: Counts,
    interval: usize,
    /// The frontier before each positive multiple of `interval`.
    frontiers: Vec<Frontier<T>>,
    pub(in crate::sweep) bytes: Bytes,
}

/// The number of rows below a position that a query computes at least: those of its successors, unless
/// they span several checkpoints.
fn get_min_depth(problem: &Problem, interval: usize) -> usize {
    problem.take_range().1.min(interval)
}

impl<T: Cell> Checkpoints<T> {
    fn estimate_checkpoint_bytes(problem: &Problem, interval: usize) -> Bytes {
        let frontier_row_count = count_frontier_rows(problem);
        let cell_counts = (interval..=problem.pile_count).step_by(interval).map(|row| {
            let row_count = frontier_row_count.min(row + 2);
            row_count.saturating_mul(count_row_cells(problem, row.saturating_sub(row_count / 2)))
        });
        Bytes::of::<T>(cell_counts.fold(0, usize::saturating_add))
    }

    /// The memory for the checkpoints and one query. `interval` is at most half the number of piles.
    pub(in crate::sweep) fn estimate_bytes(problem: &Problem, interval: usize) -> Bytes {
        let shape = Shape::from_depth(interval + get_min_depth(problem, interval));
        Self::estimate_checkpoint_bytes(problem, interval)
            + RetainedCells::<T>::estimate_bytes(problem, shape)
    }

    /// Sweeps `problem`, with a checkpoint after every `interval` rows.
    pub(in crate::sweep) fn record_sweep(interval: usize, job: &mut Job<T>) -> Result<Self, Error> {
        let problem = job.problem;
        let (mut frontier, mut frontiers) = (Frontier::new(problem, job.meter)?, Vec::new());
        for end_row in (interval..=problem.pile_count).step_by(interval) {
            advance_to_row(&mut frontier, end_row, job)?;
            frontiers.push(frontier.slice_frontier(problem, 0, job.meter)?);
        }
        advance_to_row(&mut frontier, problem.pile_count + 1, job)?;
        let (bytes, counts) =
            (Self::estimate_checkpoint_bytes(problem, interval), problem.rules.counts.clone());
        Ok(Self { root: problem.root, counts, interval, frontiers, bytes })
    }

    /// The rows that a resumed sweep of `problem` computes, if the checkpoints include its root.
    pub(in crate::sweep) fn get_resumed_shape(&self, problem: &Problem) -> Option<Shape> {
        let last_row = problem.pile_count.saturating_sub(get_min_depth(problem, self.interval));
        let is_included = self.root.contains_piles_of(problem.root)
            && problem.rules.m.is_none()
            && self.counts == problem.rules.counts;
        let first_row = last_row - last_row % self.interval;
        is_included.then(|| Shape::from_depth(problem.pile_count - first_row))
    }

    /// Runs `job`, whose shape is from [`get_resumed_shape`](Self::get_resumed_shape).
    pub(in crate::sweep) fn resume_sweep(&self, job: &mut Job<T>) -> Result<(), Error> {
        let (problem, offset) = (job.problem, job.problem.root.start - self.root.start);
        let mut frontier = match (problem.pile_count - job.retained.shape.depth) / self.interval {
            0 => Frontier::new(problem, job.meter)?,
            count => self.frontiers[count - 1].slice_frontier(problem, offset, job.meter)?,
        };
        advance_to_row(&mut frontier, problem.pile_count + 1, job)
    }
}
