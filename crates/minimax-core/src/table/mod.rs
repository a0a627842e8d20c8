//! Where the values of solved states are stored.

mod cell_set;
pub(crate) mod cells;
mod dense;
mod hashed;
pub(crate) mod numbering;
mod zeroed;

use std::{fmt::Debug, hash::Hash};

pub use self::zeroed::ZeroedCells;
pub(crate) use self::{
    cell_set::CellSet,
    dense::DenseTable,
    hashed::{HashedTable, StateList},
};
use crate::{Error, Layout, Meter, Score};

/// A map from states to values: dense if it has a layout, and else hashed.
pub(crate) struct Table<S, L> {
    pub(crate) dense: Option<DenseTable<L>>,
    pub(crate) hashed: HashedTable<S, Score>,
}

impl<S: Clone + Eq + Hash + Debug, L: Layout<S>> Table<S, L> {
    pub(crate) fn new(layout: Option<L>) -> Self {
        Self { dense: layout.map(DenseTable::new), hashed: HashedTable::default() }
    }

    /// Allocates what [`set_value`](Self::set_value) needs, unless that is done.
    pub(crate) fn allocate_table(&mut self, meter: &Meter) -> Result<(), Error> {
        self.dense.as_mut().map_or(Ok(()), |dense| dense.allocate_cells(meter))
    }

    /// The value of `state`, or `None` if it is unsolved. It is an error if a layout has no cell for it.
    #[inline(always)]
    pub(crate) fn get_value(&self, state: &S) -> Result<Option<Score>, Box<Error>> {
        match &self.dense {
            Some(dense) => dense.get_checked_value(state),
            None => Ok(self.hashed.get_entry(state).copied()),
        }
    }

    #[inline(always)]
    pub(crate) fn set_value(
        &mut self,
        state: &S,
        value: Score,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        match self.dense.as_mut().and_then(|dense| Some((dense.find_position(state)?, dense))) {
            Some((position, dense)) => dense.cells.set_value(position, value, meter),
            None => self.hashed.set_entry(state, value, meter),
        }
    }
}
