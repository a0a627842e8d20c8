//! The set of counts that one move may take.

use std::{num::IntErrorKind, ops::RangeInclusive, str::FromStr, sync::Arc};

use crate::SetupError;

/// How many piles or stones one move may take: a range, a set or any number.
///
/// It parses from a range (`1..3`, which is inclusive, or `2..`), a set (`1,3,4`, `1 3 4`, `{1,3}` or
/// `[1, 3]`) or `any`. As a [`HeapRule`](crate::HeapRule) it is a subtraction game, and `any` is Nim.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counts {
    pub(crate) min: u64,
    pub(crate) max: u64,
    /// The counts in ascending order, or `None` if they are all of `min..=max`.
    sparse: Option<Arc<[u64]>>,
}

impl Counts {
    /// Any number from 1.
    pub const ANY: Self = Self::from_max(u64::MAX);

    pub(crate) const fn from_max(max: u64) -> Self {
        Self { min: 1, max, sparse: None }
    }

    /// Every number in `range`. It fails if `range` is empty or includes 0.
    pub fn range(range: RangeInclusive<u64>) -> Result<Self, SetupError> {
        match range.into_inner() {
            (0, _) => Err(SetupError::Rule("a move must take at least 1")),
            (min, max) if min > max => {
                Err(SetupError::Rule("the range is empty; write its smaller end first"))
            }
            (min, max) => Ok(Self { min, max, sparse: None }),
        }
    }

    /// Exactly the numbers in `counts`, in any order. It fails if `counts` is empty or includes 0.
    pub fn set(counts: impl IntoIterator<Item = u64>) -> Result<Self, SetupError> {
        let mut counts: Vec<u64> = counts.into_iter().collect();
        counts.sort_unstable();
        counts.dedup();
        let (&min, &max) = counts.first().zip(counts.last()).unwrap_or((&0, &0));
        let range = Self::range(min..=max)?;
        let has_gaps = max - min >= counts.len() as u64;
        Ok(Self { sparse: has_gaps.then(|| counts.into()), ..range })
    }

    pub(crate) fn is_range(&self) -> bool {
        self.sparse.is_none()
    }

    pub(crate) fn contains_count(&self, count: u64) -> bool {
        (self.min..=self.max).contains(&count)
            && self.sparse.as_ref().is_none_or(|set| set.binary_search(&count).is_ok())
    }

    /// The number of counts that are at most `limit`.
    #[inline]
    pub(crate) fn count_up_to(&self, limit: u64) -> u64 {
        match &self.sparse {
            Some(set) if limit >= self.max => set.len() as u64,
            Some(set) => set.partition_point(|&count| count <= limit) as u64,
            None => self.max.min(limit).saturating_sub(self.min - 1),
        }
    }

    /// The counts that are at most `limit`, in ascending order.
    #[inline]
    pub(crate) fn iter_up_to(&self, limit: u64) -> impl DoubleEndedIterator<Item = u64> + Clone {
        (0..self.count_up_to(limit))
            .map(|index| self.sparse.as_ref().map_or(self.min + index, |set| set[index as usize]))
    }
}

impl FromStr for Counts {
    type Err = SetupError;

    fn from_str(text: &str) -> Result<Self, SetupError> {
        let text = strip_brackets(text);
        if text.eq_ignore_ascii_case("any") {
            Ok(Self::ANY)
        } else if let Some(min) = text.strip_suffix("..") {
            Self::range(parse_count(min)?..=u64::MAX)
        } else if let Some((min, max)) = split_range(text) {
            Self::range(parse_count(min)?..=parse_count(max)?)
        } else {
            Self::set(split_list(text).into_iter().map(parse_count).collect::<Result<Vec<_>, _>>()?)
        }
    }
}

/// `text` without surrounding whitespace and one enclosing pair of `{}`, `[]` or `()`.
pub(crate) fn strip_brackets(text: &str) -> &str {
    let text = text.trim();
    let strip_pair = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    [('{', '}'), ('[', ']'), ('(', ')')].into_iter().find_map(strip_pair).unwrap_or(text).trim()
}

/// The items of a list, separated by commas or else by spaces. There is at least one.
pub(crate) fn split_list(text: &str) -> Vec<&str> {
    if text.contains(',') || text.is_empty() {
        text.split(',').map(str::trim).collect()
    } else {
        text.split_ascii_whitespace().collect()
    }
}

/// The two bounds of `a..b` or `a..=b`.
pub(crate) fn split_range(text: &str) -> Option<(&str, &str)> {
    text.split_once("..=").or_else(|| text.split_once(".."))
}

pub(crate) fn parse_count(text: &str) -> Result<u64, SetupError> {
    if let [b'0', b'0'..=b'9', ..] = text.trim().as_bytes() {
        return Err(SetupError::Rule("write counts without leading zeros or thousands separators"));
    }
    text.trim().parse::<u64>().map_err(|error| {
        SetupError::Rule(match error.kind() {
            IntErrorKind::PosOverflow => "a count must be less than 2^64; `any` has no limit",
            _ => "expected counts from 1, such as 1..3, 1,3,4 or any",
        })
    })
}
