//! Win, draw or loss, with the distance to the end.

use super::Fold;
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

impl Outcome {
    /// 1 for a win, 0 for a draw and −1 for a loss.
    pub(crate) fn get_sign(self) -> Score {
        match self {
            Self::Win(_) => 1,
            Self::Draw => 0,
            Self::Loss(_) => -1,
        }
    }

    pub(crate) fn get_distance(self) -> Option<u64> {
        match self {
            Self::Win(distance) | Self::Loss(distance) => Some(distance),
            Self::Draw => None,
        }
    }

    /// The outcome of a move to a state that has this outcome.
    pub(crate) fn prepend_move(self, again: bool) -> Self {
        match (self, again) {
            (Self::Draw, _) => Self::Draw,
            (Self::Win(distance), true) | (Self::Loss(distance), false) => Self::Win(distance + 1),
            (Self::Win(distance), false) | (Self::Loss(distance), true) => Self::Loss(distance + 1),
        }
    }
}

/// A win is stored as `Score::MAX` less its distance, and a loss as the negative of that. The
/// largest is then the fastest win or the slowest loss.
impl Fold for Outcome {
    type Accumulator = Score;
    const EMPTY: Score = Score::MIN;

    #[inline]
    fn compute_terminal_value(payoff: Score) -> Result<Score, Fault> {
        Ok(payoff.signum() * Score::MAX)
    }

    #[inline]
    fn compute_move_value(
        gain: Score,
        again: bool,
        successor_value: Score,
    ) -> Result<Score, Fault> {
        if gain != 0 {
            return Err(Fault::Gain);
        }
        Score::compute_move_value(0, again, successor_value - successor_value.signum())
    }

    #[inline]
    fn add_move(best: &mut Score, move_value: Score) {
        Score::add_move(best, move_value);
    }

    #[inline]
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
