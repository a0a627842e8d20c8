//! Grundy values of subtraction games.
//!
//! Every heap has the same takes, so they are listed once and marked for a block of heaps at a time.
//! It takes O(k) for each heap, with k takes.

use minimax_core::{Error, Meter};

use super::{
    HeapRule,
    marks::{BLOCK_LENGTH, BlockMarks, MARKED},
};

/// Computes `values[start..]`, and returns the index of the first value that it has not computed:
/// it computes none if there are so many takes that a value might not fit a `u16`.
pub(super) fn extend_values(
    rule: &impl HeapRule,
    values: &mut [u32],
    start: usize,
    meter: &mut Meter,
) -> Result<usize, Error> {
    let last_heap = values.len() as u64 - 1;
    let takes =
        rule.options(last_heap).map(|[a, b]| (last_heap.saturating_sub(a.max(b)) as u32, 0));
    let mut takes: Vec<(u32, u16)> = takes.take(u16::MAX.into()).collect();
    takes.sort_unstable();
    if takes.len() == u16::MAX.into() || takes.first() == Some(&(0, 0)) {
        return Ok(start);
    }
    let count_takes = |max_take| takes.partition_point(|&(take, _)| take as usize <= max_take);
    let (mut narrow_values, mut block) =
        (meter.allocate_table(values.len(), 0)?, BlockMarks::new());
    narrow_values.iter_mut().zip(&*values).for_each(|(narrow, &value)| *narrow = value as u16);
    let mut max_value = narrow_values.iter().fold(0, |max, &value| usize::from(value).max(max));
    let short_count = count_takes(BLOCK_LENGTH - 1);
    for block_start in (start - start % BLOCK_LENGTH..values.len()).step_by(BLOCK_LENGTH) {
        let long_end = count_takes(block_start).max(short_count);
        block.mark_block(&takes[short_count..long_end], &narrow_values[..block_start]);
        for heap in block_start..values.len().min(block_start + BLOCK_LENGTH) {
            // These takes lead into the block, or exceed its first heap.
            let other_takes = takes[..short_count].iter().chain(&takes[long_end..]);
            let marks = block.get_marks(heap);
            for option in other_takes.map_while(|&(take, _)| heap.checked_sub(take as usize)) {
                marks[usize::from(narrow_values[option])] = MARKED;
            }
            let value = marks.iter().take_while(|&&mark| mark == MARKED).count();
            marks[..=max_value].fill(0);
            (values[heap], narrow_values[heap]) = (value as u32, value as u16);
            max_value = max_value.max(value);
            meter.report_progress(heap as u64, values.len() as u64);
            meter.record_work((heap >= start).into(), long_end as u64)?;
        }
    }
    Ok(values.len())
}
