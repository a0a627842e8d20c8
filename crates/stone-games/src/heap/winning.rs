//! Who wins a sum of heaps and by which moves, from their Grundy values.
//!
//! Under normal play, the mover loses exactly when the exclusive or of the values is 0.
//!
//! A misère subtraction game follows Bouton's rule for misère Nim: the same, except that if every
//! value is 0 or 1, the mover loses when the exclusive or is 1. The proof for Nim needs one more
//! fact, Ferguson's pairing property: a heap of value 0 that has a move has a move to value 1. So
//! among values of 0 and 1, any nonterminal state has a move that flips the exclusive or. A move to a
//! larger value leaves exactly one such heap, and the opponent wins by reducing it to 0 or 1.
//!
//! A move wins if it gives its heap the value that makes the sum a loss. A formula or a period finds
//! those options without testing each option of a large heap.

use minimax_core::BoxedIterator;

use super::{Family, GrundyValues, HeapMove, HeapRule, Period, heap_move::normalize_heaps};

/// What decides a sum of heaps. Adding or removing a heap takes O(1).
#[derive(Clone, Copy)]
pub(super) struct HeapSum {
    is_misere: bool,
    xor: u64,
    /// The number of heaps with a value of 2 or more.
    large_value_count: usize,
}

impl HeapSum {
    pub(super) fn add_value(self, value: u64) -> Self {
        let large_value_count = self.large_value_count + usize::from(value >= 2);
        Self { xor: self.xor ^ value, large_value_count, ..self }
    }

    pub(super) fn remove_value(self, value: u64) -> Self {
        let large_value_count = self.large_value_count - usize::from(value >= 2);
        Self { xor: self.xor ^ value, large_value_count, ..self }
    }

    /// The value of one more heap with which the mover loses.
    fn find_losing_value(self) -> u64 {
        self.xor ^ u64::from(self.is_misere && self.large_value_count == 0)
    }

    pub(super) fn is_losing(self) -> bool {
        self.find_losing_value() == 0
    }
}

impl<R: HeapRule> GrundyValues<R> {
    /// The winning moves from `heaps` under normal play, if each heap is known. They are generated
    /// lazily, without testing each move of a large heap. Equal heaps give a move once.
    pub fn winning_moves(
        &self,
        heaps: &[u64],
    ) -> Option<impl Iterator<Item = HeapMove> + use<'_, R>> {
        Some(self.iter_winning_moves(list_sizes(heaps), self.sum_heaps(heaps, false)?))
    }

    pub(super) fn sum_heaps(&self, heaps: &[u64], is_misere: bool) -> Option<HeapSum> {
        let empty = HeapSum { is_misere, xor: 0, large_value_count: 0 };
        heaps.iter().try_fold(empty, |sum, &heap| Some(sum.add_value(self.get(heap)?)))
    }

    /// The winning moves in the heaps of the given `sizes`, which are part of `sum`.
    pub(super) fn iter_winning_moves<I: IntoIterator<Item = u64>>(
        &self,
        sizes: I,
        sum: HeapSum,
    ) -> impl Iterator<Item = HeapMove> + use<'_, R, I> {
        let sizes = sizes.into_iter().take_while(move |_| !sum.is_losing());
        sizes.filter_map(|heap| Some((heap, self.get(heap)?))).flat_map(move |(heap, value)| {
            // The other heaps decide which value makes the sum a loss.
            let target_value = sum.remove_value(value).find_losing_value();
            self.find_options(heap, target_value).map(move |parts| HeapMove::new(heap, parts))
        })
    }

    /// The options of `heap` that have `target_value`, in the rule's order.
    fn find_options(&self, heap: u64, target_value: u64) -> BoxedIterator<'_, [u64; 2]> {
        let has_target_value = move |parts: &[u64; 2]| self.of(parts) == Some(target_value);
        match (self.rule.family(), self.period()) {
            (Family::Subtraction(counts), _) if counts.is_range() => {
                // The options span less than a period, so they overlap at most two runs of a value.
                let start = u128::from(heap.saturating_sub(counts.max));
                let end = u128::from(heap.saturating_sub(counts.min - 1));
                let run_length = u128::from(counts.min);
                let period = run_length + u128::from(counts.max);
                let first_cycle = start - start % period;
                Box::new([first_cycle, first_cycle + period].into_iter().flat_map(move |cycle| {
                    let run_start = cycle.saturating_add(u128::from(target_value) * run_length);
                    let run_end = run_start.saturating_add(run_length).min(cycle + period);
                    (run_start.max(start)..run_end.min(end)).map(|option| [0, option as u64])
                }))
            }
            (Family::Octal(code), Some(Period { preperiod, period })) => {
                // Above the preperiod the splits repeat, so one period shows whether any matches.
                let periodic_parts = preperiod.max(1)..preperiod.max(1) + period;
                let find_max_part = move |remainder: u64| {
                    let mut parts =
                        periodic_parts.clone().take_while(|&part| part <= remainder / 2);
                    let has_match = parts.any(|part| has_target_value(&[part, remainder - part]));
                    if has_match { remainder } else { periodic_parts.start }
                };
                Box::new(code.iter_options(heap, find_max_part).filter(has_target_value))
            }
            _ => Box::new(self.rule.options(heap).filter(has_target_value)),
        }
    }
}

/// The distinct positive sizes among `heaps`, in ascending order.
pub(super) fn list_sizes(heaps: &[u64]) -> Vec<u64> {
    let mut sizes = heaps.to_vec();
    normalize_heaps(&mut sizes);
    sizes.dedup();
    sizes
}
