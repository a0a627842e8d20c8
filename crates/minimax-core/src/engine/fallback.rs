//! Answers for states that a layout does not cover.
//!
//! A layout need only cover what play can reach, while a query may name any state. Such a query
//! goes to a second solver with a hash table, and the dense table stays.

use crate::{
    Error, Layout, Meter, Outcome, Score, Solver, ZeroSumGame, game::layout::get_own_cell,
};

pub(super) struct Fallback<'g, G, L> {
    game: &'g G,
    layout: Option<L>,
    dense: Box<dyn Solver<G> + 'g>,
    hashed: Box<dyn Solver<G> + 'g>,
    hashed_name: &'static str,
    /// Whether the layout covers the first state that was solved, once there is one.
    covers_start: Option<bool>,
}

impl<'g, G, L> Fallback<'g, G, L> {
    pub(super) fn new(
        game: &'g G,
        layout: Option<L>,
        dense: Box<dyn Solver<G> + 'g>,
        hashed: Box<dyn Solver<G> + 'g>,
        hashed_name: &'static str,
    ) -> Self {
        Self { game, layout, dense, hashed, hashed_name, covers_start: None }
    }

    fn get_start_solver(&self) -> &(dyn Solver<G> + 'g) {
        if self.covers_start == Some(false) { &*self.hashed } else { &*self.dense }
    }
}

impl<G: ZeroSumGame, L: Layout<G::State>> Solver<G> for Fallback<'_, G, L> {
    fn compute_value(&mut self, state: &G::State, meter: &mut Meter) -> Result<Score, Error> {
        // The dense solver reports an initial state that has no cell.
        let is_covered =
            self.layout.as_ref().and_then(|layout| get_own_cell(layout, state)).is_some()
                || self.covers_start.is_none() && *state == self.game.initial_state();
        let is_query = self.covers_start.is_some();
        self.covers_start.get_or_insert(is_covered);
        if is_covered {
            match self.dense.compute_value(state, meter) {
                // The moves of a state that play never reaches may leave a layout.
                Err(Error::Layout { .. } | Error::Unfit(_)) if is_query => {}
                result => return result,
            }
        }
        self.hashed.compute_value(state, meter)
    }

    fn get_name(&self) -> Option<&'static str> {
        if self.covers_start == Some(false) {
            Some(self.hashed_name)
        } else {
            self.dense.get_name()
        }
    }

    fn get_outcome(&self, state: &G::State) -> Option<Outcome> {
        self.dense.get_outcome(state).or_else(|| self.hashed.get_outcome(state))
    }

    fn complete_table(&mut self, start: &G::State, meter: &mut Meter) -> Result<bool, Error> {
        let solver =
            if self.covers_start == Some(false) { &mut self.hashed } else { &mut self.dense };
        solver.complete_table(start, meter)
    }

    fn get_value(&self, state: &G::State) -> Option<Score> {
        self.get_start_solver().get_value(state)
    }

    fn iter_values(&self) -> Option<Box<dyn Iterator<Item = (G::State, Score)> + '_>> {
        self.get_start_solver().iter_values()
    }

    fn iter_losing_states(&self) -> Option<Box<dyn Iterator<Item = G::State> + '_>> {
        self.get_start_solver().iter_losing_states()
    }
}
