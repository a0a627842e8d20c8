//! An estimate of the heap memory that a state owns.
//!
//! A state hashes all its data, so a hasher that counts bytes measures it with no code in the game.

use std::{
    hash::{Hash, Hasher},
    mem::needs_drop,
};

use super::Bytes;

/// The allocator's header and rounding for one allocation.
const ALLOCATION_OVERHEAD: u64 = 16;

/// The estimated heap memory of `value`, with 50% added for spare capacity.
#[inline]
pub(crate) fn estimate_owned_bytes<T: Hash>(value: &T) -> Bytes {
    if !needs_drop::<T>() {
        return Bytes(0);
    }
    let mut counter = ByteCounter::default();
    value.hash(&mut counter);
    Bytes(counter.finish())
}

#[derive(Default)]
struct ByteCounter {
    data_bytes: u64,
    collection_count: u64,
    /// For the latest nonzero `usize`: the value of `data_bytes` at which enough data has followed
    /// it to identify it as the length of a collection instead of a field.
    collection_end: Option<u64>,
}

impl ByteCounter {
    fn count_collections(&self) -> u64 {
        let is_length = self.collection_end.is_some_and(|end| end <= self.data_bytes);
        self.collection_count + u64::from(is_length)
    }
}

impl Hasher for ByteCounter {
    fn write(&mut self, bytes: &[u8]) {
        self.data_bytes += bytes.len() as u64;
    }

    fn write_usize(&mut self, value: usize) {
        self.collection_count = self.count_collections();
        self.data_bytes += size_of::<usize>() as u64;
        self.collection_end = (value > 0).then(|| self.data_bytes.saturating_add(value as u64));
    }

    /// An enum hashes its discriminant as an `isize`, but stores a small one in a byte.
    fn write_isize(&mut self, value: isize) {
        self.data_bytes += if u8::try_from(value).is_ok() { 1 } else { size_of::<isize>() as u64 };
    }

    fn finish(&self) -> u64 {
        let nested_count = self.count_collections().saturating_sub(1);
        let nested_bytes = nested_count * (ALLOCATION_OVERHEAD + size_of::<Vec<u8>>() as u64);
        self.data_bytes + self.data_bytes / 2 + ALLOCATION_OVERHEAD + nested_bytes
    }
}
