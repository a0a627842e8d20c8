//! The stored Grundy values of one rule.
//!
//! The table grows in stages, by half of its length, and each stage ends with a search for a period.
//! So the work is within a constant factor of that for the last heap, or for the proof of the period.

use std::time::Duration;

use minimax_core::{Bytes, Error, Meter};

use super::{Family, HeapRule, Period, mex, octal, subtraction};

/// Above this heap, a value is more likely to come from a period than from a table that contains it.
const PERIOD_SEARCH_THRESHOLD: u64 = 1 << 25;
/// The timeout of the search for a period, which may not exist, if the budget has none.
const PERIOD_SEARCH_TIMEOUT: Duration = Duration::from_secs(10);

/// The values from heap 0, and the period that they prove.
#[derive(Clone, Debug, Default)]
pub(super) struct ValueTable {
    pub(super) values: Vec<u32>,
    pub(super) period: Option<Period>,
}

impl ValueTable {
    #[inline]
    pub(super) fn get_value(&self, heap: u64) -> Option<u64> {
        let index = match self.period {
            Some(Period { preperiod, period }) if heap >= self.values.len() as u64 => {
                preperiod + (heap - preperiod) % period
            }
            _ => heap,
        };
        self.values.get(usize::try_from(index).ok()?).map(|&value| value.into())
    }

    /// Makes the value of `last_heap` known. After an error, the completed stages remain.
    pub(super) fn extend_to(
        &mut self,
        rule: &impl HeapRule,
        last_heap: u64,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let needs_period = last_heap > PERIOD_SEARCH_THRESHOLD
            && rule.family().get_max_take().is_some_and(|take| take <= last_heap);
        if needs_period && meter.get_budget().time_limit().is_none() {
            let mut limited =
                Meter::start(&meter.get_budget().clone().time(PERIOD_SEARCH_TIMEOUT))?;
            self.extend_to(rule, last_heap, &mut limited)?;
            let stats = limited.get_stats();
            meter.set_table_bytes(stats.bytes)?;
            meter.record_work(stats.states, stats.moves)?;
        }
        // Growing by at least an eighth keeps the copying linear over a series of larger heaps.
        let required_length = usize::try_from(last_heap).unwrap_or(usize::MAX).saturating_add(1);
        let target_length = required_length.max(self.values.len() + self.values.len() / 8);
        while self.get_value(last_heap).is_none() {
            *self = self.compute_next_stage(rule, target_length, meter)?;
        }
        meter.set_table_bytes(Bytes::of::<u32>(self.values.len()))
    }

    /// A longer table, with at most `target_length` values.
    fn compute_next_stage(
        &self,
        rule: &impl HeapRule,
        target_length: usize,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        let (family, old_length) = (rule.family(), self.values.len());
        // No period can be proved from fewer values than the largest take.
        let max_take = family.get_max_take().filter(|&take| take < target_length as u64);
        let length = max_take.map_or(target_length, |take| {
            (old_length + old_length / 2).max((take as usize).saturating_add(64)).min(target_length)
        });
        // Each step below needs at most one `u32` of scratch memory for each value.
        let value_bytes = Bytes::of::<u32>(length);
        meter.set_table_bytes(Bytes::of::<u32>(old_length) + value_bytes + value_bytes)?;
        if u32::try_from(length).is_err() {
            return Err(Error::Unfit("a table holds fewer than 2^32 Grundy values".into()));
        }
        let mut values = meter.allocate_table(length, 0)?;
        values[..old_length].copy_from_slice(&self.values);
        let computed_length = match family {
            Family::Octal(code) => octal::extend_values(code, &mut values, old_length, meter)?,
            Family::Other => old_length,
            _ => subtraction::extend_values(rule, &mut values, old_length, meter)?,
        };
        if computed_length < length {
            mex::extend_values(rule, &mut values, computed_length, meter)?;
        }
        let period = match max_take {
            Some(_) => Period::find_proved(family, &values, &mut meter.allocate_table(length, 0)?),
            None => None,
        };
        Ok(Self { values, period })
    }
}
