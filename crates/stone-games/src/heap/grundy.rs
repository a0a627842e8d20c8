//! The Grundy values of single heaps.

use minimax_core::{Budget, Error, Meter};

use super::{Family, HeapRule, Period, table::ValueTable};

/// The Grundy value of each heap up to some size, and of every heap once a period is proved.
///
/// Under normal play, several heaps are lost for the mover exactly when their values have an
/// exclusive or of 0.
#[derive(Clone, Debug)]
pub struct GrundyValues<R> {
    pub(super) rule: R,
    /// The largest heap that was requested.
    last_heap: u64,
    /// Empty for a range of counts, which has a [`Formula`].
    table: ValueTable,
}

/// The values for a range of counts: they increase by 1 after every `min_take` heaps, and restart
/// from 0 after every `period` heaps.
#[derive(Clone, Copy)]
pub(super) struct Formula {
    pub(super) min_take: u64,
    pub(super) period: u128,
}

impl<R: HeapRule> GrundyValues<R> {
    /// The values of the heaps from 0 to `last_heap`. It stops early if it proves a period.
    ///
    /// # Errors
    /// If the budget is exceeded, or the rule lets a heap become one that is no smaller. If
    /// `last_heap` is above 2^25 and the budget has no timeout, the search for a period gets 10 seconds.
    pub fn up_to(rule: R, last_heap: u64, budget: &Budget) -> Result<Self, Error> {
        let mut values = Self::new(rule);
        values.extend_to(last_heap, &mut Meter::start(budget)?)?;
        Ok(values)
    }

    pub(super) fn new(rule: R) -> Self {
        Self { rule, last_heap: 0, table: ValueTable::default() }
    }

    /// Makes the values up to `last_heap` known.
    pub(super) fn extend_to(&mut self, last_heap: u64, meter: &mut Meter) -> Result<(), Error> {
        if self.get(last_heap).is_none() {
            self.table.extend_to(&self.rule, last_heap, meter)?;
        }
        self.last_heap = self.last_heap.max(last_heap);
        Ok(())
    }

    #[inline]
    pub(super) fn formula(&self) -> Option<Formula> {
        match self.rule.family() {
            Family::Subtraction(counts) if counts.is_range() => Some(Formula {
                min_take: counts.min,
                period: u128::from(counts.min) + u128::from(counts.max),
            }),
            _ => None,
        }
    }

    /// The period, if the values up to the last heap prove one. Only subtraction and octal games have
    /// the theorems for that: a repetition that is only observed is never reported.
    pub fn period(&self) -> Option<Period> {
        let Some(Formula { period, .. }) = self.formula() else { return self.table.period };
        let period = Period { preperiod: 0, period: period.try_into().ok()? };
        period.is_proved(self.rule.family(), self.last_heap).then_some(period)
    }

    /// The value of `heap`, or `None` if it is above the last heap and no period is known.
    #[inline]
    pub fn get(&self, heap: u64) -> Option<u64> {
        match self.formula() {
            Some(Formula { min_take, period }) => {
                Some(u64::try_from(period).map_or(heap, |period| heap % period) / min_take)
            }
            None => self.table.get_value(heap),
        }
    }

    /// The values of the heaps from 0 to the last heap.
    pub fn iter(&self) -> impl Iterator<Item = u64> {
        let ValueTable { values, period } = &self.table;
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
}
