//! The cells that outlive a sweep.

use std::ops::Range;

use minimax_core::{Bytes, Error, Meter, Score, ZeroedCells};

use super::{Cell, Problem, UNCONSTRAINED_COLUMN};
use crate::Position;

/// What a kernel computes, where it writes the cells that are kept, and where it reports its work.
pub(super) struct Job<'a, T> {
    pub(super) problem: &'a Problem,
    pub(super) retained: &'a mut RetainedCells<T>,
    pub(super) meter: &'a mut Meter,
}

/// The cells with at most `depth` piles taken.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) depth: usize,
    /// Whether a row has only its first and last cell, which are all that the root's moves reach.
    has_only_ends: bool,
}

impl Shape {
    pub(super) fn from_depth(depth: usize) -> Self {
        Self { depth, has_only_ends: false }
    }

    /// The shape with every move of a line until `taken` piles are gone.
    pub(super) fn cover_line(problem: &Problem, taken: usize) -> Self {
        Self::from_depth(taken + problem.rules.get_take_bound(problem.pile_count, taken))
    }

    /// The shape with the root and its successors.
    pub(super) fn cover_first_moves(problem: &Problem) -> Self {
        Self { has_only_ends: true, ..Self::cover_line(problem, 0) }
    }

    /// The rows within the shape, for each column that has some.
    fn iter_columns(self, problem: &Problem) -> impl Iterator<Item = Range<usize>> {
        let min_row = problem.pile_count - self.depth;
        let get_rows = move |column| {
            let rows = problem.get_rows(column);
            rows.start.max(min_row)..rows.end
        };
        let constrained =
            problem.columns.clone().map(get_rows).take_while(move |rows| rows.end > min_row);
        std::iter::once(get_rows(UNCONSTRAINED_COLUMN)).chain(constrained)
    }

    /// The number of cells in `rows` of one column.
    #[inline]
    fn count_cells(self, problem: &Problem, rows: Range<usize>) -> usize {
        let count_cells_from = |row| {
            let row_count: usize = problem.pile_count + 1 - row;
            match (problem.is_two_ended(), self.has_only_ends) {
                (false, _) => row_count,
                (true, true) => 2 * row_count,
                (true, false) => row_count.saturating_mul(row_count + 1) / 2,
            }
        };
        count_cells_from(rows.start).saturating_sub(count_cells_from(rows.end))
    }
}

/// The location of the rows of one column.
#[derive(Clone, Default)]
struct Column {
    rows: Range<usize>,
    offset: usize,
}

/// The cells of a [`Shape`], by column and then by row.
pub(super) struct RetainedCells<T> {
    problem: Problem,
    pub(super) shape: Shape,
    columns: Vec<Column>,
    cells: ZeroedCells<T>,
}

impl<T: Cell> RetainedCells<T> {
    pub(super) fn estimate_bytes(problem: &Problem, shape: Shape) -> Bytes {
        shape.iter_columns(problem).fold(Bytes(0), |bytes, rows| {
            bytes + Bytes::of::<T>(shape.count_cells(problem, rows)) + Bytes::of::<Column>(1)
        })
    }

    pub(super) fn new(problem: &Problem, shape: Shape) -> Result<Self, Error> {
        let mut offset = 0;
        let make_column = |rows: Range<usize>| {
            let column = Column { rows: rows.clone(), offset };
            offset += shape.count_cells(problem, rows);
            column
        };
        let columns = shape.iter_columns(problem).map(make_column).collect();
        let cells = problem.allocate_cells(offset)?;
        Ok(Self { problem: problem.clone(), shape, columns, cells })
    }

    #[inline]
    fn get_column(&self, column: usize) -> Option<&Column> {
        let is_unconstrained = column == UNCONSTRAINED_COLUMN;
        self.columns.get(if is_unconstrained { 0 } else { column + 1 - self.problem.columns.start })
    }

    /// The index of the first cell of `row` in `column`, if that row is retained.
    #[inline]
    fn find_offset(&self, column: usize, row: usize) -> Option<usize> {
        let Column { rows, offset } = self.get_column(column)?;
        rows.contains(&row).then(|| offset + self.shape.count_cells(&self.problem, rows.start..row))
    }

    /// Copies the `cells` of a finished row that are within the shape.
    #[inline]
    pub(super) fn retain_row(&mut self, column: usize, row: usize, cells: &[T]) {
        if let Some(offset) = self.find_offset(column, row) {
            let (target, width) = (&mut self.cells[offset..], self.problem.get_width(row));
            if self.shape.has_only_ends && self.problem.is_two_ended() {
                target[..2].copy_from_slice(&[cells[0], cells[width - 1]]);
            } else {
                target[..width].copy_from_slice(&cells[..width]);
            }
        }
    }

    /// The retained rows of a column whose rows have one cell each, and those cells.
    #[inline]
    pub(super) fn get_front(&mut self, column: usize) -> (Range<usize>, &mut [T]) {
        let Column { rows, offset } = self.get_column(column).cloned().unwrap_or_default();
        (rows.clone(), &mut self.cells[offset..][..rows.len()])
    }

    /// The margin at `position`, if it is retained.
    #[inline]
    pub(super) fn get_value(&self, position: Position) -> Option<Score> {
        let problem = &self.problem;
        let (column, row, cell) = problem.locate_position(position)?;
        let index = match cell {
            _ if !self.shape.has_only_ends => cell,
            0 => 0,
            _ => (cell + 1 == problem.get_width(row)).then_some(1)?,
        };
        let cell: Score = self.cells[self.find_offset(column, row)? + index].into();
        Some(cell - problem.bias() * problem.piles.sum(position.start..position.end))
    }

    /// Whether `position` and all its successors are retained.
    #[inline]
    pub(super) fn has_successors(&self, position: Position) -> bool {
        self.get_value(position).is_some() && {
            let taken = self.problem.pile_count - position.count_remaining();
            Shape::cover_line(&self.problem, taken).depth <= self.shape.depth
                && (taken == 0 || !self.shape.has_only_ends)
        }
    }
}
