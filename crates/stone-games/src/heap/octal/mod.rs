//! Octal games: their codes and their Grundy values.

mod parity_mask;
mod values;
mod witnesses;

use std::{fmt, str::FromStr};

pub(super) use values::extend_values;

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

    /// The options of `heap`, without the splits whose smaller part exceeds
    /// `find_max_part(remainder)`.
    pub(super) fn iter_options(
        &self,
        heap: u64,
        find_max_part: impl Fn(u64) -> u64,
    ) -> impl Iterator<Item = [u64; 2]> {
        (0..self.get_max_take().min(heap) + 1).rev().flat_map(move |take| {
            let rest = heap - take;
            let min_part = u64::from(!self.allows_move(take, usize::from(rest > 0)));
            let max_part = if self.allows_move(take, 2) { find_max_part(rest) } else { 0 };
            (min_part..max_part.min(rest / 2) + 1).map(move |part| [part, rest - part])
        })
    }

    pub(super) fn may_leave_heap(&self) -> bool {
        self.digits.iter().any(|&digit| digit > 1)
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
        digits
            .map(|digits| Self { digits })
            .ok_or(SetupError::Rule("the digits of an octal code are 0 to 7"))
    }
}
