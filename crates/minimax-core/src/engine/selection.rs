//! Choosing an engine, and the solver that has a game's table.

use super::{
    AlphaBeta, Engine, Memoized, Retrograde, Tabulated,
    fallback::Fallback,
    memoized::{Mode, create_hashed_solver},
    retrograde::create_retrograde_solver,
    tabulated::create_dense_solver,
};
use crate::{
    Budget, EngineKind, Error, Layout, Measure, MeasureKind, Meter, Solution, Solver, ZeroSumGame,
};

/// The moves that a general engine may examine in place of a specialised one whose table does not fit.
/// That finishes a sparse game in seconds, whereas a dense one would take days.
const FALLBACK_MOVE_COUNT: u64 = 1 << 24;

/// The engines that need nothing but the rules, best first. For a game with a layout, that includes
/// the memoized and tabulated engines both with and without it. A game with cycles starts with
/// the retrograde engine.
pub fn general_engines<G: ZeroSumGame>(game: &G) -> Vec<Box<dyn Engine<G>>> {
    let (tabulated, memoized) = (Box::new(Tabulated::default()), Box::new(Memoized::default()));
    let mut engines: Vec<Box<dyn Engine<G>>> = match game.layout() {
        Some(_) => vec![
            tabulated,
            memoized,
            Box::new(AlphaBeta),
            Box::new(Tabulated::hashed()),
            Box::new(Memoized::hashed()),
        ],
        None => vec![Box::new(AlphaBeta), memoized, tabulated],
    };
    if game.allows_cycles() {
        let hashed = game.layout().map(|_| Retrograde::hashed());
        let retrograde = std::iter::once(Retrograde::default()).chain(hashed);
        engines.splice(0..0, retrograde.map(|engine| Box::new(engine) as _));
    }
    engines
}

/// The default of [`ZeroSumGame::create_table_solver`], on the layout of `make_layout`. Its table has
/// every cell of that layout or, without one, every reachable state.
pub fn create_table_solver<'g, G: ZeroSumGame, V: Measure, L: Layout<G::State> + 'g>(
    game: &'g G,
    make_layout: impl Fn() -> Option<L>,
) -> Box<dyn Solver<G> + 'g> {
    let (dense, hashed): (Option<Box<dyn Solver<G>>>, _) = if game.allows_cycles()
        && V::KIND != MeasureKind::Grundy
    {
        let dense = make_layout().map(|layout| create_retrograde_solver(game, Some(layout), true));
        (dense, create_retrograde_solver(game, None::<L>, true))
    } else {
        let dense = create_dense_solver::<G, V, L>(game, &make_layout).map(|mut solver| {
            solver.is_table_solver = true;
            Box::new(solver) as _
        });
        (dense, create_hashed_solver::<G, V>(game, Mode::Exhaustive))
    };
    let Some(dense) = dense else { return hashed };
    let mut solver = Fallback::new(game, make_layout(), dense, hashed, "memoized-hashed");
    (solver.is_secondary, solver.is_implied) = (true, game.layout().is_none());
    Box::new(solver)
}

/// Solves `game` with its best engine, within the default [`Budget`].
///
/// It tries the game's [engines](ZeroSumGame::list_engines) in order, and passes over those that do
/// not apply or whose tables exceed the budget.
///
/// # Errors
/// As for [`Engine::solve`].
pub fn solve_game<G: ZeroSumGame>(game: &G) -> Result<Solution<'_, G>, Error> {
    solve_game_within(game, &Budget::default())
}

/// As [`solve_game`], within `budget`.
///
/// # Errors
/// As for [`Engine::solve`].
pub fn solve_game_within<'g, G: ZeroSumGame>(
    game: &'g G,
    budget: &Budget,
) -> Result<Solution<'g, G>, Error> {
    solve_game_from(game, game.initial_state(), budget)
}

/// As [`solve_game`], from `start` and within `budget`.
///
/// # Errors
/// As for [`Engine::solve`].
pub fn solve_game_from<'g, G: ZeroSumGame>(
    game: &'g G,
    start: G::State,
    budget: &Budget,
) -> Result<Solution<'g, G>, Error> {
    let deadline = budget.start_deadline();
    // Returns `None` if the engine examines more than `max_move_count` moves.
    let run_engine = |engine: &dyn Engine<G>, bytes, max_move_count: u64| {
        let limited = deadline.clone().memory(budget.memory_limit().0.min(bytes));
        let mut meter =
            Meter::start(&limited.limit_moves(budget.max_move_count.min(max_move_count)))?;
        let mut solver = engine.create_solver(game);
        match solver.compute_value(&start, &mut meter) {
            Err(Error::Cancelled) if meter.get_stats().moves > max_move_count => Ok(None),
            result => {
                meter.set_budget(budget);
                Ok(Some(Solution::new(
                    game,
                    engine.name(),
                    solver,
                    (start.clone(), result?),
                    meter,
                )))
            }
        }
    };
    let engines = game.list_engines();
    let (mut first_error, mut max_move_count) = (None, u64::MAX);
    for (index, engine) in engines.iter().enumerate() {
        if let Some(((bytes, move_count), next)) =
            engine.limit_trial(game).zip(engines.get(index + 1))
        {
            match run_engine(&**next, bytes.0, move_count) {
                Ok(Some(solution)) => return Ok(solution),
                Err(error @ (Error::Time(_) | Error::Cancelled)) => return Err(error),
                _ => {}
            }
        }
        let is_specialized = engine.kind() == EngineKind::Specialized;
        let error = match run_engine(
            &**engine,
            u64::MAX,
            if is_specialized { u64::MAX } else { max_move_count },
        ) {
            Ok(Some(solution)) => return Ok(solution),
            Ok(None) => break,
            Err(error) => error,
        };
        match error {
            Error::Memory { .. } if engine.needs_least_memory(game) => {
                return Err(first_error.filter(|_| max_move_count < u64::MAX).unwrap_or(error));
            }
            Error::Memory { .. } if is_specialized => {
                (first_error, max_move_count) = (Some(error), FALLBACK_MOVE_COUNT)
            }
            Error::Memory { .. } | Error::Unfit(_) => _ = first_error.get_or_insert(error),
            // The cause is whatever stopped the engine that handles cycles.
            Error::Cycle { .. } if game.allows_cycles() => return Err(first_error.unwrap_or(error)),
            _ => return Err(error),
        }
    }
    Err(first_error.unwrap_or_else(|| Error::Unfit("`list_engines` returned no engine".into())))
}
