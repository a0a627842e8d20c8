//! The memoized engine: top-down dynamic programming.
//!
//! A depth-first search solves each state when a move first leads to it, and stores its value in a
//! dense or a hashed table. It examines each move of each reachable state at most once, and stops at
//! a move that reaches the top of the game's bounds.

use std::marker::PhantomData;

use super::{
    depth_first::{Search, Step, run_search},
    fallback::{Role, add_fallback},
};
use crate::{
    BoxedIterator, BoxedSolver, Budget, Bytes, Engine, EngineInfo, EngineKind, Error, Layout,
    Measure, MeasureKind, Meter, Score, Solution, Solver, TableReader, Transition, Traversal,
    ZeroSumGame,
    error::Fault,
    table::{CellSet, StateList, Table},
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

    fn create_for<G: ZeroSumGame, V: Measure>(self, game: &G) -> BoxedSolver<'_, G> {
        let create_dense =
            |layout| Box::new(Memoizer::<G, V, _>::new(game, Some(layout), Mode::Fastest)) as _;
        let hashed = ("memoized-hashed", create_hashed_solver::<G, V>(game, Mode::Fastest));
        let make_layout = || game.layout().filter(|_| !self.ignores_layout);
        add_fallback(game, make_layout, create_dense, hashed, Role::Engine)
    }
}

impl<G: ZeroSumGame> Engine<G> for Memoized {
    fn name(&self) -> &'static str {
        if self.ignores_layout { "memoized-hashed" } else { "memoized" }
    }

    fn create_solver<'g>(&self, game: &'g G) -> BoxedSolver<'g, G> {
        self.create_for::<G, Score>(game)
    }

    fn get_info(&self, game: &G) -> EngineInfo {
        EngineInfo::new(EngineKind::Memoized, self.ignores_layout || game.layout().is_none())
    }
}

impl Traversal for Memoized {
    fn measure_from<'g, G: ZeroSumGame, V: Measure>(
        &self,
        game: &'g G,
        start: G::State,
        budget: &Budget,
    ) -> Result<Solution<'g, G, V>, Error> {
        let (name, solver) = (Engine::<G>::name(self), self.create_for::<G, V>(game));
        Solution::new(game, name, solver, start, &mut Meter::start(budget)?)
    }

    fn trace_order<G: ZeroSumGame>(
        &self,
        game: &G,
        start: G::State,
        budget: &Budget,
    ) -> Result<Vec<G::State>, Error> {
        // The order does not depend on the kind of table.
        let mut memoizer =
            Memoizer::<G, Score, _>::new(game, game.layout().filter(|_| false), Mode::Traced);
        memoizer.compute_value(&start, &mut Meter::start(budget)?)?;
        Ok(memoizer.order.states)
    }
}

pub(crate) fn create_hashed_solver<G: ZeroSumGame, V: Fold>(
    game: &G,
    mode: Mode,
) -> BoxedSolver<'_, G> {
    // With the type of the game's layout, one compiled search serves both kinds of table.
    Box::new(Memoizer::<G, V, _>::new(game, game.layout().filter(|_| false), mode))
}

/// What a search does beside finding values. The modes from `Traced` on list their states in `order`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mode {
    /// Takes a known cutoff before it searches an earlier move.
    Fastest,
    /// Examines the moves strictly in order, as a fill does.
    InOrder,
    /// As `Fastest`.
    Traced,
    /// Ignores the game's bounds, and so solves every reachable state.
    Exhaustive,
    /// As `Exhaustive`, but stores each state's index in `order` instead of a value.
    Numbering,
}

pub(super) struct Memoizer<'g, G: ZeroSumGame, V, L> {
    pub(super) game: &'g G,
    mode: Mode,
    bounds: Bounds,
    pub(super) table: Table<G::State, L>,
    pub(super) order: StateList<G::State>,
    /// The state whose search began `order`, and how many states it reaches once that is known.
    table_root: Option<(G::State, Option<usize>)>,
    /// The cells from which a search is known to fail, while those are being recorded.
    failed_cells: Option<CellSet>,
    measure: PhantomData<fn() -> V>,
}

impl<'g, G: ZeroSumGame, V: Fold, L: Layout<G::State>> Memoizer<'g, G, V, L> {
    pub(super) fn new(game: &'g G, layout: Option<L>, mode: Mode) -> Self {
        let bounds = Bounds::new::<V>(game.bounds().filter(|_| mode < Mode::Exhaustive));
        let (order, table_root, failed_cells, measure) = Default::default();
        let table = Table::new(layout);
        Self { game, mode, bounds, table, order, table_root, failed_cells, measure }
    }

    /// Returns whether `state` has a value. A search that fails adds its whole path to `failed_cells`,
    /// and a later one stops there.
    pub(super) fn search_unless_failed(
        &mut self,
        state: &G::State,
        failed_cells: &mut CellSet,
        meter: &mut Meter,
    ) -> Result<bool, Error> {
        self.failed_cells = Some(std::mem::take(failed_cells));
        let result = self.check_successor(state).and_then(|()| self.search_state(state, meter));
        *failed_cells = self.failed_cells.take().unwrap_or_default();
        result.map(|_| true).or_else(|error| if error.is_limit() { Err(error) } else { Ok(false) })
    }

    fn search_state(&mut self, state: &G::State, meter: &mut Meter) -> Result<Score, Error> {
        if let Some(value) = self.table.get_value(state)? {
            return Ok(value);
        }
        self.table.allocate_table(meter)?;
        run_search(self.game, self, state, meter)?;
        self.table.get_value(state)?.ok_or_else(|| Fault::Nondeterministic.make_state_error(state))
    }
}

impl<G: ZeroSumGame, V: Fold, L: Layout<G::State>> Solver<G> for Memoizer<'_, G, V, L> {
    fn compute_value(&mut self, state: &G::State, meter: &mut Meter) -> Result<Score, Error> {
        // A panic may have left these behind.
        self.failed_cells = None;
        if self.mode == Mode::Exhaustive {
            if self.order.is_empty() {
                self.table_root = Some((state.clone(), None));
            }
            // Another root would add its states among those of an unfinished table.
            self.table_root.take_if(|(root, length)| length.is_none() && root != state);
        }
        let value = self.search_state(state, meter)?;
        if let Some((_, length @ None)) = &mut self.table_root {
            *length = Some(self.order.len());
        }
        Ok(value)
    }

    fn measure(&self) -> MeasureKind {
        V::KIND
    }

    fn complete_table(&mut self, start: &G::State, meter: &mut Meter) -> Result<bool, Error> {
        if self.mode != Mode::Exhaustive {
            return Ok(false);
        }
        if self.table_root.as_ref().is_none_or(|(root, _)| root != start) {
            *self = Self::new(self.game, None, self.mode);
        }
        self.compute_value(start, meter).map(|_| true)
    }

    fn table(&self) -> Option<&dyn TableReader<G::State>> {
        Some(self)
    }
}

impl<G: ZeroSumGame, V: Fold, L: Layout<G::State>> TableReader<G::State> for Memoizer<'_, G, V, L> {
    fn get_value(&self, state: &G::State) -> Option<Score> {
        self.table.hashed.get_entry(state).copied()
    }

    fn iter_values(&self) -> BoxedIterator<'_, (G::State, Score)> {
        let length = self.table_root.as_ref().and_then(|&(_, length)| length).unwrap_or(0);
        let add_value = |state: &G::State| Some((state.clone(), self.get_value(state)?));
        Box::new(self.order[..length].iter().filter_map(add_value))
    }
}

impl<G: ZeroSumGame, V: Fold, L: Layout<G::State>> Search<G> for Memoizer<'_, G, V, L> {
    type Accumulator = V::Accumulator;
    const MAY_BE_DENSE: bool = true;

    fn make_accumulator() -> V::Accumulator {
        V::EMPTY
    }

    #[inline(always)]
    fn count_accumulator_bytes(accumulator: &V::Accumulator) -> Bytes {
        V::count_owned_bytes(accumulator)
    }

    #[inline(always)]
    fn has_dense_table(&self) -> bool {
        self.table.dense.is_some()
    }

    fn is_in_order(&self) -> bool {
        self.mode == Mode::InOrder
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
            None => self.table.get_successor_value(state, &edge.next)?,
            solved_value => solved_value,
        };
        let Some(successor_value) = successor_value else { return Ok(Step::Unsolved(V::EMPTY)) };
        if !self.has_dense_table() && self.mode == Mode::Numbering {
            return Ok(Step::Added);
        }
        let value = V::compute_move_value(edge.gain, edge.again, successor_value)
            .map_err(|fault| fault.make_move_error(state, edge.next.clone()))?;
        V::add_move(accumulator, value);
        Ok(if self.bounds.is_cutoff(value) { Step::Cutoff } else { Step::Added })
    }

    #[inline(always)]
    fn check_successor(&self, successor: &G::State) -> Result<(), Error> {
        let has_failed = self.failed_cells.as_ref().is_some_and(|cells| {
            self.table
                .find_position(successor)
                .is_some_and(|position| cells.contains_position(position))
        });
        if has_failed { Err(Error::Unfit(String::new())) } else { Ok(()) }
    }

    fn record_failure(&mut self, state: &G::State) {
        if let Some((cells, position)) =
            self.failed_cells.as_mut().zip(self.table.find_position(state))
        {
            cells.insert_position(position);
        }
    }

    #[inline(always)]
    fn store_state(
        &mut self,
        state: &G::State,
        accumulator: Option<&V::Accumulator>,
        meter: &mut Meter,
    ) -> Result<Score, Error> {
        let value = match self.mode {
            Mode::Numbering => Ok(self.order.len() as Score),
            _ => self.bounds.finish_state::<V>(accumulator, || self.game.terminal_payoff(state)),
        };
        let value = value.map_err(|fault| fault.make_state_error(state))?;
        if self.mode >= Mode::Traced {
            self.order.push_state(state.clone(), meter)?;
        }
        let result = self.table.set_value(state, value, meter);
        result.inspect_err(|_| _ = self.order.pop_state()).map(|()| value)
    }
}
