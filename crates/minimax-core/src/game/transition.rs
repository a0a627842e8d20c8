//! The effect of a move.

/// A gain, a payoff or a margin. A value must lie within `±Score::MAX`, so that it can be negated.
pub type Score = i64;

/// The effect of a move.
///
/// ```
/// # use minimax_core::Transition;
/// # let (next, captured, ended_in_store) = (0, 3, true);
/// Transition::to(next).gaining(captured).again_if(ended_in_store);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transition<State> {
    /// The state after the move.
    pub next: State,
    /// What the mover gains. Points for the opponent are a negative gain.
    pub gain: Score,
    /// Whether the same player moves again.
    pub again: bool,
}

impl<State> Transition<State> {
    /// A move that gains nothing and passes the turn.
    pub fn to(next: State) -> Self {
        Self { next, gain: 0, again: false }
    }

    /// Sets what the mover gains.
    #[must_use]
    pub fn gaining(self, gain: Score) -> Self {
        Self { gain, ..self }
    }

    /// Gives the mover another turn if `again` holds.
    #[must_use]
    pub fn again_if(self, again: bool) -> Self {
        Self { again, ..self }
    }
}
