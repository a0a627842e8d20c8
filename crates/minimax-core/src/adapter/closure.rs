//! A game from a start state and a closure that lists successors.

use std::{fmt::Debug, hash::Hash, marker::PhantomData, ops::RangeInclusive};

use super::scoring::{Scored, ScoredMove, Scoring, Unscored};
use crate::{Grid, GridState, Layout, NoLayout, Score, Transition, ZeroSumGame};

/// A game from a start state and one closure, which lists the states that a state can become.
///
/// A move prints as the state that it leads to. To return the game from a function, write
/// `impl ZeroSumGame<State = S, Move = S>`, or `Move = ScoredMove<S>` for scored moves.
///
/// ```
/// use minimax_core::{ClosureGame, solve_game};
///
/// // Take 1, 3 or 4 stones.
/// let game = ClosureGame::from_normal_play(10, |stones: u32| {
///     [1, 3, 4].into_iter().filter_map(move |take| stones.checked_sub(take))
/// });
/// let mut solution = solve_game(&game)?;
/// assert_eq!((solution.value(), solution.best_moves()?), (1, vec![9, 7]));
/// # Ok::<(), minimax_core::Error>(())
/// ```
#[derive(Clone)]
pub struct ClosureGame<S, F, K = Unscored, P = fn(S) -> Score, L = NoLayout> {
    start: S,
    list_moves: F,
    get_payoff: P,
    grid: Option<L>,
    allows_cycles: bool,
    scoring: PhantomData<K>,
}

impl<S, F, K> ClosureGame<S, F, K> {
    fn new(start: S, list_moves: F, get_payoff: fn(S) -> Score) -> Self {
        let (grid, allows_cycles, scoring) = Default::default();
        Self { start, list_moves, get_payoff, grid, allows_cycles, scoring }
    }
}

impl<S, F: Fn(S) -> I, I: IntoIterator<Item = S>> ClosureGame<S, F> {
    /// A game in which the player without a move loses. The value is 1 for a win and −1 for a loss.
    pub fn from_normal_play(start: S, list_successors: F) -> Self {
        Self::new(start, list_successors, |_| -1)
    }

    /// A game in which the player without a move wins. The value is 1 for a win and −1 for a loss.
    pub fn from_misere_play(start: S, list_successors: F) -> Self {
        Self::new(start, list_successors, |_| 1)
    }
}

impl<S, F: Fn(S) -> I, I: IntoIterator<Item: Into<ScoredMove<S>>>> ClosureGame<S, F, Scored> {
    /// A game whose value is the mover's gains less the opponent's. `list_moves` yields
    /// `(next, gain)`, `(next, gain, moves_again)` or [`Transition`]s.
    pub fn from_scored_moves(start: S, list_moves: F) -> Self {
        Self::new(start, list_moves, |_| 0)
    }
}

impl<S, F, K, P, L> ClosureGame<S, F, K, P, L> {
    /// Sets the value of each state without moves, for the player whose turn it is. Unless the moves
    /// are scored, it must be 1 for a win, 0 for a draw or −1 for a loss.
    pub fn with_terminal_payoff<Q: Fn(S) -> Score>(self, payoff: Q) -> ClosureGame<S, F, K, Q, L> {
        let Self { start, list_moves, grid, allows_cycles, scoring, .. } = self;
        ClosureGame { start, list_moves, get_payoff: payoff, grid, allows_cycles, scoring }
    }

    /// Lets play return to a state. Endless play is a draw, and moves must have no gains.
    #[must_use]
    pub fn with_cycles(self) -> Self {
        Self { allows_cycles: true, ..self }
    }

    fn map_grid<M>(self, map: impl FnOnce(Option<L>) -> Option<M>) -> ClosureGame<S, F, K, P, M> {
        let Self { start, list_moves, get_payoff, grid, allows_cycles, scoring } = self;
        ClosureGame { start, list_moves, get_payoff, grid: map(grid), allows_cycles, scoring }
    }
}

impl<S: GridState, F, K, P> ClosureGame<S, F, K, P> {
    /// Stores values in a dense [`Grid`], whose coordinates run from 0 to those of `max_state`.
    pub fn with_grid(self, max_state: S) -> ClosureGame<S, F, K, P, Grid<S>> {
        self.map_grid(|_| Some(Grid::new(max_state)))
    }
}

impl<S: GridState, F, K, P> ClosureGame<S, F, K, P, Grid<S>> {
    /// Leaves out of the grid the cells for which `is_state` returns false.
    pub fn with_filter<T>(self, is_state: T) -> ClosureGame<S, F, K, P, Grid<S, T>>
    where
        T: Fn(S) -> bool + Send + Sync,
    {
        self.map_grid(|grid| Some(grid?.with_filter(is_state)))
    }
}

impl<S, F, I, K, P, L> ZeroSumGame for ClosureGame<S, F, K, P, L>
where
    S: Clone + Eq + Hash + Debug + Send + Sync,
    F: Fn(S) -> I + Sync,
    I: IntoIterator<Item: Into<K::Move>>,
    K: Scoring<S>,
    P: Fn(S) -> Score + Sync,
    L: Layout<S>,
{
    type State = S;
    type Move = K::Move;

    fn initial_state(&self) -> S {
        self.start.clone()
    }

    #[inline(always)]
    fn moves(&self, state: &S) -> impl Iterator<Item = K::Move> {
        (self.list_moves)(state.clone()).into_iter().map(Into::into)
    }

    fn transition(&self, state: &S, mv: &K::Move) -> Transition<S> {
        self.apply_move(state, mv.clone())
    }

    #[inline(always)]
    fn apply_move(&self, _: &S, mv: K::Move) -> Transition<S> {
        K::make_transition(mv)
    }

    #[inline]
    fn terminal_payoff(&self, state: &S) -> Score {
        (self.get_payoff)(state.clone())
    }

    fn layout(&self) -> Option<impl Layout<S>> {
        self.grid.as_ref()
    }

    fn bounds(&self) -> Option<RangeInclusive<Score>> {
        K::BOUNDS
    }

    fn allows_cycles(&self) -> bool {
        self.allows_cycles
    }
}

impl<S: Debug, F, K, P, L> Debug for ClosureGame<S, F, K, P, L> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("ClosureGame").field("start", &self.start).finish_non_exhaustive()
    }
}
