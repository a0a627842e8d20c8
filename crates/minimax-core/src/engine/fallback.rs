//! Answers for states that a layout does not cover.
//!
//! A layout need only cover what play can reach, while a query may name any state. Such a query
//! goes to a second solver with a hash table, and the dense table stays.

use crate::{
    Error, Layout, MeasureKind, Meter, Score, Solver, TableReader, ZeroSumGame,
    table::numbering::has_cell,
};

pub(super) struct Fallback<'g, G, L> {
    game: &'g G,
    layout: Option<L>,
    dense: Box<dyn Solver<G> + 'g>,
    hashed: Box<dyn Solver<G> + 'g>,
    hashed_name: &'static str,
    /// Whether the layout covers the first state that was solved, once there is one.
    covers_start: Option<bool>,
    /// Whether another engine has solved the game, perhaps because the dense table is too large.
    pub(super) is_secondary: bool,
    /// Whether the layout is only the box up to the start, which the game has not promised to stay in.
    pub(super) is_implied: bool,
}

impl<'g, G, L> Fallback<'g, G, L> {
    pub(super) fn new(
        game: &'g G,
        layout: Option<L>,
        dense: Box<dyn Solver<G> + 'g>,
        hashed: Box<dyn Solver<G> + 'g>,
        hashed_name: &'static str,
    ) -> Self {
        Self {
            game,
            layout,
            dense,
            hashed,
            hashed_name,
            covers_start: None,
            is_secondary: false,
            is_implied: false,
        }
    }

    fn convert_error(&self, error: Error) -> Error {
        match error {
            Error::OutsideGrid { state, .. } if self.is_implied => Error::Unfit(format!(
                "{state} exceeds the start in a coordinate, so it needs `with_grid`"
            )),
            error => error,
        }
    }
}

impl<G: ZeroSumGame, L: Layout<G::State>> Solver<G> for Fallback<'_, G, L> {
    fn compute_value(&mut self, state: &G::State, meter: &mut Meter) -> Result<Score, Error> {
        let is_query = self.covers_start.is_some() || self.is_secondary;
        // The dense solver reports an initial state that has no cell.
        let is_covered = self.layout.as_ref().is_some_and(|layout| has_cell(layout, state))
            || !is_query && *state == self.game.initial_state();
        self.covers_start.get_or_insert(is_covered);
        if is_covered {
            match self.dense.compute_value(state, meter).map_err(|error| self.convert_error(error))
            {
                // The moves of a state that play never reaches may leave a layout.
                Err(Error::Layout { .. } | Error::Unfit(_)) if is_query => {}
                Err(Error::Memory { .. }) if self.is_secondary => {}
                result => return result,
            }
        }
        self.hashed.compute_value(state, meter)
    }

    fn measure(&self) -> MeasureKind {
        self.dense.measure()
    }

    fn get_name(&self) -> Option<&'static str> {
        if self.covers_start == Some(false) {
            Some(self.hashed_name)
        } else {
            self.dense.get_name()
        }
    }

    fn complete_table(&mut self, start: &G::State, meter: &mut Meter) -> Result<bool, Error> {
        self.dense.complete_table(start, meter).map_err(|error| self.convert_error(error))
    }

    fn table(&self) -> Option<&dyn TableReader<G::State>> {
        self.dense.table()
    }
}
