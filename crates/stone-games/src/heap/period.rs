//! Periods of Grundy values, and their proof.

use super::Family;

/// Grundy values that repeat indefinitely: G(n + period) = G(n) for all n ≥ preperiod.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    /// How many values, from heap 0, come before the repeating part. It is the least possible.
    pub preperiod: u64,
    /// The length of the repeating part. It is the least possible.
    pub period: u64,
}

impl Period {
    /// Whether the periodicity theorem of `family` proves this period, given that it holds for the
    /// heaps up to `last_heap`.
    pub(super) fn is_proved(self, family: Family, last_heap: u64) -> bool {
        let (preperiod, period) = (u128::from(self.preperiod), u128::from(self.period));
        let required_length = match family {
            Family::Octal(_) => 2 * preperiod.max(1) + 2 * period,
            _ => preperiod + period,
        };
        let max_take = family.get_max_take().map(u128::from);
        max_take.is_some_and(|take| required_length + take <= u128::from(last_heap) + 1)
    }

    /// The period that `values` prove, if any. `matches` is scratch space of the same length.
    ///
    /// This is the Z algorithm, read from the end: `matches[p]` is how many of the last values equal
    /// those p before them. A multiple of the period is proved no sooner than the period itself, so
    /// the first that is proved is the least. It takes O(n) for n values.
    pub(super) fn find_proved(family: Family, values: &[u32], matches: &mut [u32]) -> Option<Self> {
        let length = values.len();
        let get_from_end = |offset: usize| values[length - 1 - offset];
        // The match that ends furthest from the last value.
        let (mut match_start, mut match_end) = (0, 0_usize);
        let is_provable = |&period: &usize| {
            Self { preperiod: 0, period: period as u64 }.is_proved(family, length as u64 - 1)
        };
        for period in (1..length).take_while(is_provable) {
            let mut match_length = match_end.saturating_sub(period);
            if match_length > 0 {
                match_length = match_length.min(matches[period - match_start] as usize);
            }
            while period + match_length < length
                && get_from_end(match_length) == get_from_end(period + match_length)
            {
                match_length += 1;
            }
            matches[period] = match_length as u32;
            if period + match_length > match_end {
                (match_start, match_end) = (period, period + match_length);
            }
            let candidate =
                Self { preperiod: (length - period - match_length) as u64, period: period as u64 };
            if candidate.is_proved(family, length as u64 - 1) {
                return Some(candidate);
            }
        }
        None
    }
}

#[test]
fn the_period_is_the_first_that_plain_comparison_proves() {
    let counts = crate::Counts::from_max(5);
    for bits in 0..1_u32 << 13 {
        let values: Vec<u32> = (0..13).map(|bit| bits >> bit & 1).collect();
        let find_repetition = |period: usize| {
            let last_mismatch =
                (period..13).rposition(|heap| values[heap] != values[heap - period]);
            Period {
                preperiod: last_mismatch.map_or(0, |index| index as u64 + 1),
                period: period as u64,
            }
        };
        let expected = (1..13)
            .map(find_repetition)
            .find(|candidate| candidate.preperiod + candidate.period + 5 <= 13);
        assert_eq!(
            Period::find_proved(Family::Subtraction(&counts), &values, &mut [0; 13]),
            expected
        );
    }
}
