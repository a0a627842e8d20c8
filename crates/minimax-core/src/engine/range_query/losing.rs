//! Whether a strided range holds a losing cell.
//!
//! The cells that are congruent modulo a stride form a line. An index lists, for each line, the cells
//! that end a backward scan: those that are losing, and those that follow an unsolved cell. A query
//! looks for the last of them in its range, which is usually the last of the list.

use super::index_set::{IndexSet, SHORT_SCAN_LENGTH, StridedRange};
use crate::{Error, Meter};

const SOLVED: usize = 0;
const LOSING: usize = 1;

/// What a range holds. An unsolved cell matters only if no losing one was found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Finding {
    Losing,
    OnlyWinning,
    Unsolved,
}

#[derive(Default)]
pub(super) struct LosingCells {
    /// For each 64 cells, a [`SOLVED`] and a [`LOSING`] bit set.
    words: Vec<[u64; 2]>,
    pub(super) indexes: IndexSet<LineIndex>,
}

pub(super) struct LineIndex {
    /// Sorted, each as twice its position, plus 1 if it is losing.
    lines: Vec<Vec<usize>>,
    /// The last of each line, or 0.
    last_entries: Vec<usize>,
    /// The cells before this position are indexed.
    end: usize,
}

impl LosingCells {
    pub(super) fn allocate(cell_count: usize, meter: &Meter) -> Result<Self, Error> {
        Ok(Self {
            words: meter.allocate_zeroed(cell_count / 64 + 2)?,
            indexes: IndexSet::default(),
        })
    }

    pub(super) fn count_table_bytes(&self) -> u64 {
        size_of_val(&self.words[..]) as u64
    }

    #[inline(always)]
    pub(super) fn store_outcome(&mut self, position: usize, is_losing: bool) {
        let words = &mut self.words[position / 64];
        words[SOLVED] |= 1 << (position % 64);
        words[LOSING] |= u64::from(is_losing) << (position % 64);
    }

    /// Searches `range`, which precedes `position`. It adds the cells that it reads to `step_count`.
    #[inline(always)]
    pub(super) fn search_range(
        &mut self,
        range: StridedRange,
        position: usize,
        step_count: &mut u64,
    ) -> Finding {
        let free_bytes = self.indexes.max_bytes.saturating_sub(self.indexes.used_bytes);
        let Some(index) = self.indexes.find_index(range) else {
            return self.scan_range(range, position, step_count);
        };
        *step_count += 1;
        let added_bytes = if index.end <= range.high {
            index.extend_lines(&self.words, position, free_bytes)
        } else {
            0
        };
        if added_bytes > free_bytes {
            self.indexes.record_growth(added_bytes);
            return self.scan_range(range, position, step_count);
        }
        let line = if range.stride == 1 { 0 } else { range.high % range.stride };
        let last_entry = match index.last_entries[line] {
            entry if entry / 2 > range.high => find_last_entry(&index.lines[line], range.high),
            entry => entry,
        };
        if added_bytes > 0 {
            self.indexes.record_growth(added_bytes);
        }
        match last_entry {
            entry if entry > 2 * range.low && entry % 2 == 1 => Finding::Losing,
            entry if entry > 2 * range.low => Finding::Unsolved,
            _ if get_bit(&self.words, range.high, SOLVED) => Finding::OnlyWinning,
            _ => Finding::Unsolved,
        }
    }

    #[inline(always)]
    fn scan_range(
        &mut self,
        range: StridedRange,
        position: usize,
        step_count: &mut u64,
    ) -> Finding {
        let (mut finding, mut scan_length) = (Finding::OnlyWinning, 0);
        while scan_length < range.length && finding != Finding::Losing {
            let cell = range.low + scan_length * range.stride;
            scan_length += 1;
            if get_bit(&self.words, cell, LOSING) {
                finding = Finding::Losing;
            } else if !get_bit(&self.words, cell, SOLVED) {
                finding = Finding::Unsolved;
            }
        }
        *step_count += scan_length as u64;
        if scan_length > SHORT_SCAN_LENGTH {
            let cost = (
                range.stride + position / 16,
                (range.stride as u64).saturating_mul(size_of::<(Vec<usize>, usize)>() as u64),
            );
            let build_index = || {
                Some(LineIndex {
                    lines: vec![Vec::new(); range.stride],
                    last_entries: vec![0; range.stride],
                    end: 0,
                })
            };
            self.indexes.record_scan((range.stride, scan_length), cost, build_index);
        }
        finding
    }
}

#[inline(always)]
fn get_bit(words: &[[u64; 2]], position: usize, kind: usize) -> bool {
    words[position / 64][kind] >> (position % 64) & 1 == 1
}

fn find_last_entry(line: &[usize], high: usize) -> usize {
    line[..line.partition_point(|entry| entry / 2 <= high)].last().copied().unwrap_or(0)
}

impl LineIndex {
    /// Indexes the cells before `end`, 64 at a time. Returns the memory that this adds. If that
    /// exceeds `max_bytes`, it has stopped early, and the index must be dropped.
    #[inline]
    fn extend_lines(&mut self, words: &[[u64; 2]], end: usize, max_bytes: u64) -> u64 {
        let (stride, mut added_bytes) = (self.lines.len(), 0);
        while self.end < end {
            let (word_start, [solved, losing]) = (self.end / 64 * 64, words[self.end / 64]);
            // For each cell of the word, whether the previous cell of its line is solved.
            let previous = match word_start.checked_sub(stride) {
                Some(start) => {
                    let pair = u128::from(words[start / 64 + 1][SOLVED]) << 64
                        | u128::from(words[start / 64][SOLVED]);
                    (pair >> (start % 64)) as u64
                }
                None => words[0][SOLVED].unbounded_shl((stride - word_start).min(64) as u32),
            };
            let next = end.min(word_start + 64);
            let new_cells =
                u64::MAX << (self.end - word_start) & u64::MAX >> (word_start + 64 - next);
            let mut entries = (losing | solved & !previous) & new_cells;
            while entries != 0 {
                let (bit, position) =
                    (entries.trailing_zeros(), word_start + entries.trailing_zeros() as usize);
                let (line, entry) = (
                    &mut self.lines[position % stride],
                    2 * position + (losing >> bit & 1) as usize,
                );
                self.last_entries[position % stride] = entry;
                if line.len() == line.capacity() {
                    let additional = line.len().max(4);
                    added_bytes += (additional * size_of::<usize>()) as u64;
                    if added_bytes > max_bytes {
                        return added_bytes;
                    }
                    line.reserve_exact(additional);
                }
                line.push(entry);
                entries &= entries - 1;
            }
            self.end = next;
        }
        added_bytes
    }
}
