//! The cells of a dense table, and their order.

use std::{fmt, ops::Range};

/// The most coordinates that a grid may have.
pub const MAX_AXIS_COUNT: usize = 32;

/// The length of each axis of a table, and a lexicographic order of its cells: a permutation of the
/// axes, each ascending or descending. A cell's index in that order is its position.
///
/// The methods for move loops take the count of axes, so that a constant one unrolls them.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub(crate) axis_count: usize,
    pub(crate) lengths: [usize; MAX_AXIS_COUNT],
    /// By axis, the change in position when its coordinate rises by 1.
    pub(crate) strides: [isize; MAX_AXIS_COUNT],
    /// The axes, innermost first.
    pub(crate) axes: [u8; MAX_AXIS_COUNT],
    /// The position of the cell whose coordinates are all 0.
    origin: usize,
    pub(crate) cell_count: usize,
}

/// The positions of equally spaced cells, from [`Shape::find_range`].
#[derive(Clone, Copy, Debug)]
pub struct CellRange {
    pub(crate) low: usize,
    pub(crate) high: usize,
    pub(crate) stride: usize,
    pub(crate) length: usize,
}

impl CellRange {
    pub(crate) fn from_position(position: usize) -> Self {
        Self { low: position, high: position, stride: 0, length: 1 }
    }

    #[inline(always)]
    pub(crate) fn iter_positions(self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.length).map(move |index| self.low + index * self.stride)
    }
}

impl Shape {
    /// The axes in their given order, all ascending.
    pub(crate) fn new(axis_lengths: impl Iterator<Item = usize>) -> Self {
        let mut shape = Self { lengths: [1; _], ..Self::default() };
        for length in axis_lengths {
            shape.lengths[shape.axis_count] = length;
            shape.axis_count += 1;
        }
        shape.arrange_axes(&mut (0..shape.axis_count).rev().map(|axis| (axis, false)));
        shape
    }

    /// Adopts an order: each axis, innermost first, and whether it descends.
    pub(crate) fn arrange_axes(&mut self, order: &mut dyn Iterator<Item = (usize, bool)>) {
        // If this wraps, `cell_count` saturates, and no table is allocated.
        (self.origin, self.cell_count) = (0, 1);
        for (depth, (axis, is_descending)) in order.enumerate() {
            let stride = self.cell_count;
            (self.axes[depth], self.strides[axis]) = (axis as u8, stride as isize);
            if is_descending {
                self.strides[axis] = (stride as isize).wrapping_neg();
                self.origin = self.origin.wrapping_add(stride.wrapping_mul(self.lengths[axis] - 1));
            }
            self.cell_count = stride.saturating_mul(self.lengths[axis]);
        }
    }

    /// The position of the cell whose coordinates `get_coordinate` gives by axis, if there is one.
    #[inline(always)]
    pub fn find_position(
        &self,
        axis_count: usize,
        get_coordinate: impl Fn(usize) -> usize,
    ) -> Option<usize> {
        let mut position = self.origin;
        for axis in 0..axis_count.min(MAX_AXIS_COUNT) {
            let coordinate = get_coordinate(axis);
            if coordinate >= self.lengths[axis] {
                return None;
            }
            position = position.wrapping_add(coordinate.wrapping_mul(self.strides[axis] as usize));
        }
        Some(position)
    }

    /// The cells `first + k × step` for each `k` below `length`, if all are in the table. `get_terms`
    /// gives `(first, step)` by axis, and `length` is from 1 to 2^63.
    #[inline(always)]
    pub fn find_range(
        &self,
        axis_count: usize,
        length: u64,
        get_terms: impl Fn(usize) -> (i64, i64),
    ) -> Option<CellRange> {
        let (mut first, mut step) = (self.origin, 0_usize);
        for axis in 0..axis_count.min(MAX_AXIS_COUNT) {
            let (start, slope) = get_terms(axis);
            // `start` is checked too, so a sum that wraps is negative.
            let end = start.wrapping_add(slope.checked_mul((length - 1) as i64)?);
            if (start as u64).max(end as u64) >= self.lengths[axis] as u64 {
                return None;
            }
            let stride = self.strides[axis] as usize;
            first = first.wrapping_add((start as usize).wrapping_mul(stride));
            step = step.wrapping_add((slope as usize).wrapping_mul(stride));
        }
        let last = first.wrapping_add(step.wrapping_mul((length - 1) as usize));
        Some(CellRange {
            low: first.min(last),
            high: first.max(last),
            stride: (step as isize).unsigned_abs(),
            length: if step == 0 { 1 } else { length as usize },
        })
    }

    pub(crate) fn find_coordinates(&self, mut position: usize) -> [usize; MAX_AXIS_COUNT] {
        let mut coordinates = [0; MAX_AXIS_COUNT];
        for axis in self.axes[..self.axis_count].iter().map(|&axis| usize::from(axis)) {
            let length = self.lengths[axis];
            let offset = position % length;
            coordinates[axis] = if self.strides[axis] < 0 { length - 1 - offset } else { offset };
            position /= length;
        }
        coordinates
    }

    /// Calls `visit` with each of `positions` and its coordinates.
    /// It stops at the first error.
    #[inline(always)]
    pub fn visit_cells<E>(
        &self,
        axis_count: usize,
        positions: Range<usize>,
        mut visit: impl FnMut(usize, &[usize]) -> Result<(), E>,
    ) -> Result<(), E> {
        // With a constant count, `current` has only constant indexes and stays in registers.
        let start = self.find_coordinates(positions.start);
        let mut current = [0; MAX_AXIS_COUNT];
        let current = &mut current[..axis_count];
        current.copy_from_slice(&start[..axis_count]);
        for position in positions {
            visit(position, current)?;
            // Advance the innermost axis, and carry into the outer ones.
            'carry: for depth in 0..axis_count {
                for (axis, coordinate) in current.iter_mut().enumerate() {
                    if usize::from(self.axes[depth]) == axis {
                        let is_descending = self.strides[axis] < 0;
                        *coordinate =
                            coordinate.wrapping_add_signed(if is_descending { -1 } else { 1 });
                        if *coordinate < self.lengths[axis] {
                            break 'carry;
                        }
                        *coordinate = if is_descending { self.lengths[axis] - 1 } else { 0 };
                    }
                }
            }
        }
        Ok(())
    }
}

/// The range of each coordinate.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let axes =
            self.lengths[..self.axis_count].iter().map(|length| format!("0..={}", length - 1));
        f.write_str(&axes.collect::<Vec<_>>().join(", "))
    }
}
