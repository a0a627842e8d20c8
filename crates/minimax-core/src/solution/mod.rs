//! Reading values, moves and lines out of any solver.

mod best_play;
mod dot;
mod judge;
mod line;
mod read_out;

use std::{fmt, marker::PhantomData};

pub use self::{
    judge::Judgement,
    line::{Line, Turn},
};
use crate::{
    Budget, Error, Measure, Meter, Outcome, Score, Solver, Stats, Transition, ZeroSumGame,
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
    solver: Box<dyn Solver<G> + 'g>,
    meter: Meter,
    /// The solver that holds the complete table, if `solver` keeps none.
    table_solver: Option<Box<dyn Solver<G> + 'g>>,
    start: G::State,
    value: Score,
    measure: PhantomData<V>,
}

#[expect(clippy::missing_errors_doc, reason = "the type's docs say how every query can fail")]
impl<'g, G: ZeroSumGame, V: Measure> Solution<'g, G, V> {
    pub(crate) fn new(
        game: &'g G,
        engine_name: &'static str,
        mut solver: Box<dyn Solver<G> + 'g>,
        start: G::State,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let mut meter = Meter::start(budget)?;
        let value = solver.compute_value(&start, &mut meter)?;
        Ok(Self {
            game,
            engine_name,
            solver,
            meter,
            table_solver: None,
            start,
            value,
            measure: PhantomData,
        })
    }

    /// Sets the budget of later queries, which must have the same memory limit.
    pub(crate) fn with_budget(mut self, budget: &Budget) -> Self {
        self.meter.set_budget(budget);
        self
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
        V::decode_value(self.value)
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

    /// A whole game of best play. It takes the first best move at each turn, on every engine.
    pub fn line(&mut self) -> Result<Line<G::State, G::Move>, Error> {
        self.line_at(&self.start.clone())
    }

    /// The value of `state` for the player to move there.
    pub fn value_at(&mut self, state: &G::State) -> Result<V, Error> {
        self.meter.restart()?;
        self.compute_stored_value(state).map(V::decode_value)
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
        self.meter.restart()?;
        self.prepare_state(state)?;
        let mut values = Vec::new();
        for mv in self.game.moves(state).take(limit) {
            let value = V::decode_value(self.compute_move_value(state, &mv)?);
            self.meter.push_item(&mut values, (mv, value))?;
        }
        Ok(values)
    }

    /// The first `limit` of the moves that tie for best at `state`.
    pub fn first_best_moves(
        &mut self,
        state: &G::State,
        limit: usize,
    ) -> Result<Vec<G::Move>, Error> {
        self.meter.restart()?;
        let mut best = Vec::new();
        self.list_best_moves(state, limit, &mut best)?;
        Ok(best)
    }

    /// The Grundy value of `state`, if the engine works with Grundy values.
    ///
    /// It fails with [`Error::Unfit`] for other engines; [`Traversal::grundy`](crate::Traversal::grundy)
    /// computes Grundy values by search.
    pub fn get_grundy_value(&mut self, state: &G::State) -> Result<u64, Error> {
        self.value_at(state)?;
        self.solver
            .get_grundy_value(state)
            .ok_or_else(|| self.make_unfit_error("Grundy values", "grundy"))
    }

    /// Win, draw or loss at `state` with the distance to the end, if the engine is retrograde analysis.
    ///
    /// It fails with [`Error::Unfit`] for other engines; [`Traversal::outcome`](crate::Traversal::outcome)
    /// computes outcomes by search.
    pub fn get_outcome(&mut self, state: &G::State) -> Result<Outcome, Error> {
        self.value_at(state)?;
        self.solver.get_outcome(state).ok_or_else(|| self.make_unfit_error("distances", "outcome"))
    }

    fn make_unfit_error(&self, subject: &str, method: &str) -> Error {
        Error::Unfit(format!(
            "the {} engine has no {subject}; use `Traversal::{method}`",
            self.get_engine_name()
        ))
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
        self.evaluate_transition(state, &self.game.transition(state, mv))
    }

    fn evaluate_transition(
        &mut self,
        state: &G::State,
        transition: &Transition<G::State>,
    ) -> Result<Score, Error> {
        self.game.check_transition(state, transition)?;
        self.meter.record_work(0, 1)?;
        let successor_value = self.solver.compute_value(&transition.next, &mut self.meter)?;
        V::compute_move_value(transition.gain, transition.again, successor_value)
            .map_err(|fault| fault.make_move_error(&state, &transition.next))
    }

    /// Whether `mv` is a best move from `state`, whose stored value is `value`.
    fn is_best_move(
        &mut self,
        state: &G::State,
        value: Score,
        mv: &G::Move,
    ) -> Result<bool, Error> {
        let transition = self.game.transition(state, mv);
        let move_value = self.evaluate_transition(state, &transition)?;
        Ok(keeps_value::<G, V>(&*self.solver, (state, value), (&transition, move_value)))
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
                self.meter.push_item(best_moves, mv)
            });
        }
        for mv in self.game.moves(state) {
            if best_moves.len() == limit {
                break;
            }
            if self.is_best_move(state, value, &mv)? {
                self.meter.push_item(best_moves, mv)?;
            }
        }
        Ok(())
    }
}

/// Whether `transition` keeps the value of `state`. If `solver` knows distances, it must also win
/// fastest or lose slowest.
fn keeps_value<G: ZeroSumGame, V: Measure>(
    solver: &dyn Solver<G>,
    (state, value): (&G::State, Score),
    (transition, move_value): (&Transition<G::State>, Score),
) -> bool {
    V::is_best_move(move_value, value)
        && solver.get_outcome(state).is_none_or(|outcome| {
            solver
                .get_outcome(&transition.next)
                .is_some_and(|next| next.prepend_move(transition.again) == outcome)
        })
}

impl<G: ZeroSumGame, V: Measure> fmt::Debug for Solution<'_, G, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solution")
            .field("start", &self.start)
            .field("value", &self.value())
            .field("stats", &self.stats())
            .finish_non_exhaustive()
    }
}
