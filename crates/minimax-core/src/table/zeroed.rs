//! Zeroed memory for a table that is written in full.

use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::{Bytes, Error};

/// Cells that start as 0. The system supplies the pages as they are first written, which saves a pass
/// and lets several threads share the cost.
#[derive(Debug)]
pub struct ZeroedCells<T>(Storage<T>);

#[derive(Debug)]
enum Storage<T> {
    Allocated(Vec<T>),
    Mapped(MmapMut),
}

impl<T: FromBytes> ZeroedCells<T> {
    /// Allocates `length` cells, whose memory the caller has declared. From `min_huge_page_bytes` on,
    /// it asks Linux for huge pages, which save most page faults.
    /// It fails with [`Error::Memory`] if the system refuses the memory.
    pub fn allocate_cells(length: usize, min_huge_page_bytes: Bytes) -> Result<Self, Error> {
        let needed = Bytes::of::<T>(length);
        let storage = if needed < min_huge_page_bytes {
            T::new_vec_zeroed(length).ok().map(Storage::Allocated)
        } else {
            length.checked_mul(size_of::<T>()).and_then(map_huge_pages).map(Storage::Mapped)
        };
        storage.map(Self).ok_or(Error::Memory { needed, limit: Bytes(0) })
    }
}

fn map_huge_pages(byte_count: usize) -> Option<MmapMut> {
    let map = MmapMut::map_anon(byte_count).ok()?;
    // If the advice fails, the map has small pages.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Some(map)
}

impl<T: FromBytes + Immutable + KnownLayout> Deref for ZeroedCells<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match &self.0 {
            Storage::Allocated(cells) => cells,
            Storage::Mapped(map) => <[T]>::ref_from_bytes(map).expect("a map is aligned to a page"),
        }
    }
}

impl<T: FromBytes + IntoBytes + Immutable + KnownLayout> DerefMut for ZeroedCells<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.0 {
            Storage::Allocated(cells) => cells,
            Storage::Mapped(map) => <[T]>::mut_from_bytes(map).expect("a map is aligned to a page"),
        }
    }
}
