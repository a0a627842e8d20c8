//! Grundy values for any rule, by their definition: the least value that no option has. It takes O(1)
//! for each option.

use minimax_core::{Error, Meter, Mex};

use super::HeapRule;

/// Computes `values[start..]`.
pub(super) fn extend_values(
    rule: &impl HeapRule,
    values: &mut [u32],
    start: usize,
    meter: &mut Meter,
) -> Result<(), Error> {
    let mut mex = Mex::default();
    for heap in start.max(1)..values.len() {
        let (smaller, mut move_count) = (&values[..heap], 0);
        let get_value = |part: u64| smaller.get(usize::try_from(part).ok()?);
        mex.clear_values();
        let result = rule.options(heap as u64).try_for_each(|[a, b]| {
            mex.insert_value((get_value(a)? ^ get_value(b)?).into());
            move_count += 1;
            Some(())
        });
        result.ok_or_else(|| {
            Error::Unfit(format!("a heap of {heap} has an option that is no smaller"))
        })?;
        values[heap] = mex.get_value() as u32;
        meter.report_progress(heap as u64, values.len() as u64);
        meter.record_work(1, move_count)?;
    }
    Ok(())
}
