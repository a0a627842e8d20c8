//! What all engines have in common.

use crate::{
    BoxedSolver, Budget, Bytes, Error, Grundy, Measure, Meter, Outcome, Solution, ZeroSumGame,
};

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

/// What [`solve_game`](crate::solve_game) and reports need to know about an engine, for one game.
#[derive(Clone, Copy, Debug)]
pub struct EngineInfo {
    /// If a specialized engine's table does not fit, the general engines get only a bounded count of moves.
    pub kind: EngineKind,
    /// Whether the solver keeps what it has solved. If not, listing moves is too slow to be useful.
    pub supports_queries: bool,
    /// Whether the engines listed after it need at least as much memory, and so need not be tried.
    pub needs_least_memory: bool,
    /// If play may reach little of its table: the memory and the moves for a trial of the next engine.
    pub trial_limits: Option<(Bytes, u64)>,
}

impl EngineInfo {
    /// A specialized engine.
    pub const SPECIALIZED: Self = Self::new(EngineKind::Specialized, false);
    /// A specialized engine that needs no more memory than any other.
    pub const LEAST_MEMORY: Self = Self::new(EngineKind::Specialized, true);

    pub(crate) const fn new(kind: EngineKind, needs_least_memory: bool) -> Self {
        Self { kind, supports_queries: true, needs_least_memory, trial_limits: None }
    }
}

/// A way to solve games of type `G`. All engines give the same answers.
pub trait Engine<G: ZeroSumGame> {
    /// The engine's name in reports.
    fn name(&self) -> &'static str;

    /// A solver for `game` that has not done any work yet.
    fn create_solver<'g>(&self, game: &'g G) -> BoxedSolver<'g, G>;

    /// How the engine compares with the others of `game`.
    fn get_info(&self, _game: &G) -> EngineInfo {
        EngineInfo::SPECIALIZED
    }

    /// Solves `game` within the default [`Budget`].
    /// It fails if the budget runs out, or the game has a cycle, overflows or has an invalid layout.
    fn solve<'g>(&self, game: &'g G) -> Result<Solution<'g, G>, Error> {
        self.solve_within(game, &Budget::default())
    }

    /// Solves `game` within `budget`.
    fn solve_within<'g>(&self, game: &'g G, budget: &Budget) -> Result<Solution<'g, G>, Error> {
        self.solve_from(game, game.initial_state(), budget)
    }

    /// Solves `game` as if it began at `start`.
    fn solve_from<'g>(
        &self,
        game: &'g G,
        start: G::State,
        budget: &Budget,
    ) -> Result<Solution<'g, G>, Error> {
        let mut meter = Meter::start(budget)?;
        Solution::new(game, self.name(), self.create_solver(game), start, &mut meter)
    }
}

/// An engine that can visit every move, and so can compute more than margins.
pub trait Traversal {
    /// Solves `game` from `start` for the measure `V`. If that does not apply, it is [`Error::Unfit`].
    fn measure_from<'g, G: ZeroSumGame, V: Measure>(
        &self,
        game: &'g G,
        start: G::State,
        budget: &Budget,
    ) -> Result<Solution<'g, G, V>, Error>;

    /// The states that solving `game` from `start` stores, in the order of one thread.
    fn trace_order<G: ZeroSumGame>(
        &self,
        game: &G,
        start: G::State,
        budget: &Budget,
    ) -> Result<Vec<G::State>, Error>;

    /// Solves `game` for the measure `V`.
    fn measure<'g, G: ZeroSumGame, V: Measure>(
        &self,
        game: &'g G,
        budget: &Budget,
    ) -> Result<Solution<'g, G, V>, Error> {
        self.measure_from(game, game.initial_state(), budget)
    }

    /// Win, draw or loss with the distance to the end, within the default [`Budget`].
    /// It is [`Error::Unfit`] if a move has a gain.
    fn outcome<'g, G: ZeroSumGame>(&self, game: &'g G) -> Result<Solution<'g, G, Outcome>, Error> {
        self.measure(game, &Budget::default())
    }

    /// The Grundy value, within the default [`Budget`].
    /// It is [`Error::Unfit`] if the game has a gain, an extra turn or an ending that is not a loss.
    fn grundy<'g, G: ZeroSumGame>(&self, game: &'g G) -> Result<Solution<'g, G, Grundy>, Error> {
        self.measure(game, &Budget::default())
    }
}
