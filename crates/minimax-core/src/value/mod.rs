//! What is computed for a state: a margin, an outcome or a Grundy value.
//!
//! Each is a fold over the state's moves, so the memoized and tabulated engines serve all three.

mod grundy;
mod margin;
mod outcome;

use std::fmt::Debug;

pub use self::{
    grundy::{Grundy, Mex, find_winning_moves},
    outcome::Outcome,
};
use crate::{Bytes, Score, ZeroSumGame, error::Fault};

/// What a solution says about a state: a margin ([`Score`]), an [`Outcome`] or a [`Grundy`] value.
pub trait Measure: Fold + Copy + Debug + PartialEq {}

impl Measure for Score {}
impl Measure for Outcome {}
impl Measure for Grundy {}

/// Folds the moves of a state into its value. Tables store every measure as a `Score`.
pub trait Fold: Sized + 'static {
    /// The moves added so far.
    type Accumulator;
    const EMPTY: Self::Accumulator;

    /// The heap memory of `accumulator`.
    #[inline(always)]
    fn count_owned_bytes(_accumulator: &Self::Accumulator) -> Bytes {
        Bytes(0)
    }

    /// Whether values are margins, to which the game's `bounds` apply.
    const IS_MARGIN: bool = false;

    fn compute_terminal_value(payoff: Score) -> Result<Score, Fault>;
    fn compute_move_value(gain: Score, again: bool, successor_value: Score)
    -> Result<Score, Fault>;
    fn add_move(accumulator: &mut Self::Accumulator, move_value: Score);
    /// The value of a state, once all its moves are added.
    fn get_value(accumulator: &Self::Accumulator) -> Score;
    fn decode_value(stored: Score) -> Self;

    fn is_best_move(move_value: Score, state_value: Score) -> bool {
        move_value == state_value
    }

    fn is_loss(stored: Score) -> bool {
        stored < 0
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
    pub(crate) fn from_game<V: Fold>(game: &impl ZeroSumGame) -> Self {
        match game.bounds() {
            Some(range) if V::IS_MARGIN => {
                let (minimum, maximum) = range.into_inner();
                let cutoff_threshold = maximum.saturating_sub((maximum < Score::MAX).into());
                Self { minimum: minimum.max(-Score::MAX), maximum, cutoff_threshold }
            }
            _ => Self::WIDEST,
        }
    }

    /// Whether no later move can improve on `move_value`.
    #[inline(always)]
    pub(crate) fn is_cutoff(self, move_value: Score) -> bool {
        move_value > self.cutoff_threshold
    }

    pub(crate) fn fits_byte(self) -> bool {
        [self.minimum, self.maximum].iter().all(|&bound| i8::try_from(bound).is_ok())
    }

    /// The value of `state`, from its moves in `accumulator` or, if that is `None`, from its payoff.
    #[inline(always)]
    pub(crate) fn finish_state<V: Fold, G: ZeroSumGame>(
        self,
        game: &G,
        state: &G::State,
        accumulator: Option<&V::Accumulator>,
    ) -> Result<Score, Fault> {
        let value = match accumulator {
            Some(accumulator) => V::get_value(accumulator),
            None => V::compute_terminal_value(game.terminal_payoff(state))?,
        };
        match value {
            _ if (self.minimum..=self.maximum).contains(&value) => Ok(value),
            Score::MIN => Err(Fault::Overflow),
            _ => Err(Fault::OutOfBounds),
        }
    }
}
