//! The two sides.

use std::ops::Not;

/// A side, counted from the start of a line. `!player` is the opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Player {
    /// Whoever moves first.
    First,
    /// Their opponent.
    Second,
}

impl Not for Player {
    type Output = Self;

    fn not(self) -> Self {
        if self == Self::First { Self::Second } else { Self::First }
    }
}
