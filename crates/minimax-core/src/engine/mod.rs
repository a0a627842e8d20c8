//! The engines, one algorithm to a file, and the interface that they share.

mod alpha_beta;
mod depth_first;
mod fallback;
mod graph;
mod grundy;
mod listed;
mod memoized;
mod range_query;
mod retrograde;
mod scheduler;
mod selection;
mod solver;
mod tabulated;

pub use self::{
    alpha_beta::AlphaBeta,
    grundy::{create_filling_grundy_solver, create_grundy_solver},
    listed::list_table_states,
    memoized::Memoized,
    range_query::create_grid_solver,
    retrograde::Retrograde,
    selection::{
        create_table_solver, general_engines, solve_game, solve_game_from, solve_game_within,
    },
    solver::{Solver, TableReader},
    tabulated::{Tabulated, dense::TableStates},
};
pub(crate) use self::{
    memoized::{Mode, create_hashed_solver},
    range_query::create_range_solver,
};
use crate::{Budget, Bytes, Error, Grundy, Measure, Outcome, Solution, ZeroSumGame};

/// The algorithm of an [`Engine`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineKind {
    /// One that uses the structure of a family of games, and is asymptotically faster for it.
    Specialized,
    /// Bottom-up dynamic programming.
    Tabulated,
    /// Top-down dynamic programming.
    Memoized,
    /// Search with cutoffs.
    AlphaBeta,
    /// Analysis from the ends of the game.
    Retrograde,
}

/// A way to solve games of type `G`. All engines give the same answers.
pub trait Engine<G: ZeroSumGame> {
    /// The engine's name in reports.
    fn name(&self) -> &'static str;

    /// Its algorithm. If a specialised engine's table does not fit, [`solve_game`] gives the general
    /// engines only a bounded count of moves.
    fn kind(&self) -> EngineKind {
        EngineKind::Specialized
    }

    /// A solver for `game` that has not done any work yet.
    fn create_solver<'g>(&self, game: &'g G) -> Box<dyn Solver<G> + 'g>;

    /// Whether the solver keeps what it has solved. If not, each query solves again, and listing
    /// moves is too slow to be useful.
    fn supports_queries(&self) -> bool {
        true
    }

    /// Whether the engines listed after this one need at least as much memory for `game`. If so,
    /// [`solve_game`] does not try them after this one has run out of memory.
    fn needs_least_memory(&self, _game: &G) -> bool {
        false
    }

    /// If play may reach little of this engine's table for `game`: the memory and the moves within
    /// which [`solve_game`] first tries the next engine.
    fn limit_trial(&self, _game: &G) -> Option<(Bytes, u64)> {
        None
    }

    /// Solves `game` within the default [`Budget`].
    ///
    /// # Errors
    /// If the budget runs out, or the game has a cycle, overflows or has an invalid layout.
    fn solve<'g>(&self, game: &'g G) -> Result<Solution<'g, G>, Error> {
        self.solve_within(game, &Budget::default())
    }

    /// Solves `game` within `budget`.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    fn solve_within<'g>(&self, game: &'g G, budget: &Budget) -> Result<Solution<'g, G>, Error> {
        self.solve_from(game, game.initial_state(), budget)
    }

    /// Solves `game` as if it began at `start`.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    fn solve_from<'g>(
        &self,
        game: &'g G,
        start: G::State,
        budget: &Budget,
    ) -> Result<Solution<'g, G>, Error> {
        Solution::solve_start(game, self.name(), self.create_solver(game), start, budget)
    }
}

/// An engine that can visit every move, and so can compute more than margins.
pub trait Traversal {
    /// A solver for `game` whose measure is `V`.
    fn create_measure_solver<'g, G: ZeroSumGame, V: Measure>(
        &self,
        game: &'g G,
    ) -> Box<dyn Solver<G> + 'g>;

    /// Solves `game` from `start` for the measure `V`.
    ///
    /// # Errors
    /// As for [`Engine::solve`], or [`Error::Unfit`] if the measure does not apply to the game.
    fn measure_from<'g, G: ZeroSumGame, V: Measure>(
        &self,
        game: &'g G,
        start: G::State,
        budget: &Budget,
    ) -> Result<Solution<'g, G, V>, Error> {
        let solver = self.create_measure_solver::<G, V>(game);
        Solution::solve_start(game, self.get_traversal_name(), solver, start, budget)
    }

    /// The engine's name in reports.
    fn get_traversal_name(&self) -> &'static str;

    /// The states that solving `game` from `start` stores, in the order of one thread.
    ///
    /// # Errors
    /// As for [`Engine::solve`].
    fn trace_order<G: ZeroSumGame>(
        &self,
        game: &G,
        start: G::State,
        budget: &Budget,
    ) -> Result<Vec<G::State>, Error>;

    /// Solves `game` for the measure `V`.
    ///
    /// # Errors
    /// As for [`measure_from`](Self::measure_from).
    fn measure<'g, G: ZeroSumGame, V: Measure>(
        &self,
        game: &'g G,
        budget: &Budget,
    ) -> Result<Solution<'g, G, V>, Error> {
        self.measure_from(game, game.initial_state(), budget)
    }

    /// Win, draw or loss with the distance to the end, within the default [`Budget`].
    ///
    /// # Errors
    /// As for [`Engine::solve`], or [`Error::Unfit`] if a move has a gain.
    fn outcome<'g, G: ZeroSumGame>(&self, game: &'g G) -> Result<Solution<'g, G, Outcome>, Error> {
        self.measure(game, &Budget::default())
    }

    /// The Grundy value, within the default [`Budget`].
    ///
    /// # Errors
    /// As for [`Engine::solve`], or [`Error::Unfit`] if the game has a gain, an extra turn or a
    /// terminal state that is not a loss for the mover.
    fn grundy<'g, G: ZeroSumGame>(&self, game: &'g G) -> Result<Solution<'g, G, Grundy>, Error> {
        self.measure(game, &Budget::default())
    }
}
