//! The minimum of a strided range of keys, in O(1) time.
//!
//! An index views the keys as rows of `stride` cells, so that a range is part of one column, and
//! groups the rows into bands. A range is then a suffix of one band, some whole bands, and a prefix of
//! another. Prefix and suffix minima are stored for each cell, and a sparse table covers whole bands.
//! An index is extended when a query first needs a new row.

use zerocopy::FromZeros;

use super::index_set::{IndexSet, SHORT_SCAN_LENGTH, StridedRange};
use crate::{Error, Meter, Score, table::cells::Cell};

const BAND_HEIGHT: usize = 16;

/// The bits of a [`Cell`] as an unsigned number, which orders them as their keys. Zero marks an
/// unsolved cell and is the least, so a minimum reveals it.
pub(super) trait Key: Copy + Ord + FromZeros {
    fn encode_key(key: Score) -> Option<Self>;
    fn decode_key(self) -> Option<Score>;
}

macro_rules! implement_key {
    ($($unsigned:ty: $signed:ty),*) => {$(
        impl Key for $unsigned {
            #[inline(always)]
            fn encode_key(key: Score) -> Option<Self> {
                <$signed>::encode_value(key).map(<$signed>::cast_unsigned)
            }
            #[inline(always)]
            fn decode_key(self) -> Option<Score> {
                self.cast_signed().decode_value()
            }
        }
    )*};
}

implement_key!(u32: i32, u64: i64);

pub(super) struct Minima<T> {
    keys: Vec<T>,
    pub(super) indexes: IndexSet<BandIndex<T>>,
}

pub(super) struct BandIndex<T> {
    stride: usize,
    /// The minimum from the first row of the cell's band down to the cell.
    prefixes: Vec<T>,
    /// By band, column and row: the minimum from the cell down to the last row of its band. Ranges
    /// of neighbouring states start in the same band, so this order keeps their reads in the cache.
    suffixes: Vec<[T; BAND_HEIGHT]>,
    /// By level, band and column: the minimum of the 2^level bands that end with that band.
    levels: Vec<Vec<T>>,
    /// The cells before this position are indexed.
    end: usize,
}

impl<T: Key> Minima<T> {
    pub(super) fn allocate(cell_count: usize, meter: &Meter) -> Result<Self, Error> {
        Ok(Self { keys: meter.allocate_zeroed(cell_count)?, indexes: IndexSet::default() })
    }

    pub(super) fn count_table_bytes(&self) -> u64 {
        size_of_val(&self.keys[..]) as u64
    }

    /// Returns `None` if `key` does not fit.
    #[inline(always)]
    pub(super) fn store_key(&mut self, position: usize, key: Score) -> Option<()> {
        T::encode_key(key).map(|key| self.keys[position] = key)
    }

    /// The least key in `range`, which precedes `position`, or `None` if a cell is unsolved. It adds
    /// the cells that it reads to `step_count`.
    #[inline(always)]
    pub(super) fn find_minimum(
        &mut self,
        range: StridedRange,
        position: usize,
        step_count: &mut u64,
    ) -> Option<Score> {
        let index = self.indexes.find_index(range);
        let has_index = index.is_some();
        if let Some(minimum) =
            index.and_then(|index| index.find_minimum(&self.keys, range, position))
        {
            *step_count += 1;
            return minimum.decode_key();
        }
        *step_count += range.length as u64;
        if !has_index && range.length > SHORT_SCAN_LENGTH.max(BAND_HEIGHT) {
            let cell_count = self.keys.len();
            let level_count = (cell_count / range.stride / BAND_HEIGHT).max(1).ilog2() as usize + 1;
            let bytes = self.count_table_bytes() / BAND_HEIGHT as u64
                * (2 * BAND_HEIGHT + level_count) as u64;
            let build_index = || BandIndex::allocate(range.stride, cell_count, level_count);
            self.indexes.record_scan((range.stride, range.length), (position, bytes), build_index);
        }
        (0..range.length).map(|step| self.keys[range.low + step * range.stride]).min()?.decode_key()
    }
}

impl<T: Key> BandIndex<T> {
    fn allocate(stride: usize, cell_count: usize, level_count: usize) -> Option<Self> {
        let allocate = |length| T::new_vec_zeroed(length).ok();
        let levels =
            (0..level_count).map(|_| allocate(cell_count / BAND_HEIGHT)).collect::<Option<_>>()?;
        Some(Self {
            stride,
            prefixes: allocate(cell_count)?,
            suffixes: FromZeros::new_vec_zeroed(cell_count / BAND_HEIGHT).ok()?,
            levels,
            end: 0,
        })
    }

    /// Returns `None` for a range within one band.
    #[inline(always)]
    fn find_minimum(&mut self, keys: &[T], range: StridedRange, position: usize) -> Option<T> {
        let (high_row, column) = (range.high / range.stride, range.high % range.stride);
        let low_row = high_row + 1 - range.length;
        let (low_band, high_band) = (low_row / BAND_HEIGHT, high_row / BAND_HEIGHT);
        let inner_count = (high_band - low_band).checked_sub(1)?;
        if self.end <= range.high {
            self.extend_rows(keys, position);
        }
        let suffix = self.suffixes[low_band * range.stride + column][low_row % BAND_HEIGHT];
        let minimum = suffix.min(self.prefixes[range.high]);
        let Some(level) = inner_count.checked_ilog2() else { return Some(minimum) };
        let get_minimum = |band: usize| self.levels[level as usize][band * range.stride + column];
        Some(minimum.min(get_minimum(low_band + (1 << level))).min(get_minimum(high_band - 1)))
    }

    /// Indexes the cells before `end`.
    #[inline(never)]
    fn extend_rows(&mut self, keys: &[T], end: usize) {
        while self.end < end {
            let row = self.end / self.stride;
            let cells = self.end..end.min((row + 1) * self.stride);
            let (earlier, prefixes) = self.prefixes[..cells.end].split_at_mut(cells.start);
            if row.is_multiple_of(BAND_HEIGHT) {
                prefixes.copy_from_slice(&keys[cells.clone()]);
            } else {
                store_minima(prefixes, &keys[cells.clone()], &earlier[cells.start - self.stride..]);
            }
            self.end = cells.end;
            if self.end == (row + 1) * self.stride && (row + 1).is_multiple_of(BAND_HEIGHT) {
                self.finish_band(keys, row / BAND_HEIGHT);
            }
        }
    }

    fn finish_band(&mut self, keys: &[T], band: usize) {
        let stride = self.stride;
        let (columns, keys) = (
            band * stride..(band + 1) * stride,
            &keys[band * stride * BAND_HEIGHT..][..stride * BAND_HEIGHT],
        );
        let targets =
            self.suffixes[columns.clone()].iter_mut().zip(&mut self.levels[0][columns.clone()]);
        for (column, (suffixes, minimum)) in targets.enumerate() {
            *minimum = keys[(BAND_HEIGHT - 1) * stride + column];
            // A column that ends unsolved has only the zeros that it starts with.
            if minimum.decode_key().is_some() {
                for (row, suffix) in suffixes.iter_mut().enumerate().rev() {
                    *minimum = keys[row * stride + column].min(*minimum);
                    *suffix = *minimum;
                }
            }
        }
        for level in 1..=(band + 1).ilog2() as usize {
            let (lower_levels, levels) = self.levels.split_at_mut(level);
            let lower = &lower_levels[level - 1];
            let earlier = &lower[columns.start - (stride << (level - 1))..];
            store_minima(&mut levels[0][columns.clone()], &lower[columns.clone()], earlier);
        }
    }
}

#[inline(always)]
fn store_minima<T: Key>(minima: &mut [T], left: &[T], right: &[T]) {
    for (minimum, (&left, &right)) in minima.iter_mut().zip(left.iter().zip(right)) {
        *minimum = left.min(right);
    }
}
