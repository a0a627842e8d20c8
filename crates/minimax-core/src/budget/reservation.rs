//! Memory accounting: each table, stack and list holds a share of the budget until it is dropped.

use std::sync::{Arc, atomic::Ordering::Relaxed};

use zerocopy::FromZeros;

use super::{Bytes, Meter, meter::Account};
use crate::Error;

/// A share of a [`Budget`](super::Budget)'s memory. It starts empty, and dropping it releases it.
/// A method that would exceed the budget fails with [`Error::Memory`], and changes nothing.
#[derive(Debug, Default)]
pub struct Reservation {
    /// That of the first meter, because a solver creates its tables before it has one.
    account: Option<Arc<Account>>,
    pub(crate) bytes: Bytes,
}

impl Reservation {
    /// Reserves `bytes` more.
    #[inline]
    pub fn add_bytes(&mut self, bytes: Bytes, meter: &Meter) -> Result<(), Error> {
        if bytes.0 > 0 { self.set_bytes(self.bytes + bytes, meter) } else { Ok(()) }
    }

    /// Releases `bytes` of the share.
    #[inline]
    pub(crate) fn release_bytes(&mut self, bytes: Bytes) {
        let bytes = bytes.0.min(self.bytes.0);
        if let Some(account) = self.account.as_ref().filter(|_| bytes > 0) {
            account.used.fetch_sub(bytes, Relaxed);
            self.bytes.0 -= bytes;
        }
    }

    /// Changes the share to `bytes`.
    pub(crate) fn set_bytes(&mut self, bytes: Bytes, meter: &Meter) -> Result<(), Error> {
        self.account.get_or_insert_with(|| meter.account.clone());
        meter.resize_share(self.bytes, bytes).map(|()| self.bytes = bytes)
    }

    /// Appends `item` to `list`, whose capacity counts towards the share.
    #[inline(always)]
    pub fn push_item<T>(&mut self, list: &mut Vec<T>, item: T, meter: &Meter) -> Result<(), Error> {
        self.grow_list(list, meter)?;
        list.push(item);
        Ok(())
    }

    /// Ensures capacity for one more item in `list`.
    #[inline(always)]
    pub(crate) fn grow_list<T>(&mut self, list: &mut Vec<T>, meter: &Meter) -> Result<(), Error> {
        if list.len() < list.capacity() {
            return Ok(());
        }
        let count = (list.capacity() / 2).max(16);
        self.allocate(Bytes::of::<T>(count), meter, &mut || list.try_reserve_exact(count).is_ok())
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

impl Drop for Reservation {
    fn drop(&mut self) {
        self.release_bytes(self.bytes);
    }
}
