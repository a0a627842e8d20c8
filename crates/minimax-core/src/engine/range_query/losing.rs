//! Whether a strided range holds a losing cell, on one thread.
//!
//! The cells that are congruent modulo a stride form a line. An index has an entry for each cell of a
//! line that is losing or follows an unsolved cell. A query reads the last entry up to the end of its
//! range, which is usually the last of the line.

use std::sync::{Mutex, PoisonError};

use hashbrown::HashMap;

use crate::{
    Bytes, GridRules, Meter, Reservation, Score,
    engine::tabulated::fill::{Filler, Job, Query, RangeIndex, create_filler, fill_cells},
};

/// A scan of at most this many cells is as fast as an index.
const SHORT_SCAN_LENGTH: usize = 4;
const SOLVED: usize = 0;
const LOSING: usize = 1;

pub(super) fn create_losing_filler<'g>(rules: impl GridRules + 'g) -> Box<dyn Filler + 'g> {
    let losing = Mutex::<LosingCells>::default();
    create_filler(rules, move |rules, Job { shape, cells, mut batch, meter }| {
        let lock_cells = || losing.lock().unwrap_or_else(PoisonError::into_inner);
        if batch.positions.start == 0 {
            let mut losing = lock_cells();
            *losing = LosingCells::default();
            // The values count in full, although few of their pages are touched yet.
            meter.check_memory(Bytes::of::<[u8; 5]>(shape.cell_count.div_ceil(4)))?;
            losing.words = losing.memory.allocate_zeroed(shape.cell_count / 64 + 2, meter)?;
        }
        batch.is_parallel = false;
        let cells = cells.share_cells();
        batch.run_blocks(meter, &|positions, worker| {
            fill_cells::<Score>(rules, shape, &cells, positions, worker, &mut *lock_cells())
        })
    })
}

#[derive(Default)]
struct LosingCells {
    /// For each 64 cells, a [`SOLVED`] and a [`LOSING`] bit set.
    words: Vec<[u64; 2]>,
    /// The first unsolved cell.
    solved_end: usize,
    /// The cells before this position are recorded. A repeated batch must not change them.
    end: usize,
    indexes: Vec<LineIndex>,
    /// The cells scanned along each stride that has no index. It is negative once one has been tried.
    scan_costs: HashMap<usize, isize>,
    memory: Reservation,
}

/// The positions, each plus 1, of a line's latest losing cell and of the start of its latest run of
/// solved cells.
#[derive(Clone, Copy, Default)]
struct Entry {
    losing: usize,
    run_start: usize,
}

struct LineIndex {
    stride: usize,
    lines: Vec<Vec<Entry>>,
    last_entries: Vec<Entry>,
    /// The cells before this position are indexed.
    end: usize,
    memory: Reservation,
}

impl RangeIndex for LosingCells {
    #[inline(always)]
    fn find_best_value(&mut self, query: Query, step_count: &mut u64) -> Option<Score> {
        let Query { cells, position, worker, .. } = query;
        if cells.length > SHORT_SCAN_LENGTH
            && let Some(index) = self.indexes.iter_mut().find(|index| index.stride == cells.stride)
        {
            if cells.high < index.end || index.extend_lines(&self.words, position, &worker.meter) {
                *step_count += 1;
                let entry = index.find_entry(cells.high);
                let is_solved =
                    entry.run_start <= cells.low + 1 && get_bit(&self.words, cells.high, SOLVED);
                return is_solved.then_some(if entry.losing > cells.low { 1 } else { -1 });
            }
            self.drop_index(cells.stride);
        }
        // Any unsolved cell leaves the range without a value, whatever the order of its moves.
        let is_solved = cells.high < self.solved_end;
        let (mut value, mut scan_length) = (Some(-1), 0);
        for cell in cells.iter_positions() {
            scan_length += 1;
            if get_bit(&self.words, cell, LOSING) {
                value = Some(1);
                if is_solved {
                    break;
                }
            } else if !is_solved && !get_bit(&self.words, cell, SOLVED) {
                value = None;
                break;
            }
        }
        *step_count += scan_length as u64;
        if scan_length > SHORT_SCAN_LENGTH {
            self.record_scan(cells.stride, scan_length, position, &worker.meter);
        }
        value
    }

    #[inline(always)]
    fn finish_cell(
        &mut self,
        position: usize,
        value: Option<Score>,
        _: impl Fn(usize) -> Option<Score>,
    ) -> bool {
        let is_new = position >= self.end;
        self.end = self.end.max(position + 1);
        if let Some(value) = value.filter(|_| is_new) {
            let words = &mut self.words[position / 64];
            words[SOLVED] |= 1 << (position % 64);
            words[LOSING] |= u64::from(value < 0) << (position % 64);
            self.solved_end += usize::from(self.solved_end == position);
        }
        false
    }
}

impl LosingCells {
    /// Builds an index once the scans along `stride` have cost as much, if it fits.
    #[inline(never)]
    fn record_scan(&mut self, stride: usize, scan_length: usize, position: usize, meter: &Meter) {
        let cost = self.scan_costs.entry(stride).or_default();
        *cost += scan_length as isize;
        if *cost >= (stride + position / 16) as isize {
            *cost = isize::MIN;
            let mut memory = Reservation::default();
            let bytes = Bytes::of::<(Vec<Entry>, Entry)>(stride);
            if reserve_bytes(&mut memory, bytes, 64 * self.words.len() - position, meter) {
                let (lines, last_entries) =
                    (vec![Vec::new(); stride], vec![Entry::default(); stride]);
                self.indexes.push(LineIndex { stride, lines, last_entries, end: 0, memory });
            }
        }
    }

    #[cold]
    fn drop_index(&mut self, stride: usize) {
        self.indexes.retain(|index| index.stride != stride);
    }
}

/// Returns false unless `bytes` fit beside the values of `cell_count` more cells.
fn reserve_bytes(memory: &mut Reservation, bytes: Bytes, cell_count: usize, meter: &Meter) -> bool {
    let result = meter.check_memory(bytes + Bytes::of::<u8>(cell_count));
    result.and_then(|()| memory.add_bytes(bytes, meter)).is_ok()
}

#[inline(always)]
fn get_bit(words: &[[u64; 2]], position: usize, kind: usize) -> bool {
    words[position / 64][kind] >> (position % 64) & 1 == 1
}

impl LineIndex {
    #[inline(always)]
    fn find_line(&self, position: usize) -> usize {
        // A 32-bit division takes a third of the time on many processors.
        match (u32::try_from(position), u32::try_from(self.stride)) {
            (_, Ok(1)) => 0,
            (Ok(position), Ok(stride)) => (position % stride) as usize,
            _ => position % self.stride,
        }
    }

    /// The last entry up to `high` on its line.
    #[inline(always)]
    fn find_entry(&self, high: usize) -> Entry {
        let line = self.find_line(high);
        let is_within = |entry: &Entry| entry.losing.max(entry.run_start) <= high + 1;
        if is_within(&self.last_entries[line]) {
            return self.last_entries[line];
        }
        let entries = &self.lines[line];
        entries[..entries.partition_point(is_within)].last().copied().unwrap_or_default()
    }

    /// Indexes the cells before `end`, 64 at a time. Returns false if the index must be dropped.
    #[inline]
    fn extend_lines(&mut self, words: &[[u64; 2]], end: usize, meter: &Meter) -> bool {
        while self.end < end {
            let (word_start, [solved, losing]) = (self.end / 64 * 64, words[self.end / 64]);
            // For each cell of the word, whether the previous cell of its line is solved.
            let previous = match word_start.checked_sub(self.stride) {
                Some(start) => {
                    let pair = u128::from(words[start / 64 + 1][SOLVED]) << 64
                        | u128::from(words[start / 64][SOLVED]);
                    (pair >> (start % 64)) as u64
                }
                None => words[0][SOLVED].unbounded_shl((self.stride - word_start).min(64) as u32),
            };
            let next = end.min(word_start + 64);
            let new_cells =
                u64::MAX << (self.end - word_start) & u64::MAX >> (word_start + 64 - next);
            let mut entry_bits = (losing | solved & !previous) & new_cells;
            while entry_bits != 0 {
                let bit = entry_bits.trailing_zeros();
                let position = word_start + bit as usize;
                let line = self.find_line(position);
                let (entry, entries) = (&mut self.last_entries[line], &mut self.lines[line]);
                if losing >> bit & 1 == 1 {
                    entry.losing = position + 1;
                }
                if previous >> bit & 1 == 0 {
                    entry.run_start = position + 1;
                }
                if entries.len() == entries.capacity() {
                    let additional = entries.len().max(2);
                    let bytes = Bytes::of::<Entry>(additional);
                    if !reserve_bytes(&mut self.memory, bytes, 64 * words.len() - end, meter) {
                        return false;
                    }
                    entries.reserve_exact(additional);
                }
                entries.push(*entry);
                entry_bits &= entry_bits - 1;
            }
            self.end = next;
        }
        true
    }
}
