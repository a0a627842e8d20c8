//! The two kinds of move in a game that is built from a closure.

use std::{fmt, ops::RangeInclusive};

use crate::{Score, Transition};

/// A move with a gain or an extra turn. It prints as the state that it leads to, and equals it.
///
/// It converts from `(next, gain)`, `(next, gain, moves_again)` and [`Transition`].
#[derive(Clone, PartialEq, Eq)]
pub struct ScoredMove<S>(Transition<S>);

impl<S> ScoredMove<S> {
    /// The state that the move leads to.
    pub fn get_successor(&self) -> &S {
        &self.0.next
    }
}

impl<S: fmt::Debug> fmt::Debug for ScoredMove<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.next.fmt(formatter)
    }
}

impl<S: PartialEq> PartialEq<S> for ScoredMove<S> {
    fn eq(&self, state: &S) -> bool {
        self.0.next == *state
    }
}

impl<S> From<Transition<S>> for ScoredMove<S> {
    fn from(transition: Transition<S>) -> Self {
        Self(transition)
    }
}

impl<S> From<(S, Score)> for ScoredMove<S> {
    fn from((next, gain): (S, Score)) -> Self {
        Self(Transition { next, gain, again: false })
    }
}

impl<S> From<(S, Score, bool)> for ScoredMove<S> {
    fn from((next, gain, again): (S, Score, bool)) -> Self {
        Self(Transition { next, gain, again })
    }
}

/// Whether an adapter's moves have gains.
pub trait Scoring<S>: Sync + 'static {
    /// The adapter's type of move.
    type Move: Clone + PartialEq + fmt::Debug;
    /// The bounds of every value.
    const BOUNDS: Option<RangeInclusive<Score>>;

    /// The move that has this effect.
    fn make_move(transition: Transition<S>) -> Self::Move;
    /// The effect of `mv`.
    fn make_transition(mv: Self::Move) -> Transition<S>;
}

/// A game that is won or lost. A move is the state that it leads to.
#[derive(Clone, Copy, Debug)]
pub enum Unscored {}

/// A game with gains. A move is a [`ScoredMove`].
#[derive(Clone, Copy, Debug)]
pub enum Scored {}

impl<S: Clone + PartialEq + fmt::Debug> Scoring<S> for Unscored {
    type Move = S;
    const BOUNDS: Option<RangeInclusive<Score>> = Some(-1..=1);

    fn make_move(transition: Transition<S>) -> S {
        transition.next
    }
    fn make_transition(next: S) -> Transition<S> {
        Transition::to(next)
    }
}

impl<S: Clone + PartialEq + fmt::Debug> Scoring<S> for Scored {
    type Move = ScoredMove<S>;
    const BOUNDS: Option<RangeInclusive<Score>> = None;

    fn make_move(transition: Transition<S>) -> ScoredMove<S> {
        ScoredMove(transition)
    }
    fn make_transition(mv: ScoredMove<S>) -> Transition<S> {
        mv.0
    }
}
