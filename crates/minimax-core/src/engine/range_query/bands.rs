//! The minimum of a strided range of keys, in O(1) time.
//!
//! An index views the keys as rows of `stride` cells, so that a range is part of one column, and
//! groups the rows into bands. A range is then a suffix of one band, some whole bands, and a prefix of
//! another. Prefix and suffix minima are stored for each cell, and a sparse table covers whole bands.
//! An entry depends only on earlier cells of its column, so threads can extend an index together.

use std::ops::Range;

use crate::{Bytes, CellRange, Error, Meter, Reservation, ZeroedCells, table::cells::Cell};

/// A range must have more cells than this, so that it spans two bands.
pub(super) const BAND_HEIGHT: usize = 16;
/// With small pages, their faults take a third of the time of a fill.
const MIN_HUGE_PAGE_BYTES: Bytes = Bytes(4 << 20);

pub(super) fn allocate_keys<T: Cell>(
    length: usize,
    memory: &mut Reservation,
    meter: &Meter,
) -> Result<ZeroedCells<T>, Error> {
    memory.add_bytes(Bytes::of::<T>(length), meter)?;
    ZeroedCells::allocate_cells(length, MIN_HUGE_PAGE_BYTES)
        .inspect_err(|_| memory.release_bytes(Bytes::of::<T>(length)))
}

pub(super) struct BandIndex<T> {
    stride: usize,
    cell_count: usize,
    /// The number of bands, times `stride`.
    level_length: usize,
    entries: ZeroedCells<T>,
}

pub(super) struct SharedBands<'a, T: Cell> {
    pub(super) stride: usize,
    level_length: usize,
    /// The minimum from the first row of the cell's band down to the cell.
    prefixes: &'a [T::Atomic],
    /// By band, column and row: the minimum from the cell down to the last row of its band. Ranges
    /// of neighbouring states start in the same band, so this order keeps their reads in the cache.
    suffixes: &'a [T::Atomic],
    /// By level, band and column: the minimum of the 2^level bands that end with that band.
    levels: &'a [T::Atomic],
}

impl<T: Cell> BandIndex<T> {
    pub(super) fn allocate(
        stride: usize,
        cell_count: usize,
        memory: &mut Reservation,
        meter: &Meter,
    ) -> Result<Self, Error> {
        let band_count = (cell_count.div_ceil(stride) / BAND_HEIGHT).max(1);
        let level_length = band_count * stride;
        let length = cell_count + level_length * (BAND_HEIGHT + band_count.ilog2() as usize + 1);
        let entries = allocate_keys(length, memory, meter)?;
        Ok(Self { stride, cell_count, level_length, entries })
    }

    pub(super) fn share_bands(&mut self) -> SharedBands<'_, T> {
        let Self { stride, cell_count, level_length, .. } = *self;
        let (prefixes, rest) = T::share_cells(&mut self.entries).split_at(cell_count);
        let (suffixes, levels) = rest.split_at(level_length * BAND_HEIGHT);
        SharedBands { stride, level_length, prefixes, suffixes, levels }
    }
}

impl<T: Cell> SharedBands<'_, T> {
    #[inline(always)]
    pub(super) fn find_minimum(&self, cells: CellRange) -> T {
        let stride = self.stride;
        // A 32-bit division takes a third of the time on many processors.
        let high_row = u32::try_from(cells.high)
            .map_or_else(|_| cells.high / stride, |high| (high / stride as u32) as usize);
        let (column, low_row) = (cells.high - high_row * stride, high_row + 1 - cells.length);
        let (low_band, high_band) = (low_row / BAND_HEIGHT, high_row / BAND_HEIGHT);
        let suffix =
            &self.suffixes[(low_band * stride + column) * BAND_HEIGHT + low_row % BAND_HEIGHT];
        let minimum = T::load_cell(suffix).min(T::load_cell(&self.prefixes[cells.high]));
        let Some(level) = (high_band - low_band - 1).checked_ilog2() else { return minimum };
        let get_minimum = |band: usize| {
            T::load_cell(&self.levels[level as usize * self.level_length + band * stride + column])
        };
        minimum.min(get_minimum(low_band + (1 << level))).min(get_minimum(high_band - 1))
    }

    /// Indexes the cells at `positions`, whose predecessors in their columns are indexed.
    pub(super) fn extend_cells(&self, keys: &[T::Atomic], positions: Range<usize>) {
        let stride = self.stride;
        let (mut row, mut start) = (positions.start / stride, positions.start);
        while start < positions.end {
            let end = positions.end.min((row + 1) * stride);
            let is_first = row.is_multiple_of(BAND_HEIGHT);
            let above = if is_first { &keys[start..] } else { &self.prefixes[start - stride..] };
            store_minima::<T>(&self.prefixes[start..end], &keys[start..], above);
            if (row + 1).is_multiple_of(BAND_HEIGHT) {
                self.finish_band(keys, row / BAND_HEIGHT, start - row * stride..end - row * stride);
            }
            (row, start) = (row + 1, end);
        }
    }

    fn finish_band(&self, keys: &[T::Atomic], band: usize, columns: Range<usize>) {
        let stride = self.stride;
        let entries = band * stride + columns.start..band * stride + columns.end;
        for (entry, column) in entries.clone().zip(columns) {
            let keys = &keys[band * stride * BAND_HEIGHT + column..];
            let mut minimum = T::load_cell(&keys[(BAND_HEIGHT - 1) * stride]);
            // A column that ends unsolved has only the zeros that it starts with.
            if minimum.decode_value().is_some() {
                let suffixes = &self.suffixes[entry * BAND_HEIGHT..][..BAND_HEIGHT];
                for (row, suffix) in suffixes.iter().enumerate().rev() {
                    minimum = T::load_cell(&keys[row * stride]).min(minimum);
                    minimum.store_cell(suffix);
                }
                minimum.store_cell(&self.levels[entry]);
            }
        }
        for level in 1..=(band + 1).ilog2() as usize {
            let lower = &self.levels[(level - 1) * self.level_length..];
            let earlier = &lower[entries.start - (stride << (level - 1))..];
            let minima = &lower[self.level_length..][entries.clone()];
            store_minima::<T>(minima, &lower[entries.start..], earlier);
        }
    }
}

#[inline(always)]
fn store_minima<T: Cell>(minima: &[T::Atomic], left: &[T::Atomic], right: &[T::Atomic]) {
    for (minimum, (left, right)) in minima.iter().zip(left.iter().zip(right)) {
        T::load_cell(left).min(T::load_cell(right)).store_cell(minimum);
    }
}
