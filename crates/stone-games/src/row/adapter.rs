//! Solvers of positions, as solvers of any game on a row.

use minimax_core::{Error, Meter, Score, Solver};

use super::{OnARow, Position, RowGame};

/// A solver that is compiled once for all games. It receives only positions within the row.
pub(crate) type PositionSolver = dyn Solver<RowGame>;

/// A solver for `game`, from a solver of its positions or the reason that there is none.
pub(crate) fn adapt_solver<'g, G: OnARow>(
    game: &'g G,
    solver: Result<Box<PositionSolver>, &'static str>,
) -> Box<dyn Solver<G> + 'g> {
    Box::new(Adapter { game, solver })
}

pub(crate) fn make_position_error(position: Position) -> Error {
    Error::Unfit(format!("{position:?} is not a position of this game"))
}

struct Adapter<'g, G> {
    game: &'g G,
    solver: Result<Box<PositionSolver>, &'static str>,
}

impl<G: OnARow> Adapter<'_, G> {
    #[inline]
    fn check_query(&mut self, state: &G::State) -> Result<(&mut PositionSolver, Position), Error> {
        let solver = self.solver.as_deref_mut().map_err(|reason| Error::Unfit((*reason).into()))?;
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
        solver.compute_value(&position, meter)
    }

    fn prepare_successors(&mut self, state: &G::State, meter: &mut Meter) -> Result<(), Error> {
        let (solver, position) = self.check_query(state)?;
        solver.prepare_successors(&position, meter)
    }
}
