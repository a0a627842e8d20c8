//! From the front, with fixed counts.
//!
//! g(r) = c·S(r) − min g(r − X) over the counts X. Each cell depends on the one before, so this is
//! one scalar chain: O(1) a state for a range, O(counts) for a set, with only the window in memory.

use std::iter::zip;

use minimax_core::{Error, Meter, Score};

use crate::sweep::{Cell, Job, Problem, UNCONSTRAINED_COLUMN};

pub(in crate::sweep) fn count_cells(problem: &Problem) -> usize {
    match problem.take_range() {
        (_, max_take) if !problem.rules.counts.is_range() => max_take.next_power_of_two(),
        (min_take, max_take) => min_take.next_power_of_two() + max_take,
    }
}

pub(in crate::sweep) fn sweep_cells<T: Cell>(job: &mut Job<T>) -> Result<(), Error> {
    let (problem, counts) = (job.problem, &job.problem.rules.counts);
    match problem.take_range() {
        (_, max_take) if !counts.is_range() => {
            let mut history = RingBuffer::new(max_take, job.meter)?;
            let counts: Vec<_> = counts.iter_up_to(problem.pile_count as u64).collect();
            sweep_rows(job, counts.len(), |newest| {
                history.push_cell(newest);
                let successors = counts.iter().map(|&count| history.get_previous(count as usize));
                successors.fold(T::INFINITY, T::min)
            })
        }
        // A short window stays in registers.
        (1, 1) => sweep_rows(job, 1, make_short_window::<T, 0>()),
        (1, 2) => sweep_rows(job, 1, make_short_window::<T, 1>()),
        (1, 3) => sweep_rows(job, 1, make_short_window::<T, 2>()),
        (1, 4) => sweep_rows(job, 1, make_short_window::<T, 3>()),
        (min_take, max_take) => {
            let mut history = RingBuffer::new(min_take, job.meter)?;
            let block = job.meter.allocate_table(max_take - min_take + 1, T::INFINITY)?;
            let mut push_cell = make_sliding_window(block);
            sweep_rows(job, 1, |newest| {
                history.push_cell(newest);
                push_cell(history.get_previous(min_take))
            })
        }
    }
}

/// Computes every cell. `find_min_successor` receives each cell in turn, and returns the minimum
/// successor of the next row.
#[inline(always)]
fn sweep_rows<T: Cell>(
    Job { problem, retained, meter }: &mut Job<T>,
    moves_per_row: usize,
    mut find_min_successor: impl FnMut(T) -> T,
) -> Result<(), Error> {
    let (pile_count, sums, weight) = (problem.pile_count, problem.sums(), problem.weight());
    let (retained_rows, retained) = retained.get_front(UNCONSTRAINED_COLUMN);
    let terminal_row_count = problem.take_range().0;
    let (mut row, mut cell) = (0, T::INFINITY);
    while row <= pile_count {
        // The rows of a segment are all terminal or all nonterminal, and all retained or all dropped.
        let poll_row = row + (1_usize << 16).div_ceil(moves_per_row.max(1));
        let boundaries = [terminal_row_count, retained_rows.start, poll_row].into_iter();
        let end = boundaries.filter(|&boundary| boundary > row).fold(pile_count + 1, usize::min);
        let segment = sums[pile_count + 1 - end..=pile_count - row].iter().rev();
        let segment = segment.map(|sum| sum - sums[pile_count]);
        let mut compute_cell = |sum: Score| {
            let minimum = find_min_successor(cell);
            cell = if row < terminal_row_count {
                T::from_score(problem.bias() * sum)
            } else {
                T::from_score(weight * sum).subtract_cell(minimum)
            };
            cell
        };
        match row.checked_sub(retained_rows.start) {
            Some(first) => zip(&mut retained[first..], segment)
                .for_each(|(cell, sum)| *cell = compute_cell(sum)),
            None => segment.for_each(|sum| _ = compute_cell(sum)),
        }
        meter.report_progress(end as u64, pile_count as u64 + 1);
        meter.record_work((end - row) as u64, ((end - row) * moves_per_row) as u64)?;
        row = end;
    }
    Ok(())
}

/// The minimum of each cell and the `OLDER` ones before it.
fn make_short_window<T: Cell, const OLDER: usize>() -> impl FnMut(T) -> T {
    // Entry i is the minimum of the last i + 1 cells. The next cell then waits for only one minimum.
    let mut minima = [T::INFINITY; OLDER];
    move |newest| {
        minima.iter_mut().fold(newest, |shorter, slot| newest.min(std::mem::replace(slot, shorter)))
    }
}

/// The minimum of the last `block.len()` cells, by van Herk's method: the window is a suffix of the
/// previous block and a prefix of the current one.
fn make_sliding_window<T: Cell>(mut block: Vec<T>) -> impl FnMut(T) -> T {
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
struct RingBuffer<T> {
    cells: Vec<T>,
    push_count: usize,
}

impl<T: Cell> RingBuffer<T> {
    fn new(length: usize, meter: &Meter) -> Result<Self, Error> {
        let cells = meter.allocate_table(length.next_power_of_two(), T::INFINITY)?;
        Ok(Self { cells, push_count: 0 })
    }

    #[inline(always)]
    fn push_cell(&mut self, cell: T) {
        let mask = self.cells.len() - 1;
        self.cells[self.push_count & mask] = cell;
        self.push_count += 1;
    }

    /// The newest cell is at `distance` 1.
    #[inline(always)]
    fn get_previous(&self, distance: usize) -> T {
        self.cells[self.push_count.wrapping_sub(distance) & (self.cells.len() - 1)]
    }
}
