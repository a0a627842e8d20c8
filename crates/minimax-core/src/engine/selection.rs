//! Choosing an engine.

use super::{AlphaBeta, Engine, Memoized, Retrograde, Tabulated};
use crate::{Budget, Error, Solution, ZeroSumGame};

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
    let (mut first_error, deadline) = (None, budget.start_deadline());
    for engine in game.list_engines() {
        let error = match engine.solve_from(game, start.clone(), &deadline) {
            Ok(solution) => return Ok(solution.with_budget(budget)),
            Err(error) => error,
        };
        match error {
            Error::Memory { .. } if engine.needs_least_memory(game) => return Err(error),
            Error::Memory { .. } | Error::Unfit(_) => _ = first_error.get_or_insert(error),
            // The cause is whatever stopped the engine that handles cycles.
            Error::Cycle { .. } if game.allows_cycles() => return Err(first_error.unwrap_or(error)),
            _ => return Err(error),
        }
    }
    Err(first_error.unwrap_or_else(|| Error::Unfit("`list_engines` returned no engine".into())))
}
