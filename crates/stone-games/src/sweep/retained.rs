//! The cells that outlive a sweep.

use std::ops::Range;

use minimax_core::{Bytes, Error, Meter, Score, ZeroedCells};

use super::{
    cell::Cell,
    problem::{Problem, UNCONSTRAINED_COLUMN},
    shape::Shape,
};
use crate::Position;

/// What a kernel computes, where it writes the cells that are kept, and where it reports its work.
pub(super) struct Job<'a, T> {
    pub(super) problem: &'a Problem,
    pub(super) retained: &'a mut RetainedCells<T>,
    pub(super) meter: &'a mut Meter,
}

/// The location of the rows of one column.
#[derive(Clone, Default)]
struct Column {
    rows: Range<usize>,
    offset: usize,
}

/// The cells of a [`Shape`], by column and then by row.
pub(super) struct RetainedCells<T> {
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
        Ok(Self { shape, columns, cells: problem.allocate_cells(offset)? })
    }

    #[inline]
    fn get_column(&self, problem: &Problem, column: usize) -> Option<&Column> {
        let is_unconstrained = column == UNCONSTRAINED_COLUMN;
        self.columns.get(if is_unconstrained { 0 } else { column + 1 - problem.columns.start })
    }

    /// The index of the first cell of `row` in `column`, if that row is retained.
    #[inline]
    fn find_offset(&self, problem: &Problem, column: usize, row: usize) -> Option<usize> {
        let Column { rows, offset } = self.get_column(problem, column)?;
        rows.contains(&row).then(|| offset + self.shape.count_cells(problem, rows.start..row))
    }

    /// Copies the `cells` of a finished row that are within the shape.
    #[inline]
    pub(super) fn retain_row(&mut self, problem: &Problem, column: usize, row: usize, cells: &[T]) {
        if let Some(offset) = self.find_offset(problem, column, row) {
            let (target, width) = (&mut self.cells[offset..], problem.get_width(row));
            if self.shape.has_only_ends && problem.is_two_ended() {
                target[..2].copy_from_slice(&[cells[0], cells[width - 1]]);
            } else {
                target[..width].copy_from_slice(&cells[..width]);
            }
        }
    }

    /// The retained rows of a column whose rows have one cell each, and those cells.
    #[inline]
    pub(super) fn get_front(
        &mut self,
        problem: &Problem,
        column: usize,
    ) -> (Range<usize>, &mut [T]) {
        let Column { rows, offset } = self.get_column(problem, column).cloned().unwrap_or_default();
        (rows.clone(), &mut self.cells[offset..][..rows.len()])
    }

    /// The margin at `position`, if it is retained.
    #[inline]
    pub(super) fn get_value(&self, problem: &Problem, position: Position) -> Option<Score> {
        let (column, row, cell) = problem.locate_position(position)?;
        let index = match cell {
            _ if !self.shape.has_only_ends => cell,
            0 => 0,
            _ => (cell + 1 == problem.get_width(row)).then_some(1)?,
        };
        let cell: Score = self.cells[self.find_offset(problem, column, row)? + index].into();
        Some(cell - problem.bias() * problem.piles.sum(position.start..position.end))
    }

    /// Whether `position` and all its successors are retained.
    #[inline]
    pub(super) fn has_successors(&self, problem: &Problem, position: Position) -> bool {
        self.get_value(problem, position).is_some() && {
            let taken = problem.pile_count - position.count_remaining();
            Shape::cover_line(problem, taken).depth <= self.shape.depth
                && (taken == 0 || !self.shape.has_only_ends)
        }
    }
}
