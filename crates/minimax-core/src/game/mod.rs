//! The rules of a game, as engines see them.

mod components;
mod grid;
mod grid_rules;
mod grid_state;
mod layout;

mod shape;
mod transition;

use std::{fmt::Debug, hash::Hash, ops::RangeInclusive};

pub(crate) use self::grid_rules::break_if;
pub use self::{
    components::{ComponentMove, ComponentRules},
    grid::{Codec, Grid, NoFilter},
    grid_rules::{GridRules, MoveSink, RangeEffect, RuleError, RuleResult},
    grid_state::GridState,
    layout::{Layout, NoLayout},
    shape::{CellRange, MAX_AXIS_COUNT, Shape},
    transition::{Score, Transition},
};
use crate::{BoxedSolver, Engine, Error, Measure, create_table_solver, general_engines};

/// A game for two players with perfect information, where one's gain is the other's loss.
///
/// The four required methods are enough for every general engine. Keep fixed data, such as the
/// piles, in `self`. Keep the score so far out of the state: gains sit on the moves.
pub trait ZeroSumGame: Sync {
    /// All that the rest of the game depends on, as the player to move sees it.
    type State: Clone + Eq + Hash + Debug + Send + Sync;
    /// One choice of the player to move.
    type Move: Clone + PartialEq + Debug;

    /// Where the game starts.
    fn initial_state(&self) -> Self::State;

    /// The legal moves, in the same order on every call. The game ends where there is none.
    fn moves(&self, state: &Self::State) -> impl Iterator<Item = Self::Move>;

    /// What a legal move does.
    fn transition(&self, state: &Self::State, mv: &Self::Move) -> Transition<Self::State>;

    /// What a state without moves is worth to the player whose turn it is: 0 where only gains
    /// count, −1 where whoever cannot move loses.
    fn terminal_payoff(&self, state: &Self::State) -> Score;

    /// A dense numbering of the states, which lets engines use flat tables instead of hashing.
    ///
    /// For a state of integers, return a [`Grid`]: `Some(Grid::new(max_state))`.
    fn layout(&self) -> Option<impl Layout<Self::State>> {
        None::<NoLayout>
    }

    /// A range that holds the value of every state. Engines stop at a move that reaches its top.
    fn bounds(&self) -> Option<RangeInclusive<Score>> {
        None
    }

    /// Whether play may return to a state. Endless play is then a draw, and moves must have no gains.
    fn allows_cycles(&self) -> bool {
        false
    }

    /// The engines for this game, best first. To add your own, insert them before the
    /// [`general_engines`].
    fn list_engines(&self) -> Vec<Box<dyn Engine<Self>>>
    where
        Self: Sized,
    {
        general_engines(self)
    }

    /// The solver whose table is this game's table of `V`, whichever engine has solved the game. It
    /// also answers the queries for which that engine has the wrong measure.
    fn create_table_solver<V: Measure>(&self) -> BoxedSolver<'_, Self>
    where
        Self: Sized,
    {
        create_table_solver::<Self, V, _>(self, || self.layout())
    }

    /// Whether [`moves`](Self::moves) lists `mv`. Override it only where they are too many to scan.
    fn is_legal(&self, state: &Self::State, mv: &Self::Move) -> bool {
        self.moves(state).any(|legal| legal == *mv)
    }

    /// [`transition`](Self::transition) with `mv` by value. Override it only to avoid cloning data
    /// that `mv` owns.
    #[inline(always)]
    fn apply_move(&self, state: &Self::State, mv: Self::Move) -> Transition<Self::State> {
        self.transition(state, &mv)
    }

    /// Engines call this before they use a transition from a state. Override it only to turn an
    /// invalid successor into the error that they return.
    #[inline(always)]
    fn check_transition(&self, _: &Self::State, _: &Transition<Self::State>) -> Result<(), Error> {
        Ok(())
    }
}
