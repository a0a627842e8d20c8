//! Where the values of solved states are stored.

pub(crate) mod cells;
mod dense;
mod fill_order;
mod hashed;

pub(crate) use self::{
    dense::{DenseTable, LayerWindow},
    fill_order::FillOrder,
    hashed::HashedTable,
};
use crate::{Error, Meter, Score};

/// A map from states to values.
pub(crate) trait Table<S>: Send {
    /// Allocates what [`set_value`](Self::set_value) needs, unless that is done.
    fn allocate_table(&mut self, _meter: &mut Meter) -> Result<(), Error> {
        Ok(())
    }

    /// The value of `state`, or `None` if it is unsolved. It is an error if the table has no cell
    /// for `state`.
    fn get_value(&self, state: &S) -> Result<Option<Score>, Box<Error>>;

    /// Stores the value of `state`, for which [`get_value`](Self::get_value) has succeeded.
    fn set_value(&mut self, state: &S, value: Score, meter: &mut Meter) -> Result<(), Error>;
}
