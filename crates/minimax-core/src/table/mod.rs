//! Where the values of solved states are stored.

mod cell_set;
pub(crate) mod cells;

mod hashed;
pub(crate) mod numbering;
mod zeroed;

use std::{fmt::Debug, hash::Hash, marker::PhantomData};

pub use self::zeroed::ZeroedCells;
pub(crate) use self::{
    cell_set::CellSet,
    hashed::{HashedTable, StateList},
};
use crate::{Error, Layout, Meter, Score, Shape};

/// One cell for each cell of a layout.
pub(crate) struct DenseTable<S, L> {
    pub(crate) layout: L,
    pub(crate) shape: Shape,
    /// It is empty until the table is allocated.
    pub(crate) cells: cells::Cells,
    state: PhantomData<fn(S)>,
}

impl<S: Clone + Eq, L: Layout<S>> DenseTable<S, L> {
    fn new(layout: L) -> Self {
        let (cells, state) = Default::default();
        Self { shape: numbering::make_shape(&layout), layout, cells, state }
    }

    #[inline(always)]
    pub(crate) fn find_position(&self, state: &S) -> Option<usize> {
        numbering::find_position(&self.layout, &self.shape, state)
    }

    #[inline(always)]
    pub(crate) fn get_value(&self, state: &S) -> Option<Score> {
        self.cells.get_value(self.find_position(state)?)
    }

    /// The states of the chunk of cells from `first` on, whose entries pass `is_selected`.
    pub(crate) fn list_chunk(
        &self,
        first: usize,
        is_selected: fn(Option<Score>) -> bool,
    ) -> Vec<S> {
        let positions = first..self.shape.cell_count.min(first + numbering::CHUNK_LENGTH);
        let is_selected = |position| is_selected(self.cells.get_value(position));
        numbering::list_states(&self.layout, &self.shape, positions, &is_selected)
    }

    /// The state at `position`, if that cell has one.
    pub(crate) fn find_state(&self, position: usize) -> Option<S> {
        numbering::list_states(&self.layout, &self.shape, position..position + 1, &|_| true).pop()
    }
}

/// A boxed error keeps the move loops small.
type Lookup = Result<Option<Score>, Box<Error>>;

/// A map from states to values: dense if it has a layout, and else hashed.
pub(crate) struct Table<S, L> {
    pub(crate) dense: Option<DenseTable<S, L>>,
    pub(crate) hashed: HashedTable<S, Score>,
}

impl<S: Clone + Eq + Hash + Debug, L: Layout<S>> Table<S, L> {
    pub(crate) fn new(layout: Option<L>) -> Self {
        Self { dense: layout.map(DenseTable::new), hashed: HashedTable::default() }
    }

    /// Allocates what [`set_value`](Self::set_value) needs, unless that is done.
    pub(crate) fn allocate_table(&mut self, meter: &Meter) -> Result<(), Error> {
        match &mut self.dense {
            Some(DenseTable { shape, cells, .. }) if cells.window() != (0..shape.cell_count) => {
                cells.reset_cells(shape.cell_count, meter)
            }
            _ => Ok(()),
        }
    }

    /// The value of `state`, or `None` if it is unsolved. It is an error if a layout has no cell for it.
    #[inline(always)]
    pub(crate) fn get_value(&self, state: &S) -> Lookup {
        let Some(dense) = &self.dense else { return Ok(self.hashed.get_entry(state).copied()) };
        match dense.get_value(state) {
            // The clone lets the move loop keep `state` in registers.
            None if !numbering::has_cell(&dense.layout, state) => {
                Err(numbering::make_cell_error(&dense.layout, &state.clone()).into())
            }
            value => Ok(value),
        }
    }

    /// As [`get_value`](Self::get_value), where an error also names `state`.
    #[inline(always)]
    pub(crate) fn get_successor_value(&self, state: &S, next: &S) -> Lookup {
        self.get_value(next).map_err(|error| error.with_predecessor(state).into())
    }

    #[inline(always)]
    pub(crate) fn find_position(&self, state: &S) -> Option<usize> {
        self.dense.as_ref()?.find_position(state)
    }

    #[inline(always)]
    pub(crate) fn set_value(
        &mut self,
        key: &S,
        value: Score,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        match (self.find_position(key), &mut self.dense) {
            (Some(position), Some(dense)) => dense.cells.set_value(position, value, meter),
            _ => self.hashed.set_entry(key, value, meter),
        }
    }
}
