//! A best line from Grundy values, without copying the heaps on each move.
//!
//! The heaps are an ordered multiset, and their sum is updated in place. A move takes O(log n) for n
//! heaps, plus the search from the smallest heap to the first that has a best move.

use std::collections::BTreeMap;

use super::{GrundyValues, HeapMove, HeapRule, heap_move::normalize_heaps};

/// Plays the first best move from `heaps` until the game ends or `record_move` returns false. It returns
/// `None`, without a move, if the value of a heap is unknown.
pub(super) fn follow_line<R: HeapRule>(
    values: &GrundyValues<R>,
    is_misere: bool,
    heaps: &mut Vec<u64>,
    record_move: &mut dyn FnMut(HeapMove) -> bool,
) -> Option<()> {
    let mut sum = values.sum_heaps(heaps, is_misere)?;
    let find_first_move = |heap| Some(HeapMove::new(heap, values.rule.options(heap).next()?));
    // Heaps without a move stay out of the multiset, so that no search passes over them.
    let (mut multiplicities, mut terminal_heaps) = (BTreeMap::<u64, usize>::new(), Vec::new());
    let mut insert_heaps = |multiplicities: &mut BTreeMap<_, _>, heaps: &[u64]| {
        for &heap in heaps.iter().filter(|&&heap| heap > 0) {
            match find_first_move(heap) {
                Some(_) => *multiplicities.entry(heap).or_default() += 1,
                None => terminal_heaps.push(heap),
            }
        }
    };
    insert_heaps(&mut multiplicities, heaps);
    loop {
        let mut sizes = multiplicities.keys().copied();
        let best_move = if sum.is_losing() {
            sizes.find_map(find_first_move)
        } else {
            values.iter_winning_moves(sizes, sum).next()
        };
        let Some(mv) = best_move.filter(|&mv| record_move(mv)) else { break };
        let (heap, parts) = (mv.get_heap(), mv.get_parts());
        if let Some(multiplicity @ 2..) = multiplicities.remove(&heap) {
            multiplicities.insert(heap, multiplicity - 1);
        }
        insert_heaps(&mut multiplicities, &parts);
        sum = sum.remove_value(values.get(heap)?);
        sum = sum.add_value(values.get(parts[0])?).add_value(values.get(parts[1])?);
    }
    *heaps = terminal_heaps;
    let sizes = multiplicities.into_iter();
    heaps.extend(sizes.flat_map(|(heap, count)| std::iter::repeat_n(heap, count)));
    normalize_heaps(heaps);
    Some(())
}
