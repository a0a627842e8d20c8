//! A table of given states.

use crate::{
    Error, MeasureKind, Meter, Score, Solver, TableReader, ZeroSumGame, error::name_cell_in_panic,
};

type ListStates<'g, S> = Box<dyn Fn() -> Box<dyn Iterator<Item = S> + 'g> + Send + 'g>;

/// `solver` with a table of the states that `list_states` gives. It is an error if one of them has no
/// value. The [`table`](Solver::table) of `solver` must give every value that it has computed.
pub fn list_table_states<'g, G: ZeroSumGame + 'g>(
    solver: Box<dyn Solver<G> + 'g>,
    list_states: ListStates<'g, G::State>,
) -> Box<dyn Solver<G> + 'g> {
    Box::new(ListedSolver { solver, list_states })
}

struct ListedSolver<'g, G: ZeroSumGame> {
    solver: Box<dyn Solver<G> + 'g>,
    list_states: ListStates<'g, G::State>,
}

impl<G: ZeroSumGame> Solver<G> for ListedSolver<'_, G> {
    fn compute_value(&mut self, state: &G::State, meter: &mut Meter) -> Result<Score, Error> {
        self.solver.compute_value(state, meter)
    }

    fn measure(&self) -> MeasureKind {
        self.solver.measure()
    }

    fn get_name(&self) -> Option<&'static str> {
        self.solver.get_name()
    }

    fn list_best_moves<'s>(
        &'s self,
        state: &'s G::State,
    ) -> Option<Box<dyn Iterator<Item = G::Move> + 's>> {
        self.solver.list_best_moves(state)
    }

    fn complete_table(&mut self, _: &G::State, meter: &mut Meter) -> Result<bool, Error> {
        // A solver may discard values to make room, so the last pass must find all of them.
        let mut has_computed = true;
        while std::mem::take(&mut has_computed) {
            for state in (self.list_states)() {
                meter.record_overhead(1)?;
                if self.get_value(&state).is_none() {
                    name_cell_in_panic(
                        || format!("{state:?}"),
                        || self.solver.compute_value(&state, meter),
                    )?;
                    if self.get_value(&state).is_none() {
                        return Ok(false);
                    }
                    has_computed = true;
                }
            }
        }
        Ok(true)
    }

    fn table(&self) -> Option<&dyn TableReader<G::State>> {
        Some(self)
    }
}

impl<G: ZeroSumGame> TableReader<G::State> for ListedSolver<'_, G> {
    fn get_value(&self, state: &G::State) -> Option<Score> {
        self.solver.table()?.get_value(state)
    }

    fn iter_values(&self) -> Box<dyn Iterator<Item = (G::State, Score)> + '_> {
        Box::new(
            (self.list_states)()
                .filter_map(|state| self.get_value(&state).map(|value| (state, value))),
        )
    }
}
