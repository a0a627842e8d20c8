//! A dense table that starts again on a larger box when play leaves it.

use minimax_core::{
    BoxedIterator, BoxedSolver, Error, Measure, MeasureKind, Meter, NoLayout, Score, Solver,
    TableReader, ZeroSumGame, create_grid_solver, create_table_solver,
};
use stone_compiler::Extent;

use crate::{
    plan::{OBJECT_COORDINATE, SMALL_CELL_COUNT, SPARSITY, dispatch_fields, make_grid},
    rules::{Kind, Rules},
    states::Key,
};

/// `is_secondary` says that another engine has solved the game, so this one falls back to
/// a hash table instead of failing.
pub fn create_growing_solver<'g, G: ZeroSumGame<State = Key>, V: Measure>(
    game: &'g G,
    rules: &'g Rules,
    extent: Extent,
    is_secondary: bool,
) -> BoxedSolver<'g, G> {
    Box::new(GrowingSolver {
        game,
        rules,
        extent,
        dense: create_dense_solver::<G, V>(game, rules, &extent),
        create_dense_solver: create_dense_solver::<G, V>,
        hashed: create_table_solver::<G, V, NoLayout>(game, || None),
        may_hash: is_secondary,
        has_hashed_table: false,
    })
}

fn create_dense_solver<'g, G: ZeroSumGame<State = Key>, V: Measure>(
    game: &'g G,
    rules: &'g Rules,
    extent: &Extent,
) -> Option<BoxedSolver<'g, G>> {
    let (program, grid) = (rules.program.as_deref()?, make_grid(&rules.states, extent)?);
    let fixed_payoff = if let Kind::Plain(payoff) = rules.kind { Some(payoff) } else { None };
    // Only the margins' indexes know a range's gains, which any other measure must see to refuse them.
    if fixed_payoff.is_none() && V::KIND != MeasureKind::Margin {
        return None;
    }
    Some(dispatch_fields!(program, extent, fixed_payoff, compiled => {
        create_grid_solver::<G, V, _>(game, grid, compiled, program.has_ranges(), true)
    }))
}

struct GrowingSolver<'g, G> {
    game: &'g G,
    rules: &'g Rules,
    extent: Extent,
    dense: Option<BoxedSolver<'g, G>>,
    create_dense_solver: fn(&'g G, &'g Rules, &Extent) -> Option<BoxedSolver<'g, G>>,
    /// For the states that no box serves.
    hashed: BoxedSolver<'g, G>,
    /// False during the first solve, when another engine can take over.
    may_hash: bool,
    has_hashed_table: bool,
}

impl<G: ZeroSumGame<State = Key>> GrowingSolver<'_, G> {
    fn get_complete_table(&self) -> Option<&dyn TableReader<Key>> {
        if self.has_hashed_table { self.hashed.table() } else { self.dense.as_ref()?.table() }
    }

    /// Runs `task` on ever larger boxes. Returns `None` if the hashed solver must take over.
    fn run_dense<T>(
        &mut self,
        mut task: impl FnMut(&mut dyn Solver<G>) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let first_extent = self.extent;
        let error = loop {
            let Some(dense) = &mut self.dense else { return Ok(None) };
            let coordinates = match task(&mut **dense) {
                Err(Error::OutsideGrid { coordinates, .. }) => coordinates,
                Err(error @ (Error::Memory { .. } | Error::Unfit(_))) => break error,
                result => return result.map(Some),
            };
            let fields = coordinates
                .iter()
                .zip(self.extent.min)
                .map(|(&offset, min)| min.saturating_add(offset.cast_signed() as i64));
            let mut extent = self.extent;
            extent.include_state(&fields.collect::<Vec<_>>(), 2);
            let is_within_growth_limit = extent.count_cells()
                <= first_extent.count_cells().saturating_mul(SPARSITY).max(SMALL_CELL_COUNT);
            if !is_within_growth_limit
                || coordinates.contains(&OBJECT_COORDINATE)
                || make_grid(&self.rules.states, &extent).is_none()
            {
                break Error::Unfit("the states are too far apart for a dense table".into());
            }
            (self.extent, self.dense) =
                (extent, (self.create_dense_solver)(self.game, self.rules, &extent));
        };
        if self.extent != first_extent {
            // A larger box has not helped, so it is not tried for each later query.
            self.dense = None;
        }
        if self.may_hash { Ok(None) } else { Err(error) }
    }
}

impl<G: ZeroSumGame<State = Key>> Solver<G> for GrowingSolver<'_, G> {
    fn compute_value(&mut self, state: &Key, meter: &mut Meter) -> Result<Score, Error> {
        let value = self.get_value(state).map_or_else(
            || self.run_dense(|dense| dense.compute_value(state, meter)),
            |value| Ok(Some(value)),
        )?;
        self.may_hash = true;
        value.map_or_else(|| self.hashed.compute_value(state, meter), Ok)
    }

    fn measure(&self) -> MeasureKind {
        self.hashed.measure()
    }

    fn get_name(&self) -> Option<&'static str> {
        self.dense.as_ref()?.get_name()
    }

    fn complete_table(&mut self, start: &Key, meter: &mut Meter) -> Result<bool, Error> {
        self.has_hashed_table = self.has_hashed_table
            || self.run_dense(|dense| dense.complete_table(start, meter))? != Some(true);
        Ok(!self.has_hashed_table || self.hashed.complete_table(start, meter)?)
    }

    fn table(&self) -> Option<&dyn TableReader<Key>> {
        Some(self)
    }
}

impl<G: ZeroSumGame<State = Key>> TableReader<Key> for GrowingSolver<'_, G> {
    fn get_value(&self, state: &Key) -> Option<Score> {
        self.dense.iter().chain([&self.hashed]).find_map(|solver| solver.table()?.get_value(state))
    }

    fn iter_values(&self) -> BoxedIterator<'_, (Key, Score)> {
        Box::new(self.get_complete_table().into_iter().flat_map(TableReader::iter_values))
    }

    fn iter_losing_states(&self) -> Option<BoxedIterator<'_, Key>> {
        self.get_complete_table()?.iter_losing_states()
    }
}
