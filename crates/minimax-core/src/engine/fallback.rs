//! Answers for states that a layout does not cover.
//!
//! A layout need only cover what play can reach, while a query may name any state. Such a query
//! goes to a second solver with a hash table, and the dense table stays.

use crate::{
    BoxedSolver, Error, Layout, MeasureKind, Meter, Score, Solver, TableReader, ZeroSumGame,
    table::numbering::has_cell,
};

/// What a dense solver is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Engine,
    /// Another engine has solved the game, perhaps because the dense table is too large.
    Table,
}

struct Fallback<'g, G, L> {
    game: &'g G,
    layout: L,
    dense: BoxedSolver<'g, G>,
    hashed: BoxedSolver<'g, G>,
    hashed_name: &'static str,
    role: Role,
    /// Whether the layout covers the first state that was solved, once there is one.
    covers_start: Option<bool>,
}

/// The solver of `create_dense` with a fallback to `hashed`, or only that if there is no layout.
pub(super) fn add_fallback<'g, G: ZeroSumGame, L: Layout<G::State> + 'g>(
    game: &'g G,
    make_layout: impl Fn() -> Option<L>,
    create_dense: impl FnOnce(L) -> BoxedSolver<'g, G>,
    (hashed_name, hashed): (&'static str, BoxedSolver<'g, G>),
    role: Role,
) -> BoxedSolver<'g, G> {
    let Some((layout, dense)) = make_layout().zip(make_layout().map(create_dense)) else {
        return hashed;
    };
    Box::new(Fallback { game, layout, dense, hashed, hashed_name, role, covers_start: None })
}

impl<G: ZeroSumGame, L> Fallback<'_, G, L> {
    /// Without a layout of the game's own, the table is the box up to the start, which play may leave.
    fn convert_error(&self, error: Error) -> Error {
        match error {
            Error::OutsideGrid { state, .. } if self.game.layout().is_none() => Error::Unfit(
                format!("{state} exceeds the start in a coordinate, so it needs `with_grid`"),
            ),
            error => error,
        }
    }
}

impl<G: ZeroSumGame, L: Layout<G::State>> Solver<G> for Fallback<'_, G, L> {
    fn compute_value(&mut self, state: &G::State, meter: &mut Meter) -> Result<Score, Error> {
        let is_query = self.covers_start.is_some() || self.role == Role::Table;
        // The dense solver reports an initial state that has no cell.
        let is_covered =
            has_cell(&self.layout, state) || !is_query && *state == self.game.initial_state();
        self.covers_start.get_or_insert(is_covered);
        if is_covered {
            match self.dense.compute_value(state, meter).map_err(|error| self.convert_error(error))
            {
                // The moves of a state that play never reaches may leave a layout.
                Err(Error::Layout { .. } | Error::Unfit(_)) if is_query => {}
                Err(Error::Memory { .. }) if self.role == Role::Table => {}
                result => return result,
            }
        }
        self.hashed.compute_value(state, meter)
    }

    fn measure(&self) -> MeasureKind {
        self.dense.measure()
    }

    fn get_name(&self) -> Option<&'static str> {
        (self.covers_start == Some(false)).then_some(self.hashed_name).or(self.dense.get_name())
    }

    fn complete_table(&mut self, start: &G::State, meter: &mut Meter) -> Result<bool, Error> {
        self.dense.complete_table(start, meter).map_err(|error| self.convert_error(error))
    }

    fn table(&self) -> Option<&dyn TableReader<G::State>> {
        self.dense.table()
    }
}
