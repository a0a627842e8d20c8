//! The moves and the states of a heap game.

use std::{fmt, str::FromStr};

use crate::SetupError;

/// A heap and what it becomes. It is written `7:4`, `7:0` or `7:2+3`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct HeapMove {
    pub(super) heap: u64,
    pub(super) parts: [u64; 2],
}

impl HeapMove {
    /// Turns `heap` into two heaps, in either order, with 0 for an absent one.
    #[inline]
    pub fn new(heap: u64, [a, b]: [u64; 2]) -> Self {
        Self { heap, parts: [a.min(b), a.max(b)] }
    }

    /// The size of the heap before the move.
    pub fn get_heap(&self) -> u64 {
        self.heap
    }

    /// The resulting heaps, the smaller one first.
    pub fn get_parts(&self) -> [u64; 2] {
        self.parts
    }
}

impl fmt::Display for HeapMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.parts {
            [0, rest] => write!(f, "{}:{rest}", self.heap),
            [a, b] => write!(f, "{}:{a}+{b}", self.heap),
        }
    }
}

impl fmt::Debug for HeapMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for HeapMove {
    type Err = SetupError;

    fn from_str(text: &str) -> Result<Self, SetupError> {
        let parse_size = |text: &str| text.trim().parse().ok();
        let parsed = text.split_once(':').and_then(|(heap, parts)| {
            let (a, b) = parts.split_once('+').unwrap_or(("0", parts));
            Some(Self::new(parse_size(heap)?, [parse_size(a)?, parse_size(b)?]))
        });
        parsed.ok_or(SetupError::Rule("expected a heap and what it becomes, such as 7:4 or 7:2+3"))
    }
}

/// Sorts `heaps` and removes the empty ones.
pub(super) fn normalize_heaps(heaps: &mut Vec<u64>) {
    if !heaps.is_sorted() || heaps.first() == Some(&0) {
        heaps.retain(|&heap| heap > 0);
        heaps.sort_unstable();
    }
}
