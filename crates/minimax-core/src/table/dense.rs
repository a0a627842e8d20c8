//! A table with one cell for each cell of a layout.

use std::fmt::Debug;

use super::{cells::Cells, numbering};
use crate::{Error, Layout, Meter, Score, Shape};

pub(crate) struct DenseTable<L> {
    pub(crate) layout: L,
    pub(crate) shape: Shape,
    /// It is empty until the table is allocated.
    pub(crate) cells: Cells,
}

impl<L> DenseTable<L> {
    pub(crate) fn new<S>(layout: L) -> Self
    where
        L: Layout<S>,
    {
        Self { shape: numbering::make_shape(&layout), layout, cells: Cells::default() }
    }

    /// Allocates every cell, unless that is done.
    pub(crate) fn allocate_cells(&mut self, meter: &Meter) -> Result<(), Error> {
        match self.cells.window() == (0..self.shape.cell_count) {
            true => Ok(()),
            false => self.cells.reset_cells(self.shape.cell_count, meter),
        }
    }

    #[inline(always)]
    pub(crate) fn find_position<S: Eq>(&self, state: &S) -> Option<usize>
    where
        L: Layout<S>,
    {
        numbering::find_position(&self.layout, &self.shape, state)
    }

    #[inline(always)]
    pub(crate) fn get_value<S: Eq>(&self, state: &S) -> Option<Score>
    where
        L: Layout<S>,
    {
        self.cells.get_value(self.find_position(state)?)
    }

    /// As [`get_value`](Self::get_value), with an error if `state` has no cell.
    #[inline(always)]
    pub(crate) fn get_checked_value<S: Clone + Eq + Debug>(
        &self,
        state: &S,
    ) -> Result<Option<Score>, Box<Error>>
    where
        L: Layout<S>,
    {
        match self.get_value(state) {
            // The clone lets the move loop keep `state` in registers.
            None if !numbering::has_cell(&self.layout, state) => {
                Err(numbering::make_cell_error(&self.layout, &state.clone()).into())
            }
            value => Ok(value),
        }
    }

    /// The solved states with their values, in the order of the cells of `order`.
    pub(crate) fn iter_values<'a, S: Clone + Eq + 'a, T: 'a>(
        &'a self,
        order: Shape,
        select: impl Fn(&S, Score) -> Option<T> + 'a,
    ) -> impl Iterator<Item = T>
    where
        L: Layout<S>,
    {
        numbering::select_states(&self.layout, order, move |state| {
            select(state, self.get_value(state)?)
        })
    }
}
