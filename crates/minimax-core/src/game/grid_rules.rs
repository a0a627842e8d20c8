//! Rules that name their successors by position in a dense table.

use std::ops::{ControlFlow, Range, RangeInclusive};

use super::{CellRange, Score, Shape};

/// [`GridRules`] cannot evaluate a cell. If it is needed, an engine asks the game's own
/// [`moves`](super::ZeroSumGame::moves), which give either its value or the exact error.
#[derive(Clone, Copy, Debug)]
pub struct RuleError;

/// What [`GridRules`] return.
pub type RuleResult<T> = Result<T, RuleError>;

/// The rules of a game, as the loop that fills a dense table calls them.
///
/// Every game with a layout has these. Implement them only for rules that can say more, such as
/// ranges of moves, or that run outside Rust. They must list the game's moves in the game's order.
pub trait GridRules: Send + Sync {
    /// What the rules need to know about a cell.
    type State: ?Sized;

    /// Calls `visit` with each of `positions` that is a state, and returns its first error.
    fn visit_states<E>(
        &self,
        shape: &Shape,
        positions: Range<usize>,
        visit: impl FnMut(usize, &Self::State) -> Result<(), E>,
    ) -> Result<(), E>;

    /// Adds the moves of `state` to `moves`. It may stop once `moves` returns `Break`.
    fn add_moves(
        &self,
        _: &Shape,
        state: &Self::State,
        moves: &mut impl MoveSink,
    ) -> RuleResult<()>;

    /// As [`ZeroSumGame::terminal_payoff`](super::ZeroSumGame::terminal_payoff).
    fn terminal_payoff(&self, state: &Self::State) -> RuleResult<Score>;

    /// As [`ZeroSumGame::bounds`](super::ZeroSumGame::bounds).
    fn bounds(&self) -> Option<RangeInclusive<Score>>;

    /// The part of a gain that depends on the successor, for the ranges that name `gain_index`.
    fn get_successor_gain(&self, _gain_index: usize, _: &Self::State) -> RuleResult<Score> {
        Ok(0)
    }
}

/// Receives the moves of one state. A position of `None` is a successor outside the table.
pub trait MoveSink {
    /// Adds a move to the cell at `position`.
    fn add_move(&mut self, position: Option<usize>, gain: Score, again: bool) -> ControlFlow<()>;

    /// Adds a move to each of `cells`.
    fn add_range(&mut self, cells: Option<CellRange>, effect: RangeEffect) -> ControlFlow<()>;

    /// Adds a move that turns a component into the parts at `positions`.
    fn add_parts(&mut self, positions: impl Iterator<Item = Option<usize>>) -> ControlFlow<()>;
}

/// What all moves of a range do.
#[derive(Clone, Copy, Debug, Default)]
pub struct RangeEffect {
    /// What the mover gains, beside the [successor's gain](GridRules::get_successor_gain).
    pub gain: Score,
    /// Whether the same player moves again.
    pub again: bool,
    /// Selects the successor's gain.
    pub gain_index: usize,
}

pub(crate) fn break_if(condition: bool) -> ControlFlow<()> {
    if condition { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
