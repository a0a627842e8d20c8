//! Octal games: their codes and their Grundy values.

mod parity_mask;
mod values;
mod witnesses;

use std::{fmt, str::FromStr};

pub(super) use values::extend_values;

use super::{Family, HeapRule};
use crate::SetupError;

/// An octal game, parsed from its code: `0.77` or `.77` is Kayles.
///
/// The digit at index k says what taking k stones from a heap may leave. It is the sum of 1 for
/// nothing, 2 for one heap and 4 for two heaps. A leading `4.` allows a split that takes nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Octal {
    /// Indexed by the number of stones taken, without trailing zeros.
    digits: Vec<u8>,
}

impl Octal {
    pub(super) fn get_max_take(&self) -> u64 {
        self.digits.len() as u64 - 1
    }

    /// Whether a move may take `take` stones and leave `part_count` heaps.
    pub(super) fn allows_move(&self, take: u64, part_count: usize) -> bool {
        let digit = usize::try_from(take).ok().and_then(|take| self.digits.get(take));
        digit.is_some_and(|digit| digit >> part_count & 1 == 1)
    }

    /// The takes that may leave `part_count` heaps, in ascending order.
    fn list_takes(&self, part_count: usize) -> Vec<usize> {
        (0..self.digits.len()).filter(|&take| self.allows_move(take as u64, part_count)).collect()
    }

    /// The remainder of `heap` after each take, with whether it may stay whole and whether it may be
    /// split.
    fn iter_remainders(&self, heap: u64) -> impl Iterator<Item = (u64, bool, bool)> {
        (0..self.get_max_take().min(heap) + 1).rev().map(move |take| {
            let remainder = heap - take;
            (
                remainder,
                self.allows_move(take, usize::from(remainder > 0)),
                self.allows_move(take, 2),
            )
        })
    }

    /// The options of `heap`, without the splits whose smaller part exceeds
    /// `find_max_part(remainder)`.
    pub(super) fn iter_options(
        &self,
        heap: u64,
        find_max_part: impl Fn(u64) -> u64,
    ) -> impl Iterator<Item = [u64; 2]> {
        self.iter_remainders(heap).flat_map(move |(remainder, may_stay_whole, may_split)| {
            let max_part = if may_split { find_max_part(remainder).min(remainder / 2) } else { 0 };
            (u64::from(!may_stay_whole)..max_part + 1).map(move |part| [part, remainder - part])
        })
    }
}

impl HeapRule for Octal {
    fn options(&self, heap: u64) -> impl Iterator<Item = [u64; 2]> {
        self.iter_options(heap, |remainder| remainder)
    }

    fn family(&self) -> Family<'_> {
        Family::Octal(self)
    }
}

/// The code, without trailing zeros.
impl fmt::Display for Octal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.digits[0], self.digits.get(1).unwrap_or(&0))?;
        self.digits.iter().skip(2).try_for_each(|digit| write!(f, "{digit}"))
    }
}

impl FromStr for Octal {
    type Err = SetupError;

    fn from_str(code: &str) -> Result<Self, SetupError> {
        let (first_digit, fraction) = match code.trim().split_once('.') {
            Some(("" | "0", fraction)) if !fraction.is_empty() => (0, fraction),
            Some(("4", fraction)) => (4, fraction),
            _ => return Err(SetupError::Rule("expected a code such as 0.77, .137 or 4.07")),
        };
        let digits =
            fraction.trim_end_matches('0').chars().map(|digit| Some(digit.to_digit(8)? as u8));
        let digits = [Some(first_digit)].into_iter().chain(digits).collect::<Option<_>>();
        Ok(Self {
            digits: digits.ok_or(SetupError::Rule("the digits of an octal code are 0 to 7"))?,
        })
    }
}
