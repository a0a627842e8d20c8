//! The memoized engine: top-down dynamic programming.
//!
//! A depth-first search solves each state when a move first leads to it, and stores its value in a
//! dense or a hashed table. It examines each move of each reachable state at most once, and stops at
//! a move that reaches the top of the game's bounds.

use std::marker::PhantomData;

use super::{
    depth_first::{Search, Step, run_search},
    fallback::Fallback,
};
use crate::{
    Budget, Bytes, Engine, Error, Measure, Meter, Score, Solution, Solver, Transition, Traversal,
    ZeroSumGame,
    budget::estimate_owned_bytes,
    error::Fault,
    table::{DenseTable, HashedTable, Table},
    value::{Bounds, Fold},
};

/// Top-down search that stores every state that it solves: in a dense table if the game has a
/// layout, and in a hash table otherwise.
#[derive(Clone, Copy, Debug, Default)]
pub struct Memoized {
    ignores_layout: bool,
}

impl Memoized {
    /// The engine as it runs on a game without a layout.
    pub fn hashed() -> Self {
        Self { ignores_layout: true }
    }

    pub(super) fn create_measure_solver<'g, G: ZeroSumGame, V: Fold>(
        self,
        game: &'g G,
    ) -> Box<dyn Solver<G> + 'g> {
        let bounds = Bounds::from_game::<V>(game);
        let hashed: Box<dyn Solver<G>> = if V::IS_MARGIN && bounds.fits_byte() {
            Box::new(Memoizer::<G, Score, _>::new(game, bounds, HashedTable::<_, i8>::default()))
        } else {
            Box::new(Memoizer::<G, V, _>::new(game, bounds, HashedTable::<_, Score>::default()))
        };
        match game.layout().filter(|_| !self.ignores_layout) {
            Some(layout) => {
                let dense = Memoizer::<G, V, _>::new(game, bounds, DenseTable::new(layout));
                Box::new(Fallback::new(
                    game,
                    game.layout(),
                    Box::new(dense),
                    hashed,
                    "memoized-hashed",
                ))
            }
            None => hashed,
        }
    }
}

/// A solver that ignores the game's bounds, and so examines every reachable move.
pub(crate) fn create_exhaustive_solver<G: ZeroSumGame>(game: &G) -> Box<dyn Solver<G> + '_> {
    Box::new(Memoizer::<G, Score, _>::new(game, Bounds::WIDEST, HashedTable::<_, Score>::default()))
}

impl<G: ZeroSumGame> Engine<G> for Memoized {
    fn name(&self) -> &'static str {
        if self.ignores_layout { "memoized-hashed" } else { "memoized" }
    }

    fn create_solver<'g>(&self, game: &'g G) -> Box<dyn Solver<G> + 'g> {
        self.create_measure_solver::<G, Score>(game)
    }

    fn needs_least_memory(&self, game: &G) -> bool {
        self.ignores_layout || game.layout().is_none()
    }
}

impl Traversal for Memoized {
    fn measure_from<'g, G: ZeroSumGame, V: Measure>(
        &self,
        game: &'g G,
        start: G::State,
        budget: &Budget,
    ) -> Result<Solution<'g, G, V>, Error> {
        let solver = self.create_measure_solver::<G, V>(game);
        Solution::new(game, Engine::<G>::name(self), solver, start, budget)
    }

    fn trace_order<G: ZeroSumGame>(
        &self,
        game: &G,
        start: G::State,
        budget: &Budget,
    ) -> Result<Vec<G::State>, Error> {
        // The order does not depend on the kind of table.
        let table = TracedTable { values: HashedTable::default(), order: Vec::new() };
        let mut memoizer =
            Memoizer::<G, Score, _>::new(game, Bounds::from_game::<Score>(game), table);
        memoizer.compute_value(&start, &mut Meter::start(budget)?)?;
        Ok(memoizer.table.order)
    }
}

pub(super) struct Memoizer<'g, G, V, T> {
    pub(super) game: &'g G,
    bounds: Bounds,
    pub(super) table: T,
    measure: PhantomData<fn() -> V>,
}

impl<'g, G, V, T> Memoizer<'g, G, V, T> {
    pub(super) fn new(game: &'g G, bounds: Bounds, table: T) -> Self {
        Self { game, bounds, table, measure: PhantomData }
    }
}

impl<G: ZeroSumGame, V: Fold, T: Table<G::State>> Solver<G> for Memoizer<'_, G, V, T> {
    fn compute_value(&mut self, state: &G::State, meter: &mut Meter) -> Result<Score, Error> {
        if let Some(value) = self.table.get_value(state)? {
            return Ok(value);
        }
        self.table.allocate_table(meter)?;
        run_search(self.game, self, state, meter)?;
        self.table.get_value(state)?.ok_or_else(|| Fault::Nondeterministic.make_state_error(state))
    }
}

impl<G: ZeroSumGame, V: Fold, T: Table<G::State>> Search<G> for Memoizer<'_, G, V, T> {
    type Accumulator = V::Accumulator;

    #[inline(always)]
    fn make_accumulator() -> V::Accumulator {
        V::EMPTY
    }

    #[inline(always)]
    fn count_accumulator_bytes(accumulator: &V::Accumulator) -> Bytes {
        V::count_owned_bytes(accumulator)
    }

    #[inline(always)]
    fn add_edge(
        &self,
        state: &G::State,
        accumulator: &mut V::Accumulator,
        edge: &mut Transition<G::State>,
        solved_value: Option<Score>,
    ) -> Result<Step<V::Accumulator>, Box<Error>> {
        let successor_value = match solved_value {
            None => {
                self.table.get_value(&edge.next).map_err(|error| error.with_predecessor(state))?
            }
            solved_value => solved_value,
        };
        let Some(successor_value) = successor_value else { return Ok(Step::Unsolved(V::EMPTY)) };
        let value = V::compute_move_value(edge.gain, edge.again, successor_value)
            .map_err(|fault| fault.make_move_error(state, edge.next.clone()))?;
        V::add_move(accumulator, value);
        Ok(if self.bounds.is_cutoff(value) { Step::Cutoff } else { Step::Added })
    }

    #[inline(always)]
    fn store_state(
        &mut self,
        state: &G::State,
        accumulator: &V::Accumulator,
        has_moves: bool,
        meter: &mut Meter,
    ) -> Result<Score, Error> {
        let value =
            self.bounds.finish_state::<V, G>(self.game, state, has_moves.then_some(accumulator));
        let value = value.map_err(|fault| fault.make_state_error(state))?;
        self.table.set_value(state, value, meter).map(|()| value)
    }
}

/// A hashed table that also lists its states in the order that they were solved.
struct TracedTable<S> {
    values: HashedTable<S, Score>,
    order: Vec<S>,
}

impl<S: Clone + Eq + std::hash::Hash + std::fmt::Debug + Send> Table<S> for TracedTable<S> {
    fn get_value(&self, state: &S) -> Result<Option<Score>, Box<Error>> {
        self.values.get_value(state)
    }

    fn set_value(&mut self, state: &S, value: Score, meter: &mut Meter) -> Result<(), Error> {
        meter.add_table_bytes(estimate_owned_bytes(state))?;
        meter.push_table_item(&mut self.order, state.clone())?;
        self.values.set_value(state, value, meter)
    }
}
