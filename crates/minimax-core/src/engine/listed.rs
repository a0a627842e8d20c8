//! A table of given states.

use crate::{
    BoxedIterator, BoxedSolver, Error, MeasureKind, Meter, Score, Solver, TableReader, ZeroSumGame,
    error::name_cell_in_panic,
};

/// `solver` with a table of the states that `list_states` gives. It is an error if one of them has no
/// value. The [`table`](Solver::table) of `solver` must give every value that it has computed.
pub fn list_table_states<'g, G: ZeroSumGame + 'g, I: Iterator<Item = G::State> + 'g>(
    solver: BoxedSolver<'g, G>,
    list_states: impl Fn() -> I + Send + 'g,
) -> BoxedSolver<'g, G> {
    Box::new(ListedSolver { solver, list_states: Box::new(move || Box::new(list_states())) })
}

struct ListedSolver<'g, G: ZeroSumGame> {
    solver: BoxedSolver<'g, G>,
    list_states: Box<dyn Fn() -> BoxedIterator<'g, G::State> + Send + 'g>,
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

    fn list_best_moves<'s>(&'s self, state: &'s G::State) -> Option<BoxedIterator<'s, G::Move>> {
        self.solver.list_best_moves(state)
    }

    fn complete_table(&mut self, _: &G::State, meter: &mut Meter) -> Result<bool, Error> {
        // A solver may discard values to make room, so the last pass must find all of them.
        let mut has_computed = true;
        while std::mem::take(&mut has_computed) {
            for state in (self.list_states)() {
                meter.record_overhead(1)?;
                if self.get_value(&state).is_none() {
                    let solve = || self.solver.compute_value(&state, meter);
                    name_cell_in_panic(|| format!("{state:?}"), solve)?;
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

    fn iter_values(&self) -> BoxedIterator<'_, (G::State, Score)> {
        let add_value = |state| self.get_value(&state).map(|value| (state, value));
        Box::new((self.list_states)().filter_map(add_value))
    }
}
