//! An array of values whose cells widen from 1 to 8 bytes as the values require.
//!
//! A cell of zero bits is unsolved, so a new array is zeroed memory, which the system maps only as
//! it is written.

use std::{
    ops::Range,
    sync::atomic::{AtomicI8, AtomicI16, AtomicI32, AtomicI64, Ordering::Relaxed},
};

use zerocopy::{FromBytes, IntoBytes, KnownLayout};

use crate::{Bytes, Error, Meter, Score};

const PAGE_BYTES: usize = 4096;

/// The bits of one cell.
pub(crate) trait Cell: Copy + FromBytes + IntoBytes + Send + Sync {
    type Atomic: FromBytes + IntoBytes + KnownLayout + Sync;

    fn decode_value(self) -> Option<Score>;
    /// Returns `None` if `value` does not fit.
    fn encode_value(value: Score) -> Option<Self>;
    fn load_cell(atomic: &Self::Atomic) -> Self;
    fn store_cell(self, atomic: &Self::Atomic);

    /// A view of `cells` that threads can fill together.
    fn share_cells(cells: &mut [Self]) -> &[Self::Atomic] {
        let atomics = <[Self::Atomic]>::mut_from_bytes(cells.as_mut_bytes()).ok();
        atomics.expect("the allocator aligns a table to the size of its cells")
    }
}

macro_rules! implement_cell {
    ($($integer:ty: $atomic:ty),*) => {$(
        /// Flipping the sign bit maps the minimum, which no value has, to zero.
        impl Cell for $integer {
            type Atomic = $atomic;

            #[inline(always)]
            fn decode_value(self) -> Option<Score> {
                // The same flip, without a sign extension.
                (self != 0).then_some((self.cast_unsigned() as Score).wrapping_add(Self::MIN.into()))
            }
            #[inline(always)]
            fn encode_value(value: Score) -> Option<Self> {
                let maximum = Score::from(Self::MAX);
                (-maximum..=maximum).contains(&value).then_some(value as Self ^ Self::MIN)
            }
            #[inline(always)]
            fn load_cell(atomic: &$atomic) -> Self {
                atomic.load(Relaxed)
            }
            #[inline(always)]
            fn store_cell(self, atomic: &$atomic) {
                atomic.store(self, Relaxed);
            }
        }
    )*};
}

implement_cell!(i8: AtomicI8, i16: AtomicI16, i32: AtomicI32, i64: AtomicI64);

/// The cells, in the vector of their width. The other three vectors are empty.
#[derive(Default)]
pub(crate) struct Storage(
    pub(crate) Vec<i8>,
    pub(crate) Vec<i16>,
    pub(crate) Vec<i32>,
    pub(crate) Vec<i64>,
);

/// Evaluates `$body` with `$cells` bound to the vector in `$storage`, compiled once for each width.
macro_rules! dispatch_width {
    ($storage:expr, $cells:ident => $body:expr) => {
        match $storage {
            $crate::table::cells::Storage($cells, ..) if !$cells.is_empty() => $body,
            $crate::table::cells::Storage(_, $cells, ..) if !$cells.is_empty() => $body,
            $crate::table::cells::Storage(.., $cells, _) if !$cells.is_empty() => $body,
            $crate::table::cells::Storage(.., $cells) => $body,
        }
    };
}
pub(crate) use dispatch_width;

pub(crate) struct Cells {
    pub(crate) storage: Storage,
    length: usize,
    cell_bytes: usize,
    /// Whether each page may have been written. Only those pages count as used memory.
    touched_pages: Vec<bool>,
    declared_bytes: Bytes,
    /// Set when widening had to discard the values. The owner resets it.
    pub(crate) was_cleared: bool,
}

impl Default for Cells {
    fn default() -> Self {
        let (storage, touched_pages) = Default::default();
        Self {
            storage,
            length: 0,
            cell_bytes: 1,
            touched_pages,
            declared_bytes: Bytes(0),
            was_cleared: false,
        }
    }
}

impl Cells {
    /// `length` unsolved cells. It is an error if the budget could not hold all of them.
    pub(crate) fn allocate(length: usize, cell_bytes: usize, meter: &Meter) -> Result<Self, Error> {
        let total = Bytes((length as u64).saturating_mul(cell_bytes as u64));
        meter.check_additional_bytes(total)?;
        let mut storage = Storage::default();
        match cell_bytes {
            1 => storage.0 = meter.allocate_zeroed(length)?,
            2 => storage.1 = meter.allocate_zeroed(length)?,
            4 => storage.2 = meter.allocate_zeroed(length)?,
            _ => storage.3 = meter.allocate_zeroed(length)?,
        }
        let touched_pages = meter.allocate_zeroed((length * cell_bytes).div_ceil(PAGE_BYTES))?;
        Ok(Self { storage, length, cell_bytes, touched_pages, ..Self::default() })
    }

    /// Replaces the cells with `length` unsolved ones of the same width.
    pub(crate) fn reset_cells(&mut self, length: usize, meter: &mut Meter) -> Result<(), Error> {
        meter.resize_table(&mut self.declared_bytes, Bytes(0))?;
        *self = Self { cell_bytes: self.cell_bytes, ..Self::default() };
        *self = Self::allocate(length, self.cell_bytes, meter)?;
        Ok(())
    }

    pub(crate) fn get_length(&self) -> usize {
        self.length
    }

    /// The value at `index`, or `None` if that cell is unsolved or does not exist.
    #[inline(always)]
    pub(crate) fn get_value(&self, index: usize) -> Option<Score> {
        // The bounds checks also select the width, which is faster than a jump on each read.
        match &self.storage {
            Storage(cells, ..) if index < cells.len() => cells[index].decode_value(),
            Storage(_, cells, ..) if index < cells.len() => cells[index].decode_value(),
            Storage(.., cells, _) if index < cells.len() => cells[index].decode_value(),
            Storage(.., cells) => cells.get(index)?.decode_value(),
        }
    }

    /// Stores `value` in a page that is already touched. Returns false if it does not fit.
    #[inline(always)]
    pub(crate) fn store_value(&mut self, index: usize, value: Score) -> bool {
        dispatch_width!(&mut self.storage, cells => Cell::encode_value(value).map(|cell| cells[index] = cell).is_some())
    }

    #[inline(always)]
    pub(crate) fn set_value(
        &mut self,
        index: usize,
        value: Score,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        loop {
            if !self.touched_pages[index * self.cell_bytes / PAGE_BYTES] {
                self.touch_pages(index..index + 1, meter)?;
            }
            if self.store_value(index, value) {
                return Ok(());
            }
            self.widen_cells(value, meter)?;
        }
    }

    /// The first of `indexes` whose cell is unsolved.
    pub(crate) fn find_unsolved(&self, indexes: Range<usize>) -> Option<usize> {
        let start = indexes.start;
        let offset = dispatch_width!(&self.storage, cells => {
            // `contains` is vectorised, and `position` is not.
            let cells = &cells[indexes];
            cells.contains(&0).then(|| cells.iter().position(|&cell| cell == 0))?
        });
        offset.map(|offset| start + offset)
    }

    /// Declares the memory of `cells`, before they are written through [`Self::storage`].
    pub(crate) fn touch_pages(
        &mut self,
        cells: Range<usize>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let (start, end) = (cells.start * self.cell_bytes, cells.end * self.cell_bytes);
        let pages = &mut self.touched_pages[start / PAGE_BYTES..end.div_ceil(PAGE_BYTES)];
        let new_page_count = pages.iter().filter(|&&is_touched| !is_touched).count();
        let total = self.declared_bytes + Bytes::of::<[u8; PAGE_BYTES]>(new_page_count);
        let total = total.min(Bytes::of::<u8>(self.length * self.cell_bytes));
        meter.resize_table(&mut self.declared_bytes, total)?;
        pages.fill(true);
        Ok(())
    }

    /// Widens the cells until `value` fits. If the budget cannot hold the old and the new cells
    /// together, it discards the values and sets [`Self::was_cleared`].
    #[cold]
    pub(crate) fn widen_cells(&mut self, value: Score, meter: &mut Meter) -> Result<(), Error> {
        let fits = |&cell_bytes: &usize| value.unsigned_abs() < 1 << (8 * cell_bytes - 1);
        let cell_bytes = [2, 4].into_iter().find(fits).unwrap_or(8);
        let Ok(mut wider) = Self::allocate(self.length, cell_bytes, meter) else {
            let added_bytes =
                Bytes::of::<u8>(self.length.saturating_mul(cell_bytes)).0 - self.declared_bytes.0;
            meter.check_additional_bytes(Bytes(added_bytes))?;
            self.cell_bytes = cell_bytes;
            let result = self.reset_cells(self.length, meter);
            self.was_cleared = true;
            return result;
        };
        let result = self.copy_values(&mut wider, meter);
        if result.is_ok() {
            wider.was_cleared = self.was_cleared;
            std::mem::swap(self, &mut wider);
        }
        meter.resize_table(&mut wider.declared_bytes, Bytes(0)).and(result)
    }

    fn copy_values(&self, target: &mut Self, meter: &mut Meter) -> Result<(), Error> {
        let page_length = PAGE_BYTES / self.cell_bytes;
        for page in (0..self.touched_pages.len()).filter(|&page| self.touched_pages[page]) {
            meter.record_overhead(page_length as u64)?;
            for index in page * page_length..(page + 1) * page_length {
                if let Some(value) = self.get_value(index) {
                    target.set_value(index, value, meter)?;
                }
            }
        }
        Ok(())
    }

    /// Moves the cells of `kept` to the front, and makes all others unsolved.
    pub(crate) fn slide_cells(&mut self, kept: Range<usize>) {
        dispatch_width!(&mut self.storage, cells => {
            cells.copy_within(kept.clone(), 0);
            cells[kept.len()..].fill(0);
        });
    }
}
