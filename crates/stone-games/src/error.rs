//! Errors in the setup of a game.

/// An error in the piles, heaps or rules of a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// The absolute values of the piles sum to 2^62 or more.
    #[error("the piles are too large: their absolute values must sum to less than 2^62")]
    PilesTooLarge,
    /// A player's total could exceed 64 bits under [`Scoring::Rest`](crate::Scoring::Rest).
    #[error(
        "a total could overflow: the number of piles times the sum of their absolute values must \
         be less than 2^63"
    )]
    RestOverflows,
    /// A rule or a move cannot be parsed, or is invalid. The text states what was expected.
    #[error("{0}")]
    Rule(&'static str),
    /// A vector has no component, or more than four.
    #[error("a vector game has 1 to 4 heaps; got {0}")]
    HeapCount(usize),
    /// A [`VectorRule`](crate::VectorRule) does not have one component for each heap.
    #[error("{rule} must have one component for each heap; the heap count is {heap_count}")]
    VectorLength {
        /// The rule, as it is written.
        rule: String,
        /// The number of heaps in the game.
        heap_count: usize,
    },
}

impl From<std::convert::Infallible> for SetupError {
    fn from(never: std::convert::Infallible) -> Self {
        match never {}
    }
}
