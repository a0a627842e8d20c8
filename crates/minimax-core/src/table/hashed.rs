//! A hash table of states that stays within the budget.

use std::{fmt::Debug, hash::Hash};

use hashbrown::HashMap;

use super::Table;
use crate::{Bytes, Error, Meter, Score, budget::estimate_owned_bytes, error::Fault};

pub(crate) struct HashedTable<S, T> {
    entries: HashMap<S, T>,
    /// The memory of the buckets and of what the states own, as declared to the meter.
    declared_bytes: Bytes,
}

impl<S, T> Default for HashedTable<S, T> {
    fn default() -> Self {
        Self { entries: HashMap::new(), declared_bytes: Bytes(0) }
    }
}

impl<S: Clone + Eq + Hash, T> HashedTable<S, T> {
    #[inline(always)]
    pub(crate) fn get_entry(&self, state: &S) -> Option<&T> {
        self.entries.get(state)
    }

    #[inline(always)]
    pub(crate) fn set_entry(
        &mut self,
        state: &S,
        entry: T,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        if self.entries.len() == self.entries.capacity() {
            self.grow_buckets(meter)?;
        }
        let owned_bytes = estimate_owned_bytes(state);
        if owned_bytes > Bytes(0) {
            meter.check_additional_bytes(owned_bytes)?;
        }
        if self.entries.insert(state.clone(), entry).is_none() && owned_bytes > Bytes(0) {
            let total = self.declared_bytes + owned_bytes;
            meter.resize_table(&mut self.declared_bytes, total)?;
        }
        Ok(())
    }

    #[cold]
    fn grow_buckets(&mut self, meter: &mut Meter) -> Result<(), Error> {
        // The bucket count doubles, and the old buckets live until their entries have moved.
        let old_bytes = self.entries.allocation_size() as u64;
        let (total, new_bytes) = (self.declared_bytes, Bytes(2 * old_bytes));
        meter.resize_table(&mut self.declared_bytes, total + new_bytes)?;
        let result =
            self.entries.try_reserve(1).map_err(|_| meter.make_allocation_error(new_bytes));
        let added_bytes = Bytes(self.entries.allocation_size() as u64 - old_bytes);
        meter.resize_table(&mut self.declared_bytes, total + added_bytes).and(result)
    }
}

/// `T` is `i8` if the game's bounds fit one, and otherwise `Score`.
impl<S, T> Table<S> for HashedTable<S, T>
where
    S: Clone + Eq + Hash + Debug + Send,
    T: Copy + Send + Into<Score> + TryFrom<Score>,
{
    #[inline(always)]
    fn get_value(&self, state: &S) -> Result<Option<Score>, Box<Error>> {
        Ok(self.get_entry(state).map(|&value| value.into()))
    }

    #[inline(always)]
    fn set_value(&mut self, state: &S, value: Score, meter: &mut Meter) -> Result<(), Error> {
        let entry = value.try_into().map_err(|_| Fault::OutOfBounds.make_state_error(state))?;
        self.set_entry(state, entry, meter)
    }
}
