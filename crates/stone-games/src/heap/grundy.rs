//! The Grundy values of single heaps.
//!
//! The table grows in stages, by half of its length, and each stage ends with a search for a period.
//! So the work is within a constant factor of that for the last heap, or for the proof of the period.

use std::time::Duration;

use minimax_core::{Budget, Bytes, Error, Meter};

use super::{Family, HeapRule, Period, mex, octal, subtraction};
use crate::Counts;

/// Above this heap, a value is more likely to come from a period than from a table that contains it.
const PERIOD_SEARCH_THRESHOLD: u64 = 1 << 25;
/// The timeout of the search for a period, which may not exist, if the budget has none.
const PERIOD_SEARCH_TIMEOUT: Duration = Duration::from_secs(10);

/// The Grundy value of each heap up to some size, and of every heap once a period is proved.
///
/// Under normal play, several heaps are lost for the mover exactly when their values have an
/// exclusive or of 0.
#[derive(Clone, Debug)]
pub struct GrundyValues<R> {
    pub(super) rule: R,
    /// The largest heap that was requested.
    last_heap: u64,
    /// The values from heap 0. It is empty for a range of counts, which has a formula.
    values: Vec<u32>,
    /// The period that `values` prove.
    period: Option<Period>,
}

impl<R: HeapRule> GrundyValues<R> {
    /// The values of the heaps from 0 to `last_heap`. It stops early if it proves a period.
    ///
    /// It fails if the budget is exceeded, or the rule lets a heap become one that is no smaller. If
    /// `last_heap` is above 2^25 and the budget has no timeout, the search for a period gets 10 seconds.
    pub fn up_to(rule: R, last_heap: u64, budget: &Budget) -> Result<Self, Error> {
        let mut values = Self::new(rule);
        values.extend_to(last_heap, &mut Meter::start(budget)?)?;
        Ok(values)
    }

    pub(super) fn new(rule: R) -> Self {
        Self { rule, last_heap: 0, values: Vec::new(), period: None }
    }

    /// The period, if the values up to the last heap prove one. Only subtraction and octal games have
    /// the theorems for that: a repetition that is only observed is never reported.
    pub fn period(&self) -> Option<Period> {
        let Some(range) = self.get_range() else { return self.period };
        let period = Period { preperiod: 0, period: range.min.checked_add(range.max)? };
        period.is_proved(self.rule.family(), self.last_heap).then_some(period)
    }

    /// The value of `heap`, or `None` if it is above the last heap and no period is known.
    #[inline]
    pub fn get(&self, heap: u64) -> Option<u64> {
        if let Some(&Counts { min, max, .. }) = self.get_range() {
            // The values increase by 1 after every `min` heaps, and restart after `min + max`.
            return Some(min.checked_add(max).map_or(heap, |period| heap % period) / min);
        }
        let index = match self.period {
            Some(Period { preperiod, period }) if heap >= self.values.len() as u64 => {
                preperiod + (heap - preperiod) % period
            }
            _ => heap,
        };
        self.values.get(usize::try_from(index).ok()?).map(|&value| value.into())
    }

    /// The values of the heaps from 0 to the last heap.
    pub fn iter(&self) -> impl Iterator<Item = u64> {
        let Self { values, period, .. } = self;
        // Cycling through the last period avoids a division for each heap.
        let cycle = &values[values.len() - period.map_or(0, |period| period.period as usize)..];
        let mut stored = values.iter().chain(cycle.iter().cycle());
        (0..=self.last_heap).map_while(move |heap| {
            stored.next().map(|&value| value.into()).or_else(|| self.get(heap))
        })
    }

    /// The value of the sum of `heaps`, if each is known.
    pub fn of(&self, heaps: &[u64]) -> Option<u64> {
        heaps.iter().try_fold(0, |sum, &heap| Some(sum ^ self.get(heap)?))
    }

    /// The counts of the rule, if it is a subtraction game whose counts are a range.
    #[inline]
    fn get_range(&self) -> Option<&Counts> {
        let Family::Subtraction(counts) = self.rule.family() else { return None };
        counts.is_range().then_some(counts)
    }

    /// Makes the values up to `last_heap` known. After an error, the completed stages remain.
    pub(super) fn extend_to(&mut self, last_heap: u64, meter: &mut Meter) -> Result<(), Error> {
        if self.get(last_heap).is_none() {
            let needs_period = last_heap > PERIOD_SEARCH_THRESHOLD
                && self.rule.family().get_max_take().is_some_and(|take| take <= last_heap);
            if needs_period && meter.get_budget().time_limit().is_none() {
                let budget = meter.get_budget().clone().time(PERIOD_SEARCH_TIMEOUT);
                let mut limited = Meter::start(&budget)?;
                self.extend_to(last_heap, &mut limited)?;
                let stats = limited.get_stats();
                meter.set_table_bytes(stats.bytes)?;
                meter.record_work(stats.states, stats.moves)?;
            }
            // Growing by at least an eighth keeps the copying linear over a series of larger heaps.
            let min_length = usize::try_from(last_heap).unwrap_or(usize::MAX).saturating_add(1);
            let target_length = min_length.max(self.values.len() + self.values.len() / 8);
            while self.get(last_heap).is_none() {
                self.compute_next_stage(target_length, meter)?;
            }
            meter.set_table_bytes(Bytes::of::<u32>(self.values.len()))?;
        }
        self.last_heap = self.last_heap.max(last_heap);
        Ok(())
    }

    /// Extends the table to at most `target_length` values.
    fn compute_next_stage(&mut self, target_length: usize, meter: &mut Meter) -> Result<(), Error> {
        let (family, old_length) = (self.rule.family(), self.values.len());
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
            _ => subtraction::extend_values(&self.rule, &mut values, old_length, meter)?,
        };
        if computed_length < length {
            mex::extend_values(&self.rule, &mut values, computed_length, meter)?;
        }
        self.period = match max_take {
            Some(_) => Period::find_proved(family, &values, &mut meter.allocate_table(length, 0)?),
            None => None,
        };
        self.values = values;
        Ok(())
    }
}
