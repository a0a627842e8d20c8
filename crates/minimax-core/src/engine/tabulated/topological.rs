//! Tabulation of a game without a layout.
//!
//! A depth-first search lists the reachable states so that each follows all its successors. A second
//! pass evaluates them in that order, over a hash table.

use std::marker::PhantomData;

use super::{OrderedSolver, evaluate_state, find_failure};
use crate::{
    Error, Meter, Score, Solver, Transition, ZeroSumGame,
    budget::estimate_owned_bytes,
    engine::depth_first::{Search, Step, run_search},
    error::Fault,
    table::HashedTable,
    value::{Bounds, Fold},
};

/// The entry of a state that is listed but has no value. No measure produces it.
const UNSOLVED: Score = Score::MIN;

pub(super) struct TopologicalSolver<'g, G: ZeroSumGame, V> {
    game: &'g G,
    values: HashedTable<G::State, Score>,
    order: Vec<G::State>,
    /// How many states of `order` the second pass has visited.
    evaluated_count: usize,
    /// How many states of `order` the first root reaches. Queries add the others.
    reachable_count: Option<usize>,
    measure: PhantomData<fn() -> V>,
}

impl<'g, G: ZeroSumGame, V: Fold> TopologicalSolver<'g, G, V> {
    pub(super) fn new(game: &'g G) -> Self {
        let (values, order) = (HashedTable::default(), Vec::new());
        Self {
            game,
            values,
            order,
            evaluated_count: 0,
            reachable_count: None,
            measure: PhantomData,
        }
    }

    /// Lists and evaluates the new states that `root` reaches.
    fn extend_table(&mut self, root: &G::State, meter: &mut Meter) -> Result<(), Error> {
        if self.values.get_entry(root).is_none() {
            let listed_count = self.order.len();
            run_search(self.game, self, root, meter)?;
            self.reachable_count.get_or_insert(self.order.len());
            meter.retract_states((self.order.len() - listed_count) as u64);
        }
        let bounds = Bounds::from_game::<V>(self.game);
        while let Some(state) = self.order.get(self.evaluated_count) {
            let (mut move_count, get_value) = (0, |successor: &G::State| self.get_value(successor));
            if let Ok(value) =
                evaluate_state::<G, V>(self.game, bounds, state, &mut move_count, get_value)
            {
                self.values.set_entry(state, value, meter)?;
            }
            self.evaluated_count += 1;
            meter.report_progress(self.evaluated_count as u64, self.order.len() as u64);
            meter.record_work(1, move_count)?;
        }
        Ok(())
    }
}

impl<G: ZeroSumGame, V: Fold> Solver<G> for TopologicalSolver<'_, G, V> {
    fn compute_value(&mut self, state: &G::State, meter: &mut Meter) -> Result<Score, Error> {
        if let Some(value) = self.get_value(state) {
            return Ok(value);
        }
        self.extend_table(state, meter)?;
        self.get_value(state).ok_or_else(|| {
            // Each step goes to an earlier state, unless the rules differ between calls.
            let remaining_steps = std::cell::Cell::new(self.order.len());
            let check_move = |from: &G::State, _: &G::State| {
                let steps = remaining_steps.get().checked_sub(1);
                steps
                    .map(|steps| remaining_steps.set(steps))
                    .ok_or_else(|| Fault::Nondeterministic.make_state_error(from))
            };
            find_failure::<G, V>(self.game, state, &|_, to| self.get_value(to), &check_move)
        })
    }

    fn complete_table(&mut self, start: &G::State, meter: &mut Meter) -> Result<bool, Error> {
        self.extend_table(start, meter).map(|()| true)
    }

    #[inline(always)]
    fn get_value(&self, state: &G::State) -> Option<Score> {
        self.values.get_entry(state).copied().filter(|&value| value != UNSOLVED)
    }

    fn iter_values(&self) -> Option<Box<dyn Iterator<Item = (G::State, Score)> + '_>> {
        Some(Box::new(
            self.order[..self.reachable_count?]
                .iter()
                .filter_map(|state| Some((state.clone(), self.get_value(state)?))),
        ))
    }
}

impl<G: ZeroSumGame, V: Fold> OrderedSolver<G> for TopologicalSolver<'_, G, V> {
    fn iter_solved_states(&self) -> Box<dyn Iterator<Item = G::State> + '_> {
        Box::new(self.order.iter().cloned())
    }
}

impl<G: ZeroSumGame, V> Search<G> for TopologicalSolver<'_, G, V> {
    type Accumulator = ();

    #[inline(always)]
    fn make_accumulator() {}

    #[inline(always)]
    fn add_edge(
        &self,
        _: &G::State,
        (): &mut (),
        edge: &mut Transition<G::State>,
        _: Option<Score>,
    ) -> Result<Step<()>, Box<Error>> {
        Ok(if self.values.get_entry(&edge.next).is_some() {
            Step::Added
        } else {
            Step::Unsolved(())
        })
    }

    fn store_state(
        &mut self,
        state: &G::State,
        (): &(),
        _: bool,
        meter: &mut Meter,
    ) -> Result<Score, Error> {
        meter.add_table_bytes(estimate_owned_bytes(state))?;
        meter.push_table_item(&mut self.order, state.clone())?;
        let length = self.order.len();
        self.values
            .set_entry(state, UNSOLVED, meter)
            .inspect_err(|_| self.order.truncate(length - 1))
            .map(|()| UNSOLVED)
    }
}
