//! Stone Game III.

use minimax_core::{Engine, Layout, Score, Transition, ZeroSumGame};

use super::{OnARow, Position, RowRules, Take, row_engines};
use crate::{Piles, SetupError};

/// Take 1, 2 or 3 piles from the front.
///
/// A state is the number of piles taken, and a move is how many more to take.
#[derive(Clone, Debug)]
pub struct StoneGameIII {
    piles: Piles,
}

impl StoneGameIII {
    /// Creates the game, or fails with [`SetupError::PilesTooLarge`].
    pub fn new(piles: impl TryInto<Piles, Error: Into<SetupError>>) -> Result<Self, SetupError> {
        Ok(Self { piles: piles.try_into().map_err(Into::into)? })
    }
}

impl ZeroSumGame for StoneGameIII {
    type State = usize;
    type Move = usize;

    fn initial_state(&self) -> usize {
        0
    }

    #[inline]
    fn moves(&self, &taken: &usize) -> impl Iterator<Item = usize> {
        1..self.piles.len().saturating_sub(taken).min(3) + 1
    }

    #[inline]
    fn transition(&self, &taken: &usize, &x: &usize) -> Transition<usize> {
        Transition::to(taken + x).gaining(self.piles.sum_taken(taken..taken + x))
    }

    fn terminal_payoff(&self, _: &usize) -> Score {
        0
    }

    fn layout(&self) -> Option<impl Layout<usize>> {
        Some(ByRemaining { pile_count: self.piles.len() })
    }

    fn list_engines(&self) -> Vec<Box<dyn Engine<Self>>> {
        row_engines(self)
    }
}

struct ByRemaining {
    pile_count: usize,
}

impl Layout<usize> for ByRemaining {
    fn layers(&self) -> usize {
        self.pile_count + 1
    }

    fn width(&self) -> usize {
        1
    }

    #[inline]
    fn cell(&self, &taken: &usize) -> Option<(usize, usize)> {
        Some((self.pile_count.wrapping_sub(taken), 0))
    }

    #[inline]
    fn state(&self, remaining: usize, _: usize) -> Option<usize> {
        Some(self.pile_count.wrapping_sub(remaining))
    }

    fn reach(&self) -> usize {
        3
    }
}

impl OnARow for StoneGameIII {
    fn get_piles(&self) -> &Piles {
        &self.piles
    }
    fn get_rules(&self) -> RowRules {
        RowRules::STONE_GAME_III
    }
    fn get_position(&self, &start: &usize) -> Position {
        Position { start, end: self.piles.len(), m: 1 }
    }
    fn get_take(&self, &x: &usize) -> Take {
        Take::from_left(x)
    }
}
