//! The rule of a heap game.

use super::Octal;
use crate::Counts;

/// The rule of a heap game: what one move can turn a heap into.
///
/// A rule gives a [`HeapGame`](crate::HeapGame) for every engine, and
/// [`GrundyValues`](crate::GrundyValues).
///
/// ```
/// # use stone_games::HeapRule;
/// /// Take at most half of the heap.
/// struct Halving;
///
/// impl HeapRule for Halving {
///     fn options(&self, heap: u64) -> impl Iterator<Item = [u64; 2]> {
///         (1..=heap / 2).map(move |take| [heap - take, 0])
///     }
/// }
/// ```
pub trait HeapRule: Sync {
    /// Each pair of heaps that `heap` can become, once, with 0 for an absent heap. Both
    /// must be smaller than `heap`.
    fn options(&self, heap: u64) -> impl Iterator<Item = [u64; 2]>;

    /// The known family whose options are exactly these. Its theorems give proved periods, values
    /// for heaps of any size, and misère play without search.
    fn family(&self) -> Family<'_> {
        Family::Other
    }

    /// Whether one move can remove all of `heap`. Override it only where the options are too many
    /// to scan.
    fn can_take_whole(&self, heap: u64) -> bool {
        self.options(heap).any(|parts| parts == [0, 0])
    }
}

/// A kind of [`HeapRule`] for which theorems are known.
#[derive(Clone, Copy, Debug)]
pub enum Family<'a> {
    /// Take one of these counts.
    Subtraction(&'a Counts),
    /// Take a count from one infinite set, such as the squares. No period is proved.
    UnboundedSubtraction,
    /// An octal game.
    Octal(&'a Octal),
    /// Anything else.
    Other,
}

impl Family<'_> {
    /// The largest number of stones that a move takes, if that is known.
    pub(super) fn get_max_take(self) -> Option<u64> {
        match self {
            Self::Subtraction(counts) => Some(counts.max),
            Self::Octal(code) => Some(code.get_max_take()),
            Self::UnboundedSubtraction | Self::Other => None,
        }
    }

    pub(super) fn is_subtraction(self) -> bool {
        matches!(self, Self::Subtraction(_) | Self::UnboundedSubtraction)
    }
}

impl<R: HeapRule> HeapRule for &R {
    fn options(&self, heap: u64) -> impl Iterator<Item = [u64; 2]> {
        R::options(self, heap)
    }

    fn family(&self) -> Family<'_> {
        R::family(self)
    }

    fn can_take_whole(&self, heap: u64) -> bool {
        R::can_take_whole(self, heap)
    }
}

/// Large takes come first, which keeps a search shallow.
impl HeapRule for Counts {
    #[inline]
    fn options(&self, heap: u64) -> impl Iterator<Item = [u64; 2]> {
        self.iter_up_to(heap).rev().map(move |take| [0, heap - take])
    }

    fn family(&self) -> Family<'_> {
        Family::Subtraction(self)
    }
}

/// Take a square number of stones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Squares;

impl HeapRule for Squares {
    #[inline]
    fn options(&self, heap: u64) -> impl Iterator<Item = [u64; 2]> {
        (1..heap.isqrt() + 1).rev().map(move |root| [0, heap - root * root])
    }

    fn family(&self) -> Family<'_> {
        Family::UnboundedSubtraction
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
