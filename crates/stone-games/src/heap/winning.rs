//! Winning moves from Grundy values.
//!
//! A move wins if it gives its heap the value that makes the sum a loss. A formula or a period finds
//! those options without testing each option of a large heap.

use minimax_core::BoxedIterator;

use super::{
    Family, GrundyValues, HeapMove, HeapRule, Period, grundy::Formula, heap_move::normalize_heaps,
    sum::HeapSum,
};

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
        let empty = HeapSum::new(is_misere);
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
        match (self.rule.family(), self.formula(), self.period()) {
            (Family::Subtraction(counts), Some(Formula { min_take, period }), _) => {
                // The options span less than a period, so they overlap at most two runs of a value.
                let start = u128::from(heap.saturating_sub(counts.max));
                let end = u128::from(heap.saturating_sub(min_take - 1));
                let (first_cycle, run_length) = (start - start % period, u128::from(min_take));
                Box::new([first_cycle, first_cycle + period].into_iter().flat_map(move |cycle| {
                    let run_start = cycle.saturating_add(u128::from(target_value) * run_length);
                    let run_end = run_start.saturating_add(run_length).min(cycle + period);
                    (run_start.max(start)..run_end.min(end)).map(|option| [0, option as u64])
                }))
            }
            (Family::Octal(code), _, Some(Period { preperiod, period })) => {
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
