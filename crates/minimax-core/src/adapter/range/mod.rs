//! A game whose moves come in ranges.

mod affine;

mod moves;
mod segment;

use std::ops::{Range, RangeInclusive};
use std::{fmt::Debug, marker::PhantomData};

use self::moves::Target;
use self::segment::{MAX_RANGE_AXES, Segment};
pub use self::segment::{RangeState, Successor};
pub use self::{affine::Affine, moves::Moves};
use super::scoring::{Scored, Scoring, Unscored};
use crate::table::numbering::{make_cell_error, make_shape, visit_states};
use crate::{
    BoxedSolver, Bytes, Codec, Engine, EngineInfo, Error, Grid, GridRules, Layout, Measure,
    MeasureKind, MoveSink, NoFilter, RangeEffect, RuleResult, Score, Shape, Transition,
    ZeroSumGame, create_table_solver,
    engine::{Role, create_range_solver},
    error::Fault,
    general_engines,
};

/// The gain of a move whose two parts overflow.
const OVERFLOWED_GAIN: Score = Score::MIN;
/// A table that was not asked for and has more cells than this is worth a short search first.
const TRIAL_CELL_COUNT: usize = 1 << 26;
/// The memory and the moves that limit that search.
const TRIAL_LIMITS: (Bytes, u64) = (Bytes(1 << 18), 1 << 18);

/// A game on one to six `usize` coordinates, whose moves are ranges: "take `x`, for `x` in `1..=a`".
///
/// Its own engine solves each range with one query, instead of one step for each move. A move prints
/// as the state that it leads to.
///
/// ```
/// use minimax_core::{RangeGame, solve_game};
///
/// // Wythoff's game.
/// let game = RangeGame::from_normal_play((12, 21), |(a, b), moves| {
///     moves.add_range(1..=a, |x| (a - x, b));
///     moves.add_range(1..=b, |x| (a, b - x));
///     moves.add_range(1..=a.min(b), |x| (a - x, b - x));
/// });
/// assert_eq!(solve_game(&game)?.best_moves()?, [(12, 20)]);
/// # Ok::<(), minimax_core::Error>(())
/// ```
///
/// The successor must be piecewise linear in `x`, so this does not compile:
///
/// ```compile_fail
/// # use minimax_core::RangeGame;
/// RangeGame::from_normal_play(100, |n, moves| moves.add_range(1..=n.isqrt(), |x| n - x * x));
/// ```
#[derive(Clone)]
pub struct RangeGame<S, F, K = Unscored, H = fn(S) -> Score, P = fn(S) -> Score, T = NoFilter> {
    base: Base<S, F, K>,
    get_gain: H,
    get_payoff: P,
    /// Without [`Self::with_grid`], the box up to the start.
    grid: Grid<S, T>,
}

/// The fields whose types no method changes.
#[derive(Clone)]
struct Base<S, F, K> {
    start: S,
    add_moves: F,
    has_grid: bool,
    allows_cycles: bool,
    scoring: PhantomData<K>,
}

impl<S: RangeState, F: Fn(S, &mut Moves<S, K>), K> RangeGame<S, F, K> {
    fn new(start: S, add_moves: F, get_payoff: fn(S) -> Score) -> Self {
        const { assert!(S::AXIS_COUNT <= MAX_RANGE_AXES, "a `RangeState` has at most 6 coordinates") };
        let (has_grid, allows_cycles, scoring) = Default::default();
        let base = Base { start, add_moves, has_grid, allows_cycles, scoring };
        Self { base, get_gain: |_| 0, get_payoff, grid: Grid::new(start) }
    }
}

impl<S: RangeState, F: Fn(S, &mut Moves<S>)> RangeGame<S, F> {
    /// A game in which the player without a move loses. The value is 1 for a win and −1 for a loss.
    pub fn from_normal_play(start: S, add_moves: F) -> Self {
        Self::new(start, add_moves, |_| -1)
    }

    /// A game in which the player without a move wins. The value is 1 for a win and −1 for a loss.
    pub fn from_misere_play(start: S, add_moves: F) -> Self {
        Self::new(start, add_moves, |_| 1)
    }
}

impl<S: RangeState, F: Fn(S, &mut Moves<S, Scored>)> RangeGame<S, F, Scored> {
    /// A game whose value is the mover's gains less the opponent's.
    pub fn from_scored_moves(start: S, add_moves: F) -> Self {
        Self::new(start, add_moves, |_| 0)
    }
}

impl<S, F, H, P, T> RangeGame<S, F, Scored, H, P, T> {
    /// Adds `get_gain(successor)` to the gain of every move. A gain that depends on `x`, such as the
    /// sum of the piles taken, is written as the difference of this and the range's own gain.
    pub fn with_successor_gain<I: Fn(S) -> Score>(
        self,
        get_gain: I,
    ) -> RangeGame<S, F, Scored, I, P, T> {
        RangeGame { base: self.base, get_gain, get_payoff: self.get_payoff, grid: self.grid }
    }

    /// Sets the value of each state without moves, for the player whose turn it is.
    pub fn with_terminal_payoff<Q: Fn(S) -> Score>(
        self,
        get_payoff: Q,
    ) -> RangeGame<S, F, Scored, H, Q, T> {
        RangeGame { base: self.base, get_gain: self.get_gain, get_payoff, grid: self.grid }
    }
}

impl<S: RangeState, F, K, H, P> RangeGame<S, F, K, H, P> {
    /// Declares that the coordinates run from 0 to those of `max_state`. A game in which no coordinate
    /// exceeds the start's needs no grid.
    #[must_use]
    pub fn with_grid(self, max_state: S) -> Self {
        Self { grid: Grid::new(max_state), base: Base { has_grid: true, ..self.base }, ..self }
    }

    /// Leaves out of the grid the cells for which `is_state` returns false.
    pub fn with_filter<T: Fn(S) -> bool + Send + Sync>(
        self,
        is_state: T,
    ) -> RangeGame<S, F, K, H, P, T> {
        let Self { base, get_gain, get_payoff, grid } = self;
        let base = Base { has_grid: true, ..base };
        RangeGame { base, get_gain, get_payoff, grid: grid.with_filter(is_state) }
    }
}

impl<S, F, K, H, P, T> RangeGame<S, F, K, H, P, T> {
    /// Lets play return to a state. Endless play is a draw, and moves must have no gains.
    #[must_use]
    pub fn with_cycles(self) -> Self {
        Self { base: Base { allows_cycles: true, ..self.base }, ..self }
    }
}

impl<S, F, K, H, P, T> ZeroSumGame for RangeGame<S, F, K, H, P, T>
where
    S: RangeState,
    F: Fn(S, &mut Moves<S, K>) + Sync,
    K: Scoring<S>,
    H: Fn(S) -> Score + Sync,
    P: Fn(S) -> Score + Sync,
    T: Codec<S>,
{
    type State = S;
    type Move = K::Move;

    fn initial_state(&self) -> S {
        self.base.start
    }

    #[inline(always)]
    fn moves(&self, &state: &S) -> impl Iterator<Item = K::Move> {
        let mut segments = Vec::new();
        (self.base.add_moves)(state, &mut Moves::new(Target::List(&mut segments)));
        segments.into_iter().flat_map(|segment: Segment| {
            let RangeEffect { gain, again, .. } = segment.effect;
            let successors = (0..segment.length).map(move |index| segment.get_successor(index));
            successors.map(move |next| K::make_move(Transition { next, gain, again }))
        })
    }

    #[inline(always)]
    fn transition(&self, state: &S, mv: &K::Move) -> Transition<S> {
        let transition = K::make_transition(mv.clone());
        let next = transition.next;
        if K::BOUNDS.is_some() || is_negative(next) || self.leaves_grid(*state, next) {
            return transition;
        }
        let gain = transition.gain.checked_add((self.get_gain)(next));
        transition.gaining(gain.unwrap_or(OVERFLOWED_GAIN))
    }

    #[inline(always)]
    fn check_transition(&self, &state: &S, transition: &Transition<S>) -> Result<(), Error> {
        let Transition { next, gain, .. } = *transition;
        if is_negative(next) {
            Err(make_coordinate_error(state, next))
        } else if self.leaves_grid(state, next) {
            Err(make_cell_error(&self.grid, &{ next }).with_predecessor(&{ state }))
        } else if gain == OVERFLOWED_GAIN {
            Err(Fault::Overflow.make_move_error(&{ state }, next))
        } else {
            Ok(())
        }
    }

    #[inline]
    fn terminal_payoff(&self, &state: &S) -> Score {
        (self.get_payoff)(state)
    }

    fn layout(&self) -> Option<impl Layout<S>> {
        self.base.has_grid.then_some(&self.grid)
    }

    fn bounds(&self) -> Option<RangeInclusive<Score>> {
        K::BOUNDS
    }

    fn allows_cycles(&self) -> bool {
        self.base.allows_cycles
    }

    fn list_engines(&self) -> Vec<Box<dyn Engine<Self>>> {
        let mut engines = general_engines(self);
        // The retrograde engines stay first, because only they find distances.
        let index = if self.base.allows_cycles { 1 + usize::from(self.base.has_grid) } else { 0 };
        engines.insert(index, Box::new(RangeQuery));
        engines
    }

    fn create_table_solver<V: Measure>(&self) -> BoxedSolver<'_, Self> {
        match V::KIND == MeasureKind::Margin && !self.base.allows_cycles {
            true => create_range_solver(self, &self.grid, Rules(self), Role::Table),
            false => create_table_solver::<Self, V, _>(self, || Some(&self.grid)),
        }
    }
}

impl<S: RangeState, F, K, H, P, T: Codec<S>> RangeGame<S, F, K, H, P, T> {
    /// A query may name a state outside the grid, whose moves need not enter it.
    #[inline(always)]
    fn leaves_grid(&self, state: S, successor: S) -> bool {
        self.base.has_grid
            && !self.grid.contains_state(&successor)
            && self.grid.contains_state(&state)
    }
}

#[inline(always)]
fn is_negative<S: RangeState>(state: S) -> bool {
    (0..S::AXIS_COUNT).any(|axis| (state.get_coordinate(axis) as isize) < 0)
}

#[cold]
fn make_coordinate_error<S: RangeState>(state: S, successor: S) -> Error {
    let format_coordinate = |axis| match successor.get_coordinate(axis) as isize {
        isize::MIN => "overflow".into(),
        coordinate => coordinate.to_string(),
    };
    let coordinates = (0..S::AXIS_COUNT).map(format_coordinate).collect::<Vec<_>>().join(", ");
    let successor = if S::AXIS_COUNT > 1 { format!("({coordinates})") } else { coordinates };
    Error::Coordinate { state: format!("{state:?}"), successor }
}

impl<S: Debug, F, K, H, P, T> Debug for RangeGame<S, F, K, H, P, T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("RangeGame").field("start", &self.base.start).finish_non_exhaustive()
    }
}

struct RangeQuery;

impl<S: RangeState, F, K, H, P, T: Codec<S>> Engine<RangeGame<S, F, K, H, P, T>> for RangeQuery
where
    RangeGame<S, F, K, H, P, T>: ZeroSumGame<State = S>,
    for<'g> Rules<'g, RangeGame<S, F, K, H, P, T>>: GridRules,
{
    fn name(&self) -> &'static str {
        "range-query"
    }

    fn create_solver<'g>(
        &self,
        game: &'g RangeGame<S, F, K, H, P, T>,
    ) -> BoxedSolver<'g, RangeGame<S, F, K, H, P, T>> {
        create_range_solver(game, &game.grid, Rules(game), Role::Engine)
    }

    fn get_info(&self, game: &RangeGame<S, F, K, H, P, T>) -> EngineInfo {
        let is_large = !game.base.has_grid && make_shape(&game.grid).cell_count > TRIAL_CELL_COUNT;
        EngineInfo { trial_limits: is_large.then_some(TRIAL_LIMITS), ..EngineInfo::SPECIALIZED }
    }
}

struct Rules<'g, G>(&'g G);

impl<S, F, K, H, P, T> GridRules for Rules<'_, RangeGame<S, F, K, H, P, T>>
where
    S: RangeState,
    F: Fn(S, &mut Moves<S, K>) + Sync,
    K: Scoring<S>,
    H: Fn(S) -> Score + Sync,
    P: Fn(S) -> Score + Sync,
    T: Codec<S>,
{
    type State = S;

    #[inline(always)]
    fn visit_states<E>(
        &self,
        shape: &Shape,
        positions: Range<usize>,
        visit: impl FnMut(usize, &S) -> Result<(), E>,
    ) -> Result<(), E> {
        visit_states(&self.0.grid, shape, positions, visit)
    }

    #[inline(always)]
    fn add_moves(&self, shape: &Shape, &state: &S, moves: &mut impl MoveSink) -> RuleResult<()> {
        let mut add_range = |cells, effect| moves.add_range(cells, effect);
        (self.0.base.add_moves)(state, &mut Moves::new(Target::Visitor(shape, &mut add_range)));
        Ok(())
    }

    #[inline(always)]
    fn terminal_payoff(&self, &state: &S) -> RuleResult<Score> {
        Ok((self.0.get_payoff)(state))
    }

    fn bounds(&self) -> Option<RangeInclusive<Score>> {
        K::BOUNDS
    }

    #[inline(always)]
    fn get_successor_gain(&self, _: usize, &successor: &S) -> RuleResult<Score> {
        Ok((self.0.get_gain)(successor))
    }
}
