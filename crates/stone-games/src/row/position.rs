//! States and moves on a row.

use std::{fmt, str::FromStr};

use crate::SetupError;

/// The remainder of a row: the piles `start..end`, and M.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The first pile that remains.
    pub start: usize,
    /// One past the last pile that remains.
    pub end: usize,
    /// M, reduced to the minimum that allows the same moves. It is 1 where the rules have none.
    pub m: usize,
}

impl Position {
    /// The number of piles that remain.
    #[inline]
    pub fn count_remaining(&self) -> usize {
        self.end.saturating_sub(self.start)
    }

    /// Whether every pile that remains in `other` also remains in `self`.
    pub(crate) fn contains_piles_of(&self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

/// The number of piles that a move takes from each end. It is written `L2`, `R1` or `L1R2`.
///
/// Taking all remaining piles counts as taking from the left.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Take {
    /// Piles from the front.
    pub left: usize,
    /// Piles from the back.
    pub right: usize,
}

impl Take {
    /// Takes `count` piles from the front.
    pub fn from_left(count: usize) -> Self {
        Self { left: count, right: 0 }
    }

    /// Takes `count` piles from the back.
    pub fn from_right(count: usize) -> Self {
        Self { left: 0, right: count }
    }
}

impl fmt::Display for Take {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { left, right: 0 } => write!(f, "L{left}"),
            Self { left: 0, right } => write!(f, "R{right}"),
            Self { left, right } => write!(f, "L{left}R{right}"),
        }
    }
}

impl fmt::Debug for Take {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Take {
    type Err = SetupError;

    fn from_str(text: &str) -> Result<Self, SetupError> {
        let text = text.trim().to_ascii_uppercase();
        let (left, right) = text.split_once('R').unwrap_or((&text, "0"));
        let left = if left.is_empty() { Some("0") } else { left.strip_prefix('L') };
        let counts = left.and_then(|left| left.trim().parse().ok()).zip(right.trim().parse().ok());
        let take =
            counts.filter(|&counts| counts != (0, 0)).map(|(left, right)| Self { left, right });
        take.ok_or(SetupError::Rule("expected an end and a count, such as L2 or R1"))
    }
}
