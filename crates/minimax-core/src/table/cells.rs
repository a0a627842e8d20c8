//! An array of values whose cells widen from 1 to 8 bytes as the values require.
//!
//! A cell of zero bits is unsolved, so a new array is zeroed memory, which the system maps only as
//! it is written.

use std::{
    ops::Range,
    sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering::Relaxed},
};

use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout};

use crate::{Bytes, Error, Meter, Reservation, Score};

const PAGE_BYTES: usize = 4096;

/// The bits of one cell: a value less the type's signed minimum, which no value has. Cells are
/// therefore ordered as their values, with an unsolved one below all others.
pub(crate) trait Cell:
    Copy + Ord + FromBytes + IntoBytes + Immutable + KnownLayout + Send + Sync
{
    type Atomic: FromBytes + IntoBytes + KnownLayout + Sync;

    fn decode_value(self) -> Option<Score>;
    /// Returns `None` if `value` does not fit.
    fn encode_value(value: Score) -> Option<Self>;
    fn load_cell(atomic: &Self::Atomic) -> Self;
    fn store_cell(self, atomic: &Self::Atomic);

    /// A view of `cells` that threads can fill together.
    fn share_cells(cells: &mut [Self]) -> &[Self::Atomic] {
        // The allocator aligns every table to the size of its cells, except an empty one.
        <[Self::Atomic]>::mut_from_bytes(cells.as_mut_bytes()).map_or(&[], |atomics| atomics)
    }
}

macro_rules! implement_cell {
    ($($unsigned:ty, $signed:ty, $atomic:ty);*) => {$(
        impl Cell for $unsigned {
            type Atomic = $atomic;

            #[inline(always)]
            fn decode_value(self) -> Option<Score> {
                (self != 0).then_some((self as Score).wrapping_add(<$signed>::MIN.into()))
            }
            #[inline(always)]
            fn encode_value(value: Score) -> Option<Self> {
                let maximum = Score::from(<$signed>::MAX);
                (-maximum..=maximum).contains(&value).then_some((value as $signed ^ <$signed>::MIN) as Self)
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

implement_cell!(u8, i8, AtomicU8; u16, i16, AtomicU16; u32, i32, AtomicU32; u64, i64, AtomicU64);

/// Evaluates `$body` with `$cell` bound to the cell at `$index` of the one nonempty array in `$arrays`,
/// and else `$default`. The bounds checks also select the width, which is faster than a jump.
macro_rules! access_cell {
    ($arrays:expr, $get:ident, $index:expr, $cell:ident => $body:expr, $default:expr) => {
        if let Some($cell) = $arrays.0.$get($index) {
            $body
        } else if let Some($cell) = $arrays.1.$get($index) {
            $body
        } else if let Some($cell) = $arrays.2.$get($index) {
            $body
        } else if let Some($cell) = $arrays.3.$get($index) {
            $body
        } else {
            $default
        }
    };
}

/// The encoding of [`Cell`], for a width that is known only at run time.
#[derive(Clone, Copy)]
pub(crate) struct Width {
    /// The bits that encode 0.
    pub(crate) bias: u64,
}

impl Default for Width {
    fn default() -> Self {
        Self { bias: 1 << 7 }
    }
}

impl Width {
    #[inline(always)]
    fn decode_value(self, bits: u64) -> Option<Score> {
        (bits != 0).then_some(bits.wrapping_sub(self.bias).cast_signed())
    }

    #[inline(always)]
    fn encode_value(self, value: Score) -> Option<u64> {
        (value.unsigned_abs() < self.bias).then_some(self.bias.wrapping_add_signed(value))
    }
}

#[derive(Default)]
pub(crate) struct Cells {
    /// The cells, in the vector of their width; the commonest widths come first.
    arrays: (Vec<u8>, Vec<u32>, Vec<u16>, Vec<u64>),
    /// The positions that have a cell.
    window: Range<usize>,
    width: Width,
    /// The logarithm of a cell's size in bytes.
    width_shift: u32,
    /// Whether each page may have been written. Only those pages count as used memory.
    touched_pages: Vec<bool>,
    memory: Reservation,
    /// The tabulated engine has filled the positions before this one.
    pub(crate) filled_end: usize,
}

/// The cells, while threads fill them.
#[derive(Clone, Copy)]
pub(crate) struct SharedCells<'a> {
    pub(crate) arrays: (&'a [AtomicU8], &'a [AtomicU32], &'a [AtomicU16], &'a [AtomicU64]),
    pub(crate) first_position: usize,
    pub(crate) width: Width,
}

/// Cells that threads fill together.
pub(crate) trait CellView: Sync {
    fn get_value(&self, position: usize) -> Option<Score>;
    /// Returns `None` if `value` does not fit.
    fn store_value(&self, position: usize, value: Score) -> Option<()>;
}

impl CellView for SharedCells<'_> {
    #[inline(always)]
    fn get_value(&self, position: usize) -> Option<Score> {
        let index = position.wrapping_sub(self.first_position);
        let bits = access_cell!(self.arrays, get, index, cell => cell.load(Relaxed) as _, 0);
        self.width.decode_value(bits)
    }

    #[inline(always)]
    fn store_value(&self, position: usize, value: Score) -> Option<()> {
        let index = position.wrapping_sub(self.first_position);
        let bits = self.width.encode_value(value)?;
        access_cell!(self.arrays, get, index, cell => cell.store(bits as _, Relaxed), ());
        Some(())
    }
}

/// The cells of one width, and the position of the first. An inlined move loop is up to twice as fast
/// on these.
pub(crate) struct TypedCells<'a, C: Cell>(pub(crate) &'a [C::Atomic], pub(crate) usize);

impl<C: Cell> CellView for TypedCells<'_, C> {
    #[inline(always)]
    fn get_value(&self, position: usize) -> Option<Score> {
        C::load_cell(self.0.get(position.wrapping_sub(self.1))?).decode_value()
    }

    #[inline(always)]
    fn store_value(&self, position: usize, value: Score) -> Option<()> {
        C::encode_value(value).map(|cell| cell.store_cell(&self.0[position - self.1]))
    }
}

/// Evaluates `$body` with the [`SharedCells`] in `$cells` rebound to its [`TypedCells`].
macro_rules! select_width {
    ($cells:ident => $body:expr) => {
        select_width!($cells => $body; 7 0 u8, 31 1 u32, 15 2 u16, _ 3 u64)
    };
    ($cells:ident => $body:expr; $($bit:tt $index:tt $type:ty),*) => {
        match $cells.width.bias.ilog2() {$($bit => {
            let $cells = TypedCells::<$type>($cells.arrays.$index, $cells.first_position);
            $body
        })*}
    };
}
pub(crate) use select_width;

impl Cells {
    /// `length` unsolved cells. It is an error if the budget could not hold all of them.
    fn allocate(length: usize, width: Width, meter: &Meter) -> Result<Self, Error> {
        let width_shift = (width.bias.ilog2() + 1).ilog2() - 3;
        let bytes = Bytes((length as u64).saturating_mul(1 << width_shift));
        meter.check_memory(bytes)?;
        fn allocate_zeroed<T: FromZeros>(length: usize, meter: &Meter) -> Result<Vec<T>, Error> {
            T::new_vec_zeroed(length)
                .map_err(|_| meter.make_allocation_error(Bytes::of::<T>(length)))
        }
        let mut cells = Self { window: 0..length, width, width_shift, ..Self::default() };
        match width_shift {
            0 => cells.arrays.0 = allocate_zeroed(length, meter)?,
            2 => cells.arrays.1 = allocate_zeroed(length, meter)?,
            1 => cells.arrays.2 = allocate_zeroed(length, meter)?,
            _ => cells.arrays.3 = allocate_zeroed(length, meter)?,
        }
        cells.touched_pages = allocate_zeroed((length << width_shift).div_ceil(PAGE_BYTES), meter)?;
        Ok(cells)
    }

    /// Replaces the cells with `length` unsolved ones of the same width.
    pub(crate) fn reset_cells(&mut self, length: usize, meter: &Meter) -> Result<(), Error> {
        *self = Self { width: self.width, ..Self::default() };
        *self = Self::allocate(length, self.width, meter)?;
        Ok(())
    }

    pub(crate) fn window(&self) -> Range<usize> {
        self.window.clone()
    }

    pub(crate) fn share_cells(&mut self) -> SharedCells<'_> {
        let (a, b, c, d) = &mut self.arrays;
        let arrays =
            (u8::share_cells(a), u32::share_cells(b), u16::share_cells(c), u64::share_cells(d));
        SharedCells { arrays, first_position: self.window.start, width: self.width }
    }

    /// The value at `position`, or `None` if that cell is unsolved or does not exist.
    #[inline(always)]
    pub(crate) fn get_value(&self, position: usize) -> Option<Score> {
        let index = position.wrapping_sub(self.window.start);
        self.width.decode_value(access_cell!(self.arrays, get, index, cell => *cell as _, 0))
    }

    #[inline(always)]
    pub(crate) fn set_value(
        &mut self,
        position: usize,
        value: Score,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        loop {
            let index = position - self.window.start;
            if !self.touched_pages[(index << self.width_shift) / PAGE_BYTES] {
                self.touch_pages(position..position + 1, meter)?;
            }
            if let Some(bits) = self.width.encode_value(value) {
                access_cell!(self.arrays, get_mut, index, cell => *cell = bits as _, ());
                return Ok(());
            }
            self.widen_cells(value, meter)?;
        }
    }

    /// Whether a cell is unsolved.
    pub(crate) fn has_unsolved_cell(&self) -> bool {
        let (a, b, c, d) = &self.arrays;
        a.contains(&0) || b.contains(&0) || c.contains(&0) || d.contains(&0)
    }

    /// Declares the memory of `positions`, before they are written through [`SharedCells`].
    pub(crate) fn touch_pages(
        &mut self,
        positions: Range<usize>,
        meter: &Meter,
    ) -> Result<(), Error> {
        let get_offset = |position| (position - self.window.start) << self.width_shift;
        let [start, end, size] = [positions.start, positions.end, self.window.end].map(get_offset);
        let pages = &mut self.touched_pages[start / PAGE_BYTES..end.div_ceil(PAGE_BYTES)];
        let new_page_count = pages.iter().filter(|&&is_touched| !is_touched).count();
        let total = self.memory.bytes + Bytes::of::<[u8; PAGE_BYTES]>(new_page_count);
        self.memory.set_bytes(total.min(Bytes::of::<u8>(size)), meter)?;
        pages.fill(true);
        Ok(())
    }

    /// Widens the cells until `value` fits. If the budget cannot hold the old and the new cells
    /// together, it discards the values.
    #[cold]
    pub(crate) fn widen_cells(&mut self, value: Score, meter: &mut Meter) -> Result<(), Error> {
        let bit = [15, 31].into_iter().find(|bit| value.unsigned_abs() < 1 << bit).unwrap_or(63);
        let (width, length) = (Width { bias: 1 << bit }, self.window.len());
        let Ok(mut wider) = Self::allocate(length, width, meter) else {
            meter.check_memory(Bytes(length as u64 * (bit + 1) / 8 - self.memory.bytes.0))?;
            self.width = width;
            return self.reset_cells(length, meter);
        };
        (wider.window, wider.filled_end) = (self.window(), self.filled_end);
        let page_length = PAGE_BYTES >> self.width_shift;
        for page in (0..self.touched_pages.len()).filter(|&page| self.touched_pages[page]) {
            meter.record_overhead(page_length as u64)?;
            let start = self.window.start + page * page_length;
            for position in start..self.window.end.min(start + page_length) {
                if let Some(value) = self.get_value(position) {
                    wider.set_value(position, value, meter)?;
                }
            }
        }
        *self = wider;
        Ok(())
    }

    /// Moves the window forward, so that it retains only its last `kept_count` cells.
    pub(crate) fn slide_window(&mut self, kept_count: usize) {
        fn slide_array(cells: &mut [impl Cell], distance: usize) {
            if let Some(kept_count) = cells.len().checked_sub(distance) {
                cells.copy_within(distance.., 0);
                cells[kept_count..].as_mut_bytes().fill(0);
            }
        }
        let distance = self.window.len() - kept_count;
        slide_array(&mut self.arrays.0, distance);
        slide_array(&mut self.arrays.1, distance);
        slide_array(&mut self.arrays.2, distance);
        slide_array(&mut self.arrays.3, distance);
        self.window = self.window.start + distance..self.window.end.saturating_add(distance);
    }
}
