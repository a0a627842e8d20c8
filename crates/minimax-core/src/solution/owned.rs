//! A solution that owns its game.

use crate::{Error, Solution, ZeroSumGame};

#[ouroboros::self_referencing]
struct GameWithSolution<G: ZeroSumGame + 'static> {
    game: G,
    #[borrows(game)]
    #[not_covariant]
    solution: Solution<'this, G>,
}

/// A game together with its [`Solution`], which a function can return and a struct can hold.
///
/// ```
/// use minimax_core::{ClosureGame, OwnedSolution, solve_game};
///
/// let game = ClosureGame::from_normal_play(10, |heap: u32| heap.saturating_sub(3)..heap);
/// let mut owned = OwnedSolution::new(game, solve_game)?;
/// assert_eq!(owned.run_query(|solution| solution.best_moves())?, [8]);
/// # Ok::<(), minimax_core::Error>(())
/// ```
pub struct OwnedSolution<G: ZeroSumGame + 'static>(GameWithSolution<G>);

impl<G: ZeroSumGame> OwnedSolution<G> {
    /// Takes `game`, and solves it with `solve`.
    pub fn new(
        game: G,
        solve: impl FnOnce(&G) -> Result<Solution<'_, G>, Error>,
    ) -> Result<Self, Error> {
        GameWithSolution::try_new(game, solve).map(Self)
    }

    /// Calls `query` with the solution.
    pub fn run_query<T>(&mut self, query: impl FnOnce(&mut Solution<'_, G>) -> T) -> T {
        self.0.with_solution_mut(query)
    }
}
