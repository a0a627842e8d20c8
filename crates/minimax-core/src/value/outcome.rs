//! Win, draw or loss, with the distance to the end.

use super::{Fold, MeasureKind};
use crate::{Score, error::Fault};

/// The result of perfect play for the player to move, who wins fastest and loses slowest.
///
/// The sign of the terminal payoff decides who has won.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// A win, after this many moves by both players.
    Win(u64),
    /// A draw. It has no distance, as neither player gains from a shorter or a longer game.
    Draw,
    /// A loss, after this many moves by both players.
    Loss(u64),
}

impl Fold for Outcome {
    type Accumulator = Score;
    const EMPTY: Score = Score::MIN;
    const KIND: MeasureKind = MeasureKind::Outcome;

    #[inline]
    fn compute_terminal_value(payoff: Score) -> Result<Score, Fault> {
        Ok(payoff.signum() * Score::MAX)
    }

    #[inline]
    fn compute_move_value(gain: Score, again: bool, next_value: Score) -> Result<Score, Fault> {
        if gain != 0 {
            return Err(Fault::Gain);
        }
        Score::compute_move_value(0, again, next_value - next_value.signum())
    }

    #[inline]
    fn add_move(best: &mut Score, move_value: Score) {
        Score::add_move(best, move_value);
    }

    fn get_value(best: &Score) -> Score {
        *best
    }

    fn decode_value(stored: Score) -> Self {
        let distance = Score::MAX.abs_diff(stored.abs());
        match stored {
            1.. => Self::Win(distance),
            0 => Self::Draw,
            ..0 => Self::Loss(distance),
        }
    }
}
