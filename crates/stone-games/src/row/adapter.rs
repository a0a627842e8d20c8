//! Solvers of positions, as solvers of any game on a row.

use minimax_core::{BoxedSolver, Error, Meter, Score, Solver, ZeroSumGame};

use super::{Position, RowRules, Take};
use crate::Piles;

/// A game that follows some [`RowRules`], whatever its own types for states and moves. That gives
/// it the [`Sweep`](crate::Sweep) engine.
pub trait OnARow: ZeroSumGame {
    /// The whole row.
    fn get_piles(&self) -> &Piles;
    /// The rules that the game follows.
    fn get_rules(&self) -> RowRules;
    /// The piles that remain in `state`, and its M.
    fn get_position(&self, state: &Self::State) -> Position;
    /// The number of piles that `mv` takes from each end.
    fn get_take(&self, mv: &Self::Move) -> Take;
}

/// A solver that is compiled once for all games. It receives only positions within the row.
pub(crate) trait PositionSolver: Send {
    fn compute_value(&mut self, position: Position, meter: &mut Meter) -> Result<Score, Error>;

    fn prepare_successors(&mut self, _: Position, _: &mut Meter) -> Result<(), Error> {
        Ok(())
    }
}

pub(crate) type AnySolver = Box<dyn PositionSolver>;

/// A solver for `game`, from a solver of its positions, or else the `reason` that there is none.
pub(crate) fn adapt_solver<'g, G: OnARow>(
    game: &'g G,
    solver: Option<AnySolver>,
    reason: &'static str,
) -> BoxedSolver<'g, G> {
    Box::new(Adapter { game, solver: solver.ok_or(reason) })
}

pub(crate) fn make_position_error(position: Position) -> Error {
    Error::Unfit(format!("{position:?} is not a position of this game"))
}

struct Adapter<'g, G> {
    game: &'g G,
    solver: Result<AnySolver, &'static str>,
}

impl<G: OnARow> Adapter<'_, G> {
    #[inline]
    fn check_query(&mut self, state: &G::State) -> Result<(&mut AnySolver, Position), Error> {
        let solver = self.solver.as_mut().map_err(|reason| Error::Unfit((*reason).into()))?;
        let position @ Position { start, end, m } = self.game.get_position(state);
        if start > end || end > self.game.get_piles().len() || m == 0 {
            return Err(make_position_error(position));
        }
        Ok((solver, position))
    }
}

impl<G: OnARow> Solver<G> for Adapter<'_, G> {
    fn compute_value(&mut self, state: &G::State, meter: &mut Meter) -> Result<Score, Error> {
        let (solver, position) = self.check_query(state)?;
        solver.compute_value(position, meter)
    }

    fn prepare_successors(&mut self, state: &G::State, meter: &mut Meter) -> Result<(), Error> {
        let (solver, position) = self.check_query(state)?;
        solver.prepare_successors(position, meter)
    }
}
