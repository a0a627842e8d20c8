//! Memory accounting: each table, stack and list holds a share of the budget until it is dropped.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use zerocopy::FromZeros;

use super::{Bytes, Meter};
use crate::Error;

/// The memory of one solve and its queries.
#[derive(Debug, Default)]
pub(super) struct Account {
    pub(super) limit: AtomicU64,
    pub(super) used: AtomicU64,
    pub(super) peak: AtomicU64,
}

/// A share of a [`Budget`](super::Budget)'s memory. It starts empty, and dropping it releases it.
#[derive(Debug, Default)]
pub struct Reservation {
    /// That of the first meter, because a solver creates its tables before it has one.
    account: Option<Arc<Account>>,
    bytes: u64,
}

#[expect(
    clippy::missing_errors_doc,
    reason = "each fails with `Error::Memory`, and changes nothing"
)]
impl Reservation {
    /// The size of the share.
    pub fn bytes(&self) -> Bytes {
        Bytes(self.bytes)
    }

    /// Reserves `bytes` more.
    #[inline]
    pub fn add_bytes(&mut self, bytes: Bytes, meter: &Meter) -> Result<(), Error> {
        if bytes.0 > 0 { self.set_bytes(self.bytes() + bytes, meter) } else { Ok(()) }
    }

    /// Releases `bytes` of the share.
    #[inline]
    pub fn release_bytes(&mut self, bytes: Bytes) {
        let bytes = bytes.0.min(self.bytes);
        if let Some(account) = self.account.as_ref().filter(|_| bytes > 0) {
            account.used.fetch_sub(bytes, Relaxed);
            self.bytes -= bytes;
        }
    }

    /// Changes the share to `bytes`.
    pub fn set_bytes(&mut self, bytes: Bytes, meter: &Meter) -> Result<(), Error> {
        self.release_bytes(Bytes(self.bytes.saturating_sub(bytes.0)));
        let added = bytes.0 - self.bytes;
        if added > 0 {
            meter.check_memory(Bytes(added))?;
            let account = self.account.get_or_insert_with(|| meter.account.clone());
            account.peak.fetch_max(account.used.fetch_add(added, Relaxed) + added, Relaxed);
            self.bytes = bytes.0;
        }
        Ok(())
    }

    /// Appends `item` to `list`, whose capacity counts towards the share.
    #[inline(always)]
    pub fn push_item<T>(&mut self, list: &mut Vec<T>, item: T, meter: &Meter) -> Result<(), Error> {
        self.reserve_item(list, meter)?;
        list.push(item);
        Ok(())
    }

    /// Ensures capacity for one more item in `list`.
    #[inline(always)]
    pub(crate) fn reserve_item<T>(
        &mut self,
        list: &mut Vec<T>,
        meter: &Meter,
    ) -> Result<(), Error> {
        if list.len() < list.capacity() {
            return Ok(());
        }
        let additional = (list.capacity() / 2).max(16);
        self.allocate(Bytes::of::<T>(additional), meter, &mut || {
            list.try_reserve_exact(additional).is_ok()
        })
    }

    /// Reserves and allocates `length` zeroed values. The system maps pages as they are first written.
    pub(crate) fn allocate_zeroed<T: FromZeros>(
        &mut self,
        length: usize,
        meter: &Meter,
    ) -> Result<Vec<T>, Error> {
        let mut values = Vec::new();
        let mut allocate = || T::new_vec_zeroed(length).map(|zeroed| values = zeroed).is_ok();
        self.allocate(Bytes::of::<T>(length), meter, &mut allocate).map(|()| values)
    }

    /// Reserves `bytes` for `allocate`, which returns false if the system refuses them.
    #[cold]
    pub(crate) fn allocate(
        &mut self,
        bytes: Bytes,
        meter: &Meter,
        allocate: &mut dyn FnMut() -> bool,
    ) -> Result<(), Error> {
        self.add_bytes(bytes, meter)?;
        if allocate() {
            return Ok(());
        }
        self.release_bytes(bytes);
        Err(meter.make_allocation_error(bytes))
    }
}

impl Meter {
    /// Declares the total size of the solver's tables, other than those with a [`Reservation`]. Call
    /// it before you allocate them.
    ///
    /// # Errors
    /// [`Error::Memory`] if `bytes` exceeds [`get_available_bytes`](Self::get_available_bytes).
    pub fn set_table_bytes(&mut self, bytes: Bytes) -> Result<(), Error> {
        let mut tables = std::mem::take(&mut self.tables);
        let result = tables.set_bytes(bytes, self);
        self.tables = tables;
        result
    }

    /// The most that [`set_table_bytes`](Self::set_table_bytes) accepts now.
    pub fn get_available_bytes(&self) -> Bytes {
        self.free_bytes() + self.tables.bytes()
    }

    /// Allocates `length` copies of `value`, whose memory is already declared.
    ///
    /// # Errors
    /// If the allocation fails, or the timeout or a cancellation interrupts it.
    pub fn allocate_table<T: Clone>(&self, length: usize, value: T) -> Result<Vec<T>, Error> {
        let chunk_length = (4 << 20) / size_of::<T>().max(1) + 1;
        let mut table = Vec::new();
        let failure = |_| self.make_allocation_error(Bytes::of::<T>(length));
        table.try_reserve_exact(length).map_err(failure)?;
        while length - table.len() > chunk_length {
            table.resize(table.len() + chunk_length, value.clone());
            self.check_limits()?;
        }
        table.resize(length, value);
        Ok(table)
    }

    /// The part of the budget that no reservation holds.
    #[inline]
    pub(crate) fn free_bytes(&self) -> Bytes {
        Bytes(self.account.limit.load(Relaxed).saturating_sub(self.account.used.load(Relaxed)))
    }

    /// Checks that `bytes` more would fit, without reserving them.
    pub(crate) fn check_memory(&self, bytes: Bytes) -> Result<(), Error> {
        let needed = Bytes(self.account.used.load(Relaxed)) + bytes;
        let limit = Bytes(self.account.limit.load(Relaxed));
        if needed > limit { Err(Error::Memory { needed, limit }) } else { Ok(()) }
    }

    /// The error for an allocation of `bytes` that the budget allows but the system refuses.
    pub(crate) fn make_allocation_error(&self, bytes: Bytes) -> Error {
        let limit = Bytes(self.account.used.load(Relaxed));
        Error::Memory { needed: limit + bytes, limit }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.release_bytes(self.bytes());
    }
}
