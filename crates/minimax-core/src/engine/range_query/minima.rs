//! The best move of a strided range in a scored game, in O(1) time and on all threads.
//!
//! A move to a successor of value v and gain h is worth `gain + h − v`, or `gain + h + v` with an extra
//! turn. The best move of a range therefore has the least key, where a cell's key is `v − h` or `−v − h`.
//! Each class of moves, by function h and by extra turn, has its own keys and its own `bands` indexes.
//! Workers extend the indexes over the cells that they fill; new tables are made between batches.

use std::sync::{Mutex, PoisonError};

use hashbrown::HashMap;

use super::bands::{BAND_HEIGHT, BandIndex, SharedBands, allocate_keys};
use crate::{
    Bytes, Error, GridRules, Meter, Reservation, Score, ZeroedCells,
    engine::{
        scheduler::{Interruption, Worker},
        tabulated::fill::{Filler, Job, Query, RangeIndex, create_filler, fill_cells},
    },
    table::cells::Cell,
};

/// Three terms of at most this size cannot overflow. Larger ones are left to the exact search.
const MAX_TERM: u64 = 1 << 61;

/// A gain index, and whether the mover moves again.
type Class = (usize, bool);

/// The tables that workers have found to be needed.
#[derive(Default)]
struct Requests {
    classes: Vec<Class>,
    has_wide_keys: bool,
    /// Whether the two fields above have changed, so that the fill must start again.
    needs_reset: bool,
    /// By table and stride, the cells scanned. It is negative once the index is requested.
    scan_costs: HashMap<(usize, usize), isize>,
    new_indexes: Vec<(usize, usize)>,
}

struct KeyTable<T> {
    class: Class,
    keys: ZeroedCells<T>,
    indexes: Vec<BandIndex<T>>,
    memory: Reservation,
}

struct SharedTable<'a, T: Cell> {
    class: Class,
    keys: &'a [T::Atomic],
    indexes: Vec<SharedBands<'a, T>>,
}

pub(super) fn create_minima_filler<'g>(rules: impl GridRules + 'g) -> Box<dyn Filler + 'g> {
    let mut requests = Mutex::<Requests>::default();
    // At most one of the two has tables.
    let (mut narrow_tables, mut wide_tables) = (Vec::new(), Vec::new());
    create_filler(rules, move |rules, job| {
        let pending = requests.get_mut().unwrap_or_else(PoisonError::into_inner);
        if std::mem::take(&mut pending.needs_reset) {
            (narrow_tables, wide_tables) = Default::default();
            (pending.scan_costs, pending.new_indexes) = Default::default();
            job.cells.filled_end = 0;
            return Err(Interruption::Retry);
        }
        match pending.has_wide_keys {
            false => fill_tables::<u32>(rules, &mut narrow_tables, &mut requests, job),
            true => fill_tables::<u64>(rules, &mut wide_tables, &mut requests, job),
        }
    })
}

fn fill_tables<T: Cell>(
    rules: &impl GridRules,
    tables: &mut Vec<KeyTable<T>>,
    requests: &mut Mutex<Requests>,
    Job { shape, cells, batch, meter }: Job,
) -> Result<u64, Interruption> {
    let pending = requests.get_mut().unwrap_or_else(PoisonError::into_inner);
    create_tables(tables, pending, shape.cell_count, batch.positions.start, meter)?;
    let tables: Vec<_> = tables
        .iter_mut()
        .map(|KeyTable { class, keys, indexes, .. }| SharedTable {
            class: *class,
            keys: T::share_cells(keys),
            indexes: indexes.iter_mut().map(BandIndex::share_bands).collect(),
        })
        .collect();
    let cells = cells.share_cells();
    // A shorter stride stays within a block, so that its index need not wait for the previous one.
    let min_shared_stride = if batch.has_aligned_blocks { batch.block_length / 2 } else { 0 };
    batch.run_blocks(meter, &|positions, worker| {
        let (tables, indexed_end) = (&tables, positions.start);
        let mut reader =
            Reader::<T> { tables, requests, min_shared_stride, indexed_end, needs_retry: false };
        fill_cells::<Score>(rules, shape, &cells, positions.clone(), worker, &mut reader)?;
        reader.extend_indexes(positions.end, worker);
        Ok(())
    })
}

/// Allocates the requested keys, and the requested indexes that fit, over the cells before `filled_end`.
fn create_tables<T: Cell>(
    tables: &mut Vec<KeyTable<T>>,
    requests: &mut Requests,
    cell_count: usize,
    filled_end: usize,
    meter: &Meter,
) -> Result<(), Error> {
    for &class in &requests.classes[tables.len()..] {
        // The values count too, although few of their pages are touched yet.
        meter.check_memory(Bytes::of::<T>(cell_count) + Bytes::of::<u8>(cell_count))?;
        let mut memory = Reservation::default();
        let keys = allocate_keys(cell_count, &mut memory, meter)?;
        tables.push(KeyTable { class, keys, indexes: Vec::new(), memory });
    }
    for (table_index, stride) in requests.new_indexes.drain(..) {
        let KeyTable { keys, indexes, memory, .. } = &mut tables[table_index];
        // The values must still fit when they widen, beside their narrower copy.
        let mut headroom = Reservation::default();
        let index = headroom
            .add_bytes(Bytes::of::<T>(cell_count + cell_count / 2), meter)
            .and_then(|()| BandIndex::allocate(stride, cell_count, memory, meter));
        if let Ok(mut index) = index {
            index.share_bands().extend_cells(T::share_cells(keys), 0..filled_end);
            indexes.push(index);
        }
    }
    Ok(())
}

/// One worker's view of the tables.
struct Reader<'a, T: Cell> {
    tables: &'a [SharedTable<'a, T>],
    requests: &'a Mutex<Requests>,
    min_shared_stride: usize,
    /// The worker's cells before this position are indexed.
    indexed_end: usize,
    needs_retry: bool,
}

impl<T: Cell> Reader<'_, T> {
    #[inline(never)]
    fn extend_indexes(&mut self, end: usize, worker: &Worker) {
        let start = std::mem::replace(&mut self.indexed_end, end);
        for SharedTable { keys, indexes, .. } in self.tables {
            for index in indexes {
                if index.stride > self.min_shared_stride {
                    let above =
                        start.saturating_sub(index.stride)..end.saturating_sub(index.stride);
                    worker.wait_for_cells(above, &|| false);
                }
                index.extend_cells(keys, start..end);
            }
        }
    }

    /// Applies `update`, which returns whether the batch must be repeated.
    #[cold]
    fn update_requests(&mut self, update: &dyn Fn(&mut Requests) -> bool) {
        self.needs_retry |=
            update(&mut self.requests.lock().unwrap_or_else(PoisonError::into_inner));
    }

    /// The least key of `cells`, which is 0 if one of them is unsolved or unfinished.
    #[inline(always)]
    fn find_minimum(&mut self, table_index: usize, query: Query, step_count: &mut u64) -> T {
        let Query { cells, position, worker, .. } = query;
        let table = &self.tables[table_index];
        if cells.length > BAND_HEIGHT {
            if let Some(index) = table.indexes.iter().find(|index| index.stride == cells.stride) {
                if cells.high >= self.indexed_end {
                    self.extend_indexes(position, worker);
                }
                *step_count += 1;
                return index.find_minimum(cells);
            }
            self.update_requests(&|requests| {
                let cost = requests.scan_costs.entry((table_index, cells.stride)).or_default();
                *cost += cells.length as isize;
                let is_due = *cost >= position as isize;
                if is_due {
                    *cost = isize::MIN;
                    requests.new_indexes.push((table_index, cells.stride));
                }
                is_due
            });
        }
        *step_count += cells.length as u64;
        let keys = cells.iter_positions().map(|cell| T::load_cell(&table.keys[cell]));
        keys.min().unwrap_or(T::new_zeroed())
    }

    #[cold]
    #[inline(never)]
    fn wait_for_minimum(&mut self, table_index: usize, query: Query) -> Option<Score> {
        let Query { cells, worker, .. } = query;
        // An index has waited for the earlier cells of a line, but a scan has not.
        let is_indexed = cells.length > BAND_HEIGHT
            && self.tables[table_index].indexes.iter().any(|index| index.stride == cells.stride);
        let unfinished_cells =
            cells.iter_positions().rev().take(if is_indexed { 1 } else { usize::MAX });
        unfinished_cells.for_each(|cell| worker.wait_for_cells(cell..cell + 1, &|| false));
        self.find_minimum(table_index, query, &mut 0).decode_value()
    }
}

impl<T: Cell> RangeIndex for Reader<'_, T> {
    #[inline(always)]
    fn find_best_value(&mut self, query: Query, step_count: &mut u64) -> Option<Score> {
        let (gain, class) = (query.effect.gain, (query.effect.gain_index, query.effect.again));
        let Some(table_index) = self.tables.iter().position(|table| table.class == class) else {
            self.update_requests(&move |requests| {
                if !requests.classes.contains(&class) {
                    requests.classes.push(class);
                }
                requests.needs_reset = true;
                true
            });
            return None;
        };
        let key = match self.find_minimum(table_index, query, step_count).decode_value() {
            None => self.wait_for_minimum(table_index, query)?,
            Some(key) => key,
        };
        (gain.unsigned_abs() <= MAX_TERM).then(|| gain - key)
    }

    #[inline(always)]
    fn finish_cell(
        &mut self,
        position: usize,
        value: Option<Score>,
        get_successor_gain: impl Fn(usize) -> Option<Score>,
    ) -> bool {
        let is_small = |term: &Score| term.unsigned_abs() <= MAX_TERM;
        for &SharedTable { class: (gain_index, again), keys, .. } in self.tables {
            let Some(value) = value.filter(is_small) else { break };
            let Some(gain) = get_successor_gain(gain_index).filter(is_small) else { continue };
            match T::encode_value(if again { -value - gain } else { value - gain }) {
                Some(key) => key.store_cell(&keys[position]),
                None => self.update_requests(&|requests| {
                    (requests.has_wide_keys, requests.needs_reset) = (true, true);
                    true
                }),
            }
        }
        self.needs_retry
    }
}
