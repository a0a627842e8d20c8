//! Reading values, moves and lines out of any solver.

mod best_play;
mod dot;
mod judge;
mod line;
mod owned;
mod read_out;

use std::{fmt, marker::PhantomData};

pub use self::{
    judge::Judgement,
    line::{Line, Player, Turn},
    owned::OwnedSolution,
};
use crate::{
    BoxedSolver, Budget, Error, Grundy, Measure, MeasureKind, Meter, Outcome, Reservation, Score,
    Stats, Transition, ZeroSumGame, error::Fault,
};

/// A solved game, open to questions about any position.
///
/// A query reuses what is solved, and solves further where an engine has dropped layers or kept
/// only bounds. That is why queries take `&mut self` and can fail as [`Engine::solve`] can. The
/// solution stays usable after a failure.
///
/// [`Engine::solve`]: crate::Engine::solve
pub struct Solution<'g, G: ZeroSumGame, V = Score> {
    game: &'g G,
    engine_name: &'static str,
    solver: BoxedSolver<'g, G>,
    meter: Meter,
    /// By [`MeasureKind`], the game's table solver, once `solver` has proved not to serve.
    table_solvers: [Option<BoxedSolver<'g, G>>; 3],
    /// For the lists that the current query returns.
    memory: Reservation,
    start: G::State,
    value: Score,
    measure: PhantomData<V>,
}

impl<'g, G: ZeroSumGame, V: Measure> Solution<'g, G, V> {
    /// Solves `start`, and on success takes `meter`.
    pub(crate) fn new(
        game: &'g G,
        engine_name: &'static str,
        mut solver: BoxedSolver<'g, G>,
        start: G::State,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        let value = solver.compute_value(&start, meter)?;
        let (meter, (table_solvers, memory, measure)) = (std::mem::take(meter), Default::default());
        Ok(Self { game, engine_name, solver, meter, table_solvers, memory, start, value, measure })
    }

    pub(crate) fn with_budget(mut self, budget: &Budget) -> Self {
        self.meter.budget = budget.clone();
        self
    }

    /// The game.
    pub fn game(&self) -> &'g G {
        self.game
    }

    /// What the engine computes. Queries for another measure than a margin then need no second solve.
    pub fn engine_measure(&self) -> MeasureKind {
        self.solver.measure()
    }

    /// The name of the engine that solved the game.
    pub fn get_engine_name(&self) -> &'static str {
        self.solver.get_name().unwrap_or(self.engine_name)
    }

    /// The state that was solved.
    pub fn start(&self) -> &G::State {
        &self.start
    }

    /// The value of the start for the player who moves first.
    pub fn value(&self) -> V {
        V::decode_value(self.convert_value(self.value))
    }

    /// The work so far, queries included.
    pub fn stats(&self) -> Stats {
        self.meter.get_stats()
    }

    /// Every opening move, with the value that it gives its player.
    pub fn move_values(&mut self) -> Result<Vec<(G::Move, V)>, Error> {
        self.move_values_at(&self.start.clone())
    }

    /// All opening moves that tie for best, in the game's order.
    pub fn best_moves(&mut self) -> Result<Vec<G::Move>, Error> {
        self.best_moves_at(&self.start.clone())
    }

    /// The opening moves after which the first player wins, in the game's order. In a lost position
    /// there is none, whereas every move there may tie for best.
    pub fn winning_moves(&mut self) -> Result<Vec<G::Move>, Error> {
        self.winning_moves_at(&self.start.clone())
    }

    /// As [`winning_moves`](Self::winning_moves), from `state`.
    pub fn winning_moves_at(&mut self, state: &G::State) -> Result<Vec<G::Move>, Error> {
        self.start_query()?;
        let (measure, mut moves) = (self.solver.measure(), Vec::new());
        if measure.convert_value(self.prepare_state(state)?, MeasureKind::Margin) <= 0 {
            return Ok(moves);
        } else if measure == MeasureKind::Grundy {
            return self.best_moves_at(state);
        }
        for mv in self.game.moves(state) {
            if self.compute_move_value(state, &mv)? > 0 {
                self.memory.push_item(&mut moves, mv, &self.meter)?;
            }
        }
        Ok(moves)
    }

    /// A whole game of best play. It takes the first best move at each turn, on every engine.
    pub fn line(&mut self) -> Result<Line<G::State, G::Move>, Error> {
        self.line_at(&self.start.clone())
    }

    /// The value of `state` for the player to move there.
    pub fn value_at(&mut self, state: &G::State) -> Result<V, Error> {
        self.start_query()?;
        self.compute_stored_value(state).map(|value| V::decode_value(self.convert_value(value)))
    }

    /// As [`move_values`](Self::move_values), from `state`.
    pub fn move_values_at(&mut self, state: &G::State) -> Result<Vec<(G::Move, V)>, Error> {
        self.first_move_values(state, usize::MAX)
    }

    /// As [`best_moves`](Self::best_moves), from `state`.
    pub fn best_moves_at(&mut self, state: &G::State) -> Result<Vec<G::Move>, Error> {
        self.first_best_moves(state, usize::MAX)
    }

    /// As [`line`](Self::line), from `state`. Its first player is the one to move there.
    pub fn line_at(&mut self, state: &G::State) -> Result<Line<G::State, G::Move>, Error> {
        let mut line = Line::new(self.game, state.clone())?;
        self.extend(&mut line, usize::MAX).map(|()| line)
    }

    /// The first `limit` moves from `state` with their values, where there may be too many to list.
    pub fn first_move_values(
        &mut self,
        state: &G::State,
        limit: usize,
    ) -> Result<Vec<(G::Move, V)>, Error> {
        self.start_query()?;
        self.prepare_state(state)?;
        let mut values = Vec::new();
        for mv in self.game.moves(state).take(limit) {
            let value = V::decode_value(self.compute_move_value(state, &mv)?);
            self.memory.push_item(&mut values, (mv, value), &self.meter)?;
        }
        Ok(values)
    }

    /// The first `limit` of the moves that tie for best at `state`.
    pub fn first_best_moves(
        &mut self,
        state: &G::State,
        limit: usize,
    ) -> Result<Vec<G::Move>, Error> {
        self.start_query()?;
        let mut best = Vec::new();
        self.list_best_moves(state, limit, &mut best).map(|()| best)
    }

    /// The Grundy value of `state`. It fails with [`Error::Unfit`] if the game has a gain, an extra
    /// turn, a cycle or a terminal state that is not a loss for the mover.
    pub fn get_grundy_value(&mut self, state: &G::State) -> Result<u64, Error> {
        self.compute_measure::<Grundy>(state).map(|value| value.0)
    }

    /// Win, draw or loss at `state`, with the distance to the end. It fails with [`Error::Unfit`] if
    /// the game has a gain.
    pub fn get_outcome(&mut self, state: &G::State) -> Result<Outcome, Error> {
        self.compute_measure(state)
    }

    fn compute_measure<W: Measure>(&mut self, state: &G::State) -> Result<W, Error> {
        self.start_query()?;
        let solver = match self.solver.measure() == W::KIND {
            true => &mut self.solver,
            false => self.table_solvers[W::KIND as usize]
                .get_or_insert_with(|| self.game.create_table_solver::<W>()),
        };
        let value = solver.compute_value(state, &mut self.meter);
        value.map(W::decode_value).map_err(|error| explain_cycle(self.game, error))
    }

    fn start_query(&mut self) -> Result<(), Error> {
        self.memory.release_bytes(self.memory.bytes);
        self.meter.restart()
    }

    /// A value of the solver's measure, as one of `V`.
    fn convert_value(&self, stored: Score) -> Score {
        self.solver.measure().convert_value(stored, V::KIND)
    }

    fn compute_stored_value(&mut self, state: &G::State) -> Result<Score, Error> {
        self.meter.record_overhead(1)?;
        self.solver.compute_value(state, &mut self.meter)
    }

    /// The stored value of `state`, with the solver ready for queries about its successors.
    fn prepare_state(&mut self, state: &G::State) -> Result<Score, Error> {
        self.solver.prepare_successors(state, &mut self.meter)?;
        self.compute_stored_value(state)
    }

    fn compute_move_value(&mut self, state: &G::State, mv: &G::Move) -> Result<Score, Error> {
        let measure = self.solver.measure();
        self.evaluate_move(state, mv, |edge, next_value| {
            V::compute_move_value(edge.gain, edge.again, measure.convert_value(next_value, V::KIND))
        })
    }

    /// Whether `mv` is a best move from `state`, whose stored value is `best`. If the solver knows
    /// distances, it must also win fastest or lose slowest.
    fn is_best_move(&mut self, state: &G::State, best: Score, mv: &G::Move) -> Result<bool, Error> {
        let measure = self.solver.measure();
        self.evaluate_move(state, mv, |edge, next_value| {
            measure.is_best_move(best, edge, next_value)
        })
    }

    /// Applies `evaluate` to the transition of `mv` and the stored value of its successor.
    fn evaluate_move<T>(
        &mut self,
        state: &G::State,
        mv: &G::Move,
        evaluate: impl FnOnce(&Transition<G::State>, Score) -> Result<T, Fault>,
    ) -> Result<T, Error> {
        let edge = self.game.transition(state, mv);
        self.game.check_transition(state, &edge)?;
        self.meter.record_work(0, 1)?;
        let next_value = self.solver.compute_value(&edge.next, &mut self.meter)?;
        evaluate(&edge, next_value).map_err(|fault| fault.make_move_error(state, edge.next))
    }

    fn list_best_moves(
        &mut self,
        state: &G::State,
        limit: usize,
        best_moves: &mut Vec<G::Move>,
    ) -> Result<(), Error> {
        let value = self.prepare_state(state)?;
        if let Some(listed_moves) = self.solver.list_best_moves(state) {
            return listed_moves.take(limit).try_for_each(|mv| {
                self.meter.record_work(0, 1)?;
                self.memory.push_item(best_moves, mv, &self.meter)
            });
        }
        for mv in self.game.moves(state) {
            if best_moves.len() == limit {
                break;
            }
            if self.is_best_move(state, value, &mv)? {
                self.memory.push_item(best_moves, mv, &self.meter)?;
            }
        }
        Ok(())
    }
}

/// In a game that allows cycles, only Grundy values can fail at one.
fn explain_cycle(game: &impl ZeroSumGame, error: Error) -> Error {
    match error {
        Error::Cycle { state, .. } if game.allows_cycles() => Error::Unfit(format!(
            "Grundy values need a game without cycles, but play can return to {state}"
        )),
        error => error,
    }
}

impl<G: ZeroSumGame, V: Measure> fmt::Debug for Solution<'_, G, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (start, value, stats) = (&self.start, self.value(), self.stats());
        write!(f, "Solution {{ start: {start:?}, value: {value:?}, stats: {stats:?}, .. }}")
    }
}
