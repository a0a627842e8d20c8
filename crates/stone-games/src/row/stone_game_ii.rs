//! Stone Game II.

use minimax_core::{Engine, Grid, Layout, Score, Transition, ZeroSumGame};

use super::{OnARow, Position, RowRules, Take, row_engines};
use crate::{Piles, SetupError};

/// Take X piles from the front, where 1 ≤ X ≤ 2M. Then M becomes max(M, X). M starts at 1.
///
/// A state is `(piles taken, M)`, and a move is X.
#[derive(Clone, Debug)]
pub struct StoneGameII {
    piles: Piles,
}

impl StoneGameII {
    /// Creates the game, or fails with [`SetupError::PilesTooLarge`].
    pub fn new(piles: impl TryInto<Piles, Error: Into<SetupError>>) -> Result<Self, SetupError> {
        Ok(Self { piles: piles.try_into().map_err(Into::into)? })
    }
}

/// The largest M of a state: raising M to X takes nearly 2X piles in all, and above half of the
/// remaining piles a larger M allows no new move.
pub(super) fn get_max_m(taken: usize, remaining: usize) -> usize {
    taken.min(remaining) / 2 + 1
}

impl ZeroSumGame for StoneGameII {
    type State = (usize, usize);
    type Move = usize;

    fn initial_state(&self) -> (usize, usize) {
        (0, 1)
    }

    #[inline]
    fn moves(&self, &(taken, m): &(usize, usize)) -> impl Iterator<Item = usize> {
        1..m.saturating_mul(2).min(self.piles.len().saturating_sub(taken)) + 1
    }

    #[inline]
    fn transition(&self, &(taken, m): &(usize, usize), &x: &usize) -> Transition<(usize, usize)> {
        // Above half of the remaining piles, a larger M allows no new move.
        let max_m = (self.piles.len() - taken - x + 2) / 2;
        Transition::to((taken + x, m.max(x).min(max_m)))
            .gaining(self.piles.sum_taken(taken..taken + x))
    }

    fn terminal_payoff(&self, _: &(usize, usize)) -> Score {
        0
    }

    fn layout(&self) -> Option<impl Layout<(usize, usize)>> {
        let pile_count = self.piles.len();
        let is_state = move |(taken, m)| (1..=get_max_m(taken, pile_count - taken)).contains(&m);
        Some(Grid::new((pile_count, pile_count / 4 + 1)).with_filter(is_state))
    }

    fn list_engines(&self) -> Vec<Box<dyn Engine<Self>>> {
        row_engines(self)
    }
}

impl OnARow for StoneGameII {
    #[inline]
    fn get_piles(&self) -> &Piles {
        &self.piles
    }
    fn get_rules(&self) -> RowRules {
        RowRules::STONE_GAME_II
    }
    fn get_position(&self, &(start, m): &(usize, usize)) -> Position {
        Position { start, end: self.piles.len(), m }
    }
    fn get_take(&self, &x: &usize) -> Take {
        Take::from_left(x)
    }
}
