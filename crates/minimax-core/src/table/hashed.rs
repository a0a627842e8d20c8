//! Collections of states that stay within the budget.

use std::{hash::Hash, ops::Deref};

use hashbrown::HashMap;

use crate::{Bytes, Error, Meter, Reservation, budget::estimate_owned_bytes};

pub(crate) struct HashedTable<S, T> {
    entries: HashMap<S, T>,
    /// For the buckets, and for what the states own.
    memory: Reservation,
}

impl<S, T> Default for HashedTable<S, T> {
    fn default() -> Self {
        Self { entries: HashMap::new(), memory: Reservation::default() }
    }
}

impl<S: Clone + Eq + Hash, T> HashedTable<S, T> {
    #[inline(always)]
    pub(crate) fn get_entry(&self, state: &S) -> Option<&T> {
        self.entries.get(state)
    }

    #[inline]
    pub(crate) fn set_entry(&mut self, state: &S, entry: T, meter: &Meter) -> Result<(), Error> {
        if self.entries.len() == self.entries.capacity() {
            // The bucket count doubles, and the old buckets live until their entries have moved.
            let old_bytes = Bytes(self.entries.allocation_size() as u64);
            let mut grow_table = || self.entries.try_reserve(1).is_ok();
            self.memory.allocate(old_bytes + old_bytes, meter, &mut grow_table)?;
            self.memory.release_bytes(Bytes(3 * old_bytes.0));
            self.memory.add_bytes(Bytes(self.entries.allocation_size() as u64), meter)?;
        }
        let owned_bytes = estimate_owned_bytes(state);
        self.memory.add_bytes(owned_bytes, meter)?;
        if self.entries.insert(state.clone(), entry).is_some() {
            self.memory.release_bytes(owned_bytes);
        }
        Ok(())
    }
}

pub(crate) struct StateList<S> {
    pub(crate) states: Vec<S>,
    memory: Reservation,
}

impl<S> Default for StateList<S> {
    fn default() -> Self {
        Self { states: Vec::new(), memory: Reservation::default() }
    }
}

impl<S: Hash> StateList<S> {
    #[inline]
    pub(crate) fn push_state(&mut self, state: S, meter: &Meter) -> Result<(), Error> {
        self.memory.add_bytes(estimate_owned_bytes(&state), meter)?;
        self.memory.push_item(&mut self.states, state, meter)
    }

    #[inline]
    pub(crate) fn pop_state(&mut self) -> Option<S> {
        self.states.pop().inspect(|state| self.memory.release_bytes(estimate_owned_bytes(state)))
    }
}

impl<S> Deref for StateList<S> {
    type Target = [S];

    fn deref(&self) -> &[S] {
        &self.states
    }
}
