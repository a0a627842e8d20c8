//! The range-query engine: tabulation in which a range of moves costs one query.
//!
//! In a grid's fill order, the successors of a linear segment of moves are a strided range of cells.
//! A won-or-lost game asks whether that range holds a `losing` cell, and a scored game asks for its
//! `minima`. Each stride gets an index once scanning it has cost as much as building one. A query then
//! takes O(log n) or O(1) time, so the whole takes time proportional to the states, up to a logarithm.

mod index_set;
mod losing;
mod minima;
mod query;

use std::{marker::PhantomData, ops::Range};

use self::query::Evaluator;
pub(crate) use self::query::Query;
use super::{
    AlphaBeta,
    fallback::Fallback,
    general_engines,
    tabulated::grid::{Filler, GridSolver, GridTable},
};
use crate::{
    Budget, Bytes, Engine, Error, Layout, Memoized, Meter, Score, Solver,
    budget::PendingWork,
    game::{
        range::{Moves, RangeRules, moves::Target},
        scoring::Scoring,
    },
    table::FillOrder,
    value::Bounds,
};

/// A table that was not asked for and has more cells than this is worth a short search first.
const SEARCH_THRESHOLD: usize = 1 << 26;
/// The memory and the moves that limit that search.
const SEARCH_BYTES: u64 = 1 << 18;
const SEARCH_MOVE_COUNT: u64 = 1 << 18;

/// The engines of a range game, best first.
pub(crate) fn list_range_engines<G: RangeRules>(game: &G) -> Vec<Box<dyn Engine<G>>> {
    let (mut engines, grid) = (general_engines(game), game.get_grid());
    let budget = Budget::default().memory(SEARCH_BYTES).limit_moves(SEARCH_MOVE_COUNT);
    let is_sparse = game.layout().is_none()
        && grid.layers().saturating_mul(grid.width()) > SEARCH_THRESHOLD
        && AlphaBeta.solve_within(game, &budget).is_ok();
    let index = match game.allows_cycles() {
        // After the retrograde engines, which are the only ones that find distances.
        true => 1 + usize::from(game.layout().is_some()),
        false => usize::from(is_sparse),
    };
    engines.insert(index, Box::new(RangeQuery));
    engines
}

struct RangeQuery;

impl<G: RangeRules> Engine<G> for RangeQuery {
    fn name(&self) -> &'static str {
        "range-query"
    }

    fn create_solver<'g>(&self, game: &'g G) -> Box<dyn Solver<G> + 'g> {
        let filler = RangeFiller {
            evaluator: Evaluator::default(),
            declared_bytes: Bytes(0),
            has_grid: game.layout().is_some(),
        };
        let dense = Box::new(GridSolver::<G, Score, _, _>::new(game, game.get_grid(), filler));
        let hashed = Memoized::hashed().create_solver(game);
        Box::new(Fallback::new(game, Some(game.get_grid()), dense, hashed, "memoized-hashed"))
    }
}

struct RangeFiller {
    evaluator: Evaluator,
    declared_bytes: Bytes,
    has_grid: bool,
}

impl<G: RangeRules, L: Layout<G::State>> Filler<G, Score, L> for RangeFiller {
    const SEARCHED_NAME: &str = "range-searched";

    /// The search must not cut off before the invalid move that left a cell unsolved.
    fn get_search_bounds(_: &G) -> Bounds {
        Bounds::WIDEST
    }

    fn sample_successors(game: &G, &state: &G::State, limit: usize) -> Vec<G::State> {
        let segments = game.list_segments(state).into_iter();
        let ends = segments
            .flat_map(|segment| [0, segment.length - 1].map(|index| segment.get_successor(index)));
        ends.take(limit).collect()
    }

    fn check_order(&self, order: &FillOrder<L>) -> Result<(), Error> {
        let problem = "no order of the coordinates makes every move go to an earlier cell; \
                       use a coordinate that no move raises, such as the total";
        if order.fits_moves { Ok(()) } else { Err(Error::Unfit(problem.into())) }
    }

    fn is_grid_implied(&self) -> bool {
        !self.has_grid
    }

    fn convert_error(&self, error: Error) -> Error {
        match error {
            Error::OutsideGrid { state, .. } if !self.has_grid => Error::Unfit(format!(
                "{state} exceeds the start in a coordinate, so it needs `with_grid`"
            )),
            error => error,
        }
    }

    fn fill_batch(
        &mut self,
        game: &G,
        table: &mut GridTable<L>,
        positions: Range<usize>,
        _: u64,
        meter: &mut Meter,
    ) -> Result<Option<u64>, Error> {
        let is_scored = G::Scoring::BOUNDS.is_none();
        if positions.start == 0 {
            meter.resize_table(&mut self.declared_bytes, Bytes(0))?;
            self.evaluator.reset_tables(&table.layout, is_scored, meter)?;
            meter.resize_table(&mut self.declared_bytes, self.evaluator.count_bytes())?;
            // The values must still fit when they widen, beside their narrower copy.
            let value_bytes =
                self.evaluator.count_bytes().0.saturating_mul(if is_scored { 2 } else { 5 });
            self.evaluator.set_index_limit(meter.get_free_bytes().0.saturating_sub(value_bytes));
        }
        let result = fill_positions(game, table, &mut self.evaluator, positions, meter);
        meter.resize_table(&mut self.declared_bytes, self.evaluator.count_bytes())?;
        match result {
            Ok(()) => Ok(Some(0)),
            Err(Some(error)) => Err(error),
            Err(None) => {
                table.cells.was_cleared = true;
                Ok(None)
            }
        }
    }
}

/// `Err(None)` means that the fill must start again, with other tables.
#[inline(never)]
fn fill_positions<G: RangeRules, L: Layout<G::State>>(
    game: &G,
    GridTable { layout: order, cells }: &mut GridTable<L>,
    evaluator: &mut Evaluator,
    positions: Range<usize>,
    meter: &mut Meter,
) -> Result<(), Option<Error>> {
    let (end, mut work) = (positions.end, PendingWork::new(meter));
    order.visit_states(
        positions,
        #[inline(always)]
        |position, state| {
            let mut moves = Moves {
                target: Target::Query(Query::new(evaluator, position)),
                types: PhantomData,
            };
            game.add_moves(state, &mut moves);
            let Target::Query(query) = moves.target else { return Ok(()) };
            let step_count = query.step_count;
            let value = query.get_value::<G::State, G::Scoring>(|| game.terminal_payoff(&state));
            if work.add_state(value.is_some(), step_count) {
                work.flush_work(meter)?;
            }
            let Some(value) = value else {
                return if evaluator.needs_reset { Err(None) } else { Ok(()) };
            };
            if !cells.store_value(position, value) {
                cells.set_value(position, value, meter)?;
                cells.touch_pages(position..end, meter)?;
            }
            if G::Scoring::BOUNDS.is_some() {
                evaluator.losing.store_outcome(position, value < 0);
                return Ok(());
            }
            evaluator.store_keys(position, value, game.get_successor_gain(state)).ok_or(None)
        },
    )?;
    Ok(work.flush_work(meter)?)
}
