//! Stone Game II from either end.

use minimax_core::{Engine, Grid, Layout, Score, Transition, ZeroSumGame};

use super::{OnARow, Position, RowRules, Take, row_engines, stone_game_ii::get_max_m};
use crate::{Piles, SetupError};

/// Take X piles from the left end or from the right end, where 1 ≤ X ≤ 2M. Then M becomes
/// max(M, X). M starts at 1, and both ends share it.
///
/// A state is `(first pile left, number of piles left, M)`.
#[derive(Clone, Debug)]
pub struct TwoSided {
    piles: Piles,
}

impl TwoSided {
    /// Creates the game, or fails with [`SetupError::PilesTooLarge`].
    pub fn new(piles: impl TryInto<Piles, Error: Into<SetupError>>) -> Result<Self, SetupError> {
        Ok(Self { piles: piles.try_into().map_err(Into::into)? })
    }
}

impl ZeroSumGame for TwoSided {
    type State = (usize, usize, usize);
    type Move = Take;

    fn initial_state(&self) -> Self::State {
        (0, self.piles.len(), 1)
    }

    #[inline]
    fn moves(&self, &(first, remaining, m): &Self::State) -> impl Iterator<Item = Take> {
        // A state that is not within the row has no move.
        let is_within_row = first.saturating_add(remaining) <= self.piles.len();
        let left_count = if is_within_row { m.saturating_mul(2).min(remaining) } else { 0 };
        // Taking all remaining piles is one move, from the left.
        let right_count = left_count.min(remaining.saturating_sub(1));
        (0..left_count)
            .map(|x| Take::from_left(x + 1))
            .chain((0..right_count).map(|x| Take::from_right(x + 1)))
    }

    #[inline]
    fn transition(&self, state: &Self::State, take: &Take) -> Transition<Self::State> {
        let (first, remaining, m) = *state;
        let (x, end) = (take.left + take.right, first + remaining);
        let start = if take.right == 0 { first } else { end - x };
        let gain = self.piles.sum_taken(start..start + x);
        // Above half of the remaining piles, a larger M allows no new move.
        let max_m = (remaining - x + 2) / 2;
        Transition::to((first + take.left, remaining - x, m.max(x).min(max_m))).gaining(gain)
    }

    fn terminal_payoff(&self, _: &Self::State) -> Score {
        0
    }

    fn layout(&self) -> Option<impl Layout<Self::State>> {
        let pile_count = self.piles.len();
        let is_state = move |(first, remaining, m): Self::State| {
            first + remaining <= pile_count
                && (1..=get_max_m(pile_count - remaining, remaining)).contains(&m)
        };
        Some(Grid::new((pile_count, pile_count, pile_count / 4 + 1)).with_filter(is_state))
    }

    fn list_engines(&self) -> Vec<Box<dyn Engine<Self>>> {
        row_engines(self)
    }
}

impl OnARow for TwoSided {
    fn get_piles(&self) -> &Piles {
        &self.piles
    }
    fn get_rules(&self) -> RowRules {
        RowRules::TWO_SIDED
    }
    fn get_position(&self, &(start, remaining, m): &Self::State) -> Position {
        Position { start, end: start.saturating_add(remaining), m }
    }
    fn get_take(&self, take: &Take) -> Take {
        *take
    }
}
