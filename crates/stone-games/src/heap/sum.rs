//! Who wins a sum of heaps, from their Grundy values.
//!
//! Under normal play, the mover loses exactly when the exclusive or of the values is 0.
//!
//! A misère subtraction game follows Bouton's rule for misère Nim: the same, except that if every
//! value is 0 or 1, the mover loses when the exclusive or is 1. The proof for Nim needs one more
//! fact, Ferguson's pairing property: a heap of value 0 that has a move has a move to value 1. So
//! among values of 0 and 1, any nonterminal state has a move that flips the exclusive or. A move to a
//! larger value leaves exactly one such heap, and the opponent wins by reducing it to 0 or 1.

/// What decides a sum of heaps. Adding or removing a heap takes O(1).
#[derive(Clone, Copy)]
pub(super) struct HeapSum {
    is_misere: bool,
    xor: u64,
    /// The number of heaps with a value of 2 or more.
    large_value_count: usize,
}

impl HeapSum {
    /// The sum of no heaps.
    pub(super) fn new(is_misere: bool) -> Self {
        Self { is_misere, xor: 0, large_value_count: 0 }
    }

    pub(super) fn add_value(self, value: u64) -> Self {
        let large_value_count = self.large_value_count + usize::from(value >= 2);
        Self { xor: self.xor ^ value, large_value_count, ..self }
    }

    pub(super) fn remove_value(self, value: u64) -> Self {
        let large_value_count = self.large_value_count - usize::from(value >= 2);
        Self { xor: self.xor ^ value, large_value_count, ..self }
    }

    /// The value of one more heap with which the mover loses.
    pub(super) fn find_losing_value(self) -> u64 {
        self.xor ^ u64::from(self.is_misere && self.large_value_count == 0)
    }

    pub(super) fn is_losing(self) -> bool {
        self.find_losing_value() == 0
    }
}
