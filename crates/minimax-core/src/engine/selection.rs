//! Choosing an engine, and the solver that has a game's table.

use super::{
    AlphaBeta, Engine, Memoized, Retrograde, Tabulated,
    fallback::{Role, add_fallback},
    memoized::{Mode, create_hashed_solver},
    retrograde::create_retrograde_solver,
    tabulated::create_dense_solver,
};
use crate::{
    BoxedSolver, Budget, EngineKind, Error, Layout, Measure, MeasureKind, Meter, Solution,
    ZeroSumGame,
};

/// The moves that a general engine may examine in place of a specialised one whose table does not fit.
/// That finishes a sparse game in seconds, whereas a dense one would take days.
const FALLBACK_MOVE_COUNT: u64 = 1 << 24;

/// The engines that need nothing but the rules, best first. For a game with a layout, that includes
/// the memoized and tabulated engines both with and without it. A game with cycles starts with
/// the retrograde engine.
pub fn general_engines<G: ZeroSumGame>(game: &G) -> Vec<Box<dyn Engine<G>>> {
    let (tabulated, memoized) = (Box::new(Tabulated::default()), Box::new(Memoized::default()));
    let mut engines: Vec<Box<dyn Engine<G>>> = vec![tabulated, memoized, Box::new(AlphaBeta)];
    match game.layout() {
        Some(_) => {
            engines.extend([Box::new(Tabulated::hashed()) as _, Box::new(Memoized::hashed()) as _])
        }
        None => engines.reverse(),
    }
    if game.allows_cycles() {
        let retrograde =
            [Retrograde::default()].into_iter().chain(game.layout().map(|_| Retrograde::hashed()));
        engines.splice(0..0, retrograde.map(|engine| Box::new(engine) as _));
    }
    engines
}

/// The default of [`ZeroSumGame::create_table_solver`], on the layout of `make_layout`. Its table has
/// every cell of that layout or, without one, every reachable state.
pub fn create_table_solver<'g, G: ZeroSumGame, V: Measure, L: Layout<G::State> + 'g>(
    game: &'g G,
    make_layout: impl Fn() -> Option<L>,
) -> BoxedSolver<'g, G> {
    let is_cyclic = game.allows_cycles() && V::KIND != MeasureKind::Grundy;
    let create_dense = |layout| match is_cyclic {
        true => create_retrograde_solver(game, Some(layout), true),
        false => {
            let mut solver = create_dense_solver::<G, V, L>(game, layout, &make_layout);
            solver.is_table_solver = true;
            Box::new(solver)
        }
    };
    let hashed = match is_cyclic {
        true => create_retrograde_solver(game, None::<L>, true),
        false => create_hashed_solver::<G, V>(game, Mode::Exhaustive),
    };
    add_fallback(game, &make_layout, create_dense, ("memoized-hashed", hashed), Role::Table)
}

/// Solves `game` with its best engine, within the default [`Budget`].
///
/// It tries the game's [engines](ZeroSumGame::list_engines) in order, and passes over those that do
/// not apply or whose tables exceed the budget.
pub fn solve_game<G: ZeroSumGame>(game: &G) -> Result<Solution<'_, G>, Error> {
    solve_game_within(game, &Budget::default())
}

/// As [`solve_game`], within `budget`.
pub fn solve_game_within<'g, G: ZeroSumGame>(
    game: &'g G,
    budget: &Budget,
) -> Result<Solution<'g, G>, Error> {
    solve_game_from(game, game.initial_state(), budget)
}

/// As [`solve_game`], from `start` and within `budget`.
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
        let solver = engine.create_solver(game);
        match Solution::new(game, engine.name(), solver, start.clone(), &mut meter) {
            Err(Error::Cancelled) if meter.stats.moves > max_move_count => Ok(None),
            result => result.map(|solution| Some(solution.with_budget(budget))),
        }
    };
    let engines = game.list_engines();
    let (mut first_error, mut max_move_count) = (None, u64::MAX);
    for (index, engine) in engines.iter().enumerate() {
        let info = engine.get_info(game);
        if let Some(((bytes, move_count), next)) = info.trial_limits.zip(engines.get(index + 1)) {
            match run_engine(&**next, bytes.0, move_count) {
                Ok(Some(solution)) => return Ok(solution),
                Err(error @ (Error::Time(_) | Error::Cancelled)) => return Err(error),
                _ => {}
            }
        }
        let is_specialized = info.kind == EngineKind::Specialized;
        let move_count = if is_specialized { u64::MAX } else { max_move_count };
        let error = match run_engine(&**engine, u64::MAX, move_count) {
            Ok(Some(solution)) => return Ok(solution),
            Ok(None) => break,
            Err(error) => error,
        };
        match error {
            Error::Memory { .. } if info.needs_least_memory => {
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
