//! The winning move of a rule that takes any multiple, without trying each multiple.
//!
//! A line has at most one losing state, because the later of two could move to the earlier. So the
//! losing states are sorted by the start of their line, and a lookup is one binary search.

use minimax_core::Bytes;

use super::{Vector, VectorRule};

pub(super) struct RayIndex {
    rule: VectorRule,
    max_state: Vector,
    /// For each losing state, the rank of the start of its line and its distance from there in steps.
    entries: Vec<(u64, u64)>,
}

impl RayIndex {
    pub(super) fn estimate_bytes(entry_count: usize) -> Bytes {
        Bytes::of::<(u64, u64)>(entry_count)
    }

    /// Indexes `losing_states`, which `max_state` dominates. It stays empty for a fixed move.
    pub(super) fn new(
        rule: VectorRule,
        max_state: Vector,
        losing_states: impl Iterator<Item = Vector>,
    ) -> Self {
        let mut index = Self { rule, max_state, entries: Vec::new() };
        if rule.is_ray {
            index.entries = losing_states.map(|state| index.make_entry(&state)).collect();
            index.entries.shrink_to_fit();
            index.entries.sort_unstable();
        }
        index
    }

    fn make_entry(&self, state: &Vector) -> (u64, u64) {
        let (start, distance) = self.rule.find_line_start(state);
        let axes = start.iter().zip(&*self.max_state);
        (axes.fold(0, |rank, (heap, max_heap)| rank * (max_heap + 1) + heap), distance)
    }

    /// The multiple of the rule's step that leads from `state` to a losing state.
    pub(super) fn find_winning_multiple(&self, state: &Vector) -> Option<u64> {
        let (rank, distance) = self.make_entry(state);
        let entry = self.entries.binary_search_by_key(&rank, |entry| entry.0).ok()?;
        distance.checked_sub(self.entries[entry].1).filter(|&multiple| multiple > 0)
    }
}
