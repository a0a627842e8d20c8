//! What an engine supplies to a [`Solution`](crate::Solution).

use crate::{Error, MeasureKind, Meter, Score, ZeroSumGame};

/// A solver of a game that it may borrow.
pub type BoxedSolver<'g, G> = Box<dyn Solver<G> + 'g>;
/// An iterator of any type.
pub type BoxedIterator<'a, T> = Box<dyn Iterator<Item = T> + 'a>;

/// An engine at work on one game. It supplies values, and [`Solution`](crate::Solution) derives all
/// else from them. Every provided method is optional.
///
/// After an error or a panic in the game, a solver must still give only right answers.
pub trait Solver<G: ZeroSumGame>: Send {
    /// The value of `state` in this solver's [measure](Self::measure), from what is already solved
    /// where possible.
    fn compute_value(&mut self, state: &G::State, meter: &mut Meter) -> Result<Score, Error>;

    /// What its values are. Outcomes and Grundy values also determine margins.
    fn measure(&self) -> MeasureKind {
        MeasureKind::Margin
    }

    /// The name to report, if the solver has had to use another method than its engine's.
    fn get_name(&self) -> Option<&'static str> {
        None
    }

    /// Announces that the value of each successor of `state` is needed next.
    fn prepare_successors(&mut self, _state: &G::State, _meter: &mut Meter) -> Result<(), Error> {
        Ok(())
    }

    /// The best moves from a solved `state` in the game's order, if the solver can list them without
    /// trying each move.
    fn list_best_moves<'s>(&'s self, _state: &'s G::State) -> Option<BoxedIterator<'s, G::Move>> {
        None
    }

    /// Plays first best moves from a solved `state`, changing it in place, until the game ends or
    /// `record_move` rejects a move. It suits states that are too large to copy on every move. The
    /// moves must gain nothing and pass the turn. Returns false if the solver has no such shortcut.
    fn follow_line(
        &mut self,
        _: &mut G::State,
        _record_move: &mut dyn FnMut(G::Move) -> bool,
    ) -> bool {
        false
    }

    /// Solves every state of the game's table from `start`, for [`table`](Self::table). It must return
    /// false unless it has exactly the states of [`ZeroSumGame::create_table_solver`].
    fn complete_table(&mut self, _start: &G::State, _meter: &mut Meter) -> Result<bool, Error> {
        Ok(false)
    }

    /// The values that are solved, if the solver keeps a table.
    fn table(&self) -> Option<&dyn TableReader<G::State>> {
        None
    }
}

/// Reads the table of a [`Solver`], in that solver's measure.
pub trait TableReader<S> {
    /// The value of `state`, if it is solved.
    fn get_value(&self, state: &S) -> Option<Score>;

    /// Each state of the complete table, with its value.
    fn iter_values(&self) -> BoxedIterator<'_, (S, Score)>;

    /// The states of the complete table in which the mover loses, if they can be listed faster than by
    /// [`iter_values`](Self::iter_values).
    fn iter_losing_states(&self) -> Option<BoxedIterator<'_, S>> {
        None
    }
}
