//! What an engine supplies to a [`Solution`](crate::Solution).

use crate::{Error, Meter, Outcome, Score, ZeroSumGame};

/// An engine at work on one game. It supplies values, and [`Solution`](crate::Solution) derives all
/// else from them. Every provided method is an optional shortcut.
///
/// After an error or a panic in the game, a solver must still give only right answers.
pub trait Solver<G: ZeroSumGame>: Send {
    /// The value of `state`, from what is already solved where possible.
    ///
    /// # Errors
    /// As for [`Engine::solve`](crate::Engine::solve).
    fn compute_value(&mut self, state: &G::State, meter: &mut Meter) -> Result<Score, Error>;

    /// The name to report, if the solver has had to use another method than its engine's.
    fn get_name(&self) -> Option<&'static str> {
        None
    }

    /// Announces that the value of each successor of `state` is needed next.
    ///
    /// # Errors
    /// As for [`compute_value`](Self::compute_value).
    fn prepare_successors(&mut self, _state: &G::State, _meter: &mut Meter) -> Result<(), Error> {
        Ok(())
    }

    /// The best moves from a solved `state` in the game's order, if the solver can list them without
    /// trying each move.
    fn list_best_moves<'s>(
        &'s self,
        _state: &'s G::State,
    ) -> Option<Box<dyn Iterator<Item = G::Move> + 's>> {
        None
    }

    /// Plays first best moves from a solved `state`, changing it in place, until the game ends or
    /// `record_move` rejects a move. It suits states that are too large to copy on every move. The
    /// moves must gain nothing and pass the turn. Returns false if the solver has no such shortcut.
    fn follow_line(
        &mut self,
        _state: &mut G::State,
        _record_move: &mut dyn FnMut(G::Move) -> bool,
    ) -> bool {
        false
    }

    /// The Grundy value of a solved `state`, if the solver knows it.
    fn get_grundy_value(&self, _state: &G::State) -> Option<u64> {
        None
    }

    /// The outcome of a solved `state`, if the solver knows it. Best moves then win fastest and lose
    /// slowest.
    fn get_outcome(&self, _state: &G::State) -> Option<Outcome> {
        None
    }

    /// Solves every state of the game's layout or, without one, every state that `start` reaches.
    /// Returns false if the solver keeps no such table; otherwise it must implement
    /// [`get_value`](Self::get_value) and [`iter_values`](Self::iter_values).
    ///
    /// # Errors
    /// As for [`compute_value`](Self::compute_value).
    fn complete_table(&mut self, _start: &G::State, _meter: &mut Meter) -> Result<bool, Error> {
        Ok(false)
    }

    /// The value of `state` in the complete table.
    fn get_value(&self, _state: &G::State) -> Option<Score> {
        None
    }

    /// Each state in the complete table, with its value.
    fn iter_values(&self) -> Option<Box<dyn Iterator<Item = (G::State, Score)> + '_>> {
        None
    }

    /// Each state in the complete table whose value is negative, if the solver can list them without
    /// reading every value.
    fn iter_losing_states(&self) -> Option<Box<dyn Iterator<Item = G::State> + '_>> {
        None
    }
}
