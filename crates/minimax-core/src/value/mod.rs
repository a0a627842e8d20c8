//! What is computed for a state: a margin, an outcome or a Grundy value.
//!
//! Each is a fold over the state's moves, so the memoized and tabulated engines serve all three.

mod grundy;
mod outcome;

use std::{fmt::Debug, ops::RangeInclusive};

pub use self::{
    grundy::{Grundy, Mex},
    outcome::Outcome,
};
use crate::{Bytes, Score, Transition, error::Fault};

/// What a solution says about a state: a margin ([`Score`]), an [`Outcome`] or a [`Grundy`] value.
pub trait Measure: Fold + Copy + Debug + PartialEq {}

impl Measure for Score {}
impl Measure for Outcome {}
impl Measure for Grundy {}

/// A [`Measure`] as a value. Tables and solvers store every measure as a [`Score`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeasureKind {
    /// A margin, stored as it is.
    Margin,
    /// An [`Outcome`]. A win is stored as `Score::MAX` less its distance, a loss as the negative of
    /// that, and a draw as 0. The largest is then the fastest win or the slowest loss.
    Outcome,
    /// A [`Grundy`] value, stored as its bits.
    Grundy,
}

impl MeasureKind {
    /// Whether values of this kind determine those of `other`.
    pub(crate) fn determines(self, other: Self) -> bool {
        self == other || other == Self::Margin
    }

    /// `stored` as a value of `target`, which this kind determines.
    #[inline]
    pub(crate) fn convert_value(self, stored: Score, target: Self) -> Score {
        match (self, target) {
            (Self::Outcome, Self::Margin) => stored.signum(),
            (Self::Grundy, Self::Margin) => 1 - 2 * Score::from(stored == 0),
            _ => stored,
        }
    }

    /// Whether `edge` is a best move from a state of `value` to one of `next_value`.
    pub(crate) fn is_best_move<S>(
        self,
        value: Score,
        edge: &Transition<S>,
        next_value: Score,
    ) -> Result<bool, Fault> {
        let &Transition { gain, again, .. } = edge;
        Ok(match self {
            Self::Margin => Score::compute_move_value(gain, again, next_value)? == value,
            Self::Outcome => Outcome::compute_move_value(gain, again, next_value)? == value,
            // In a lost state all moves tie.
            Self::Grundy => next_value == 0 || value == 0,
        })
    }
}

/// Folds the moves of a state into its value.
pub trait Fold: Sized + 'static {
    /// The moves added so far.
    type Accumulator;
    const EMPTY: Self::Accumulator;

    /// The heap memory of `accumulator`.
    fn count_owned_bytes(_accumulator: &Self::Accumulator) -> Bytes {
        Bytes(0)
    }

    const KIND: MeasureKind;

    fn compute_terminal_value(payoff: Score) -> Result<Score, Fault>;
    fn compute_move_value(gain: Score, again: bool, next_value: Score) -> Result<Score, Fault>;
    fn add_move(accumulator: &mut Self::Accumulator, move_value: Score);
    /// The value of a state, once all its moves are added.
    fn get_value(accumulator: &Self::Accumulator) -> Score;
    fn decode_value(stored: Score) -> Self;
}

impl Fold for Score {
    type Accumulator = Score;
    const EMPTY: Score = Score::MIN;
    const KIND: MeasureKind = MeasureKind::Margin;

    fn compute_terminal_value(payoff: Score) -> Result<Score, Fault> {
        Ok(payoff)
    }

    #[inline(always)]
    fn compute_move_value(gain: Score, again: bool, next_value: Score) -> Result<Score, Fault> {
        // No value is `Score::MIN`, so the negation is exact.
        let opponent_value = if again { next_value.wrapping_neg() } else { next_value };
        gain.checked_sub(opponent_value).ok_or(Fault::Overflow)
    }

    #[inline(always)]
    fn add_move(best: &mut Score, move_value: Score) {
        *best = move_value.max(*best);
    }

    fn get_value(best: &Score) -> Score {
        *best
    }

    fn decode_value(stored: Score) -> Self {
        stored
    }
}

/// The range that every value must lie in.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub(crate) minimum: Score,
    pub(crate) maximum: Score,
    /// One less than `maximum`, unless that is `Score::MAX`, which a later move may overflow.
    cutoff_threshold: Score,
}

impl Bounds {
    /// `Score::MIN` cannot be negated, so no value may have it.
    pub(crate) const WIDEST: Self =
        Self { minimum: -Score::MAX, maximum: Score::MAX, cutoff_threshold: Score::MAX };

    #[inline(always)]
    pub(crate) fn new<V: Fold>(declared: Option<RangeInclusive<Score>>) -> Self {
        match declared {
            Some(range) if V::KIND == MeasureKind::Margin => {
                let (minimum, maximum) = range.into_inner();
                let cutoff_threshold = maximum.saturating_sub((maximum < Score::MAX).into());
                Self { minimum: minimum.max(-Score::MAX), maximum, cutoff_threshold }
            }
            _ => Self::WIDEST,
        }
    }

    /// Whether no later move can improve on `move_value`.
    pub(crate) fn is_cutoff(self, move_value: Score) -> bool {
        move_value > self.cutoff_threshold
    }

    /// The value of a state, from its moves in `accumulator` or, if that is `None`, from its payoff.
    #[inline(always)]
    pub(crate) fn finish_state<V: Fold>(
        self,
        accumulator: Option<&V::Accumulator>,
        get_payoff: impl FnOnce() -> Score,
    ) -> Result<Score, Fault> {
        let value = match accumulator {
            Some(accumulator) => V::get_value(accumulator),
            None => V::compute_terminal_value(get_payoff())?,
        };
        match value {
            _ if (self.minimum..=self.maximum).contains(&value) => Ok(value),
            Score::MIN => Err(Fault::Overflow),
            _ => Err(Fault::OutOfBounds),
        }
    }
}
