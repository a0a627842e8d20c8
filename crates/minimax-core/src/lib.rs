//! Exact solvers for two-player zero-sum games. Write only the rules; [`solve_game`] then gives the
//! value, the best moves and a best line.
//!
//! | The game | Its form |
//! | --- | --- |
//! | Has moves that you can list | [`ClosureGame`] |
//! | Says "take x, for any x in a range" | [`RangeGame`] |
//! | Splits into independent parts | [`ImpartialGame`] |
//! | Needs its own type of move, or its own [`Layout`] | An implementation of [`ZeroSumGame`] |
//!
//! ```
//! use minimax_core::{ClosureGame, check, compare, solve_game};
//!
//! // Take 1, 3 or 4 stones. Whoever cannot move loses.
//! let game = ClosureGame::from_normal_play(10, |stones: u32| {
//!     [1, 3, 4].into_iter().filter_map(move |take| stones.checked_sub(take))
//! });
//! let mut solution = solve_game(&game)?;
//! assert_eq!(solution.value(), 1);
//! assert_eq!(solution.best_moves()?, [9, 7]);
//!
//! // Look for the mistakes that give silent wrong answers.
//! check(&game)?;
//!
//! // Run every engine side by side.
//! let comparison = compare(&game);
//! assert!(comparison.agree());
//! println!("{comparison}");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A value is always the margin of the player to move: their gains from here on, less the
//! opponent's. No engine guesses or wraps around, and no game is too deep for the thread's stack. A
//! cycle that the game does not allow, an overflow or an exceeded [`Budget`] is an [`Error`].

mod adapter;
mod budget;
mod check;
mod compare;
mod engine;
mod error;
mod game;
mod solution;
mod table;
mod value;

pub use adapter::{
    Affine, ClosureGame, ImpartialGame, Moves, PartsMustNotBeAnOption, RangeGame, RangeState,
    Scored, ScoredMove, Successor, Unscored,
};
pub use budget::{Budget, Bytes, Meter, Progress, Reservation, Stats};
pub use check::{CheckError, Checked, Flaw, check, check_within};
pub use compare::{Comparison, Run, Timing, compare, compare_engines};
pub use engine::{
    AlphaBeta, BoxedIterator, BoxedSolver, Engine, EngineInfo, EngineKind, Memoized, Retrograde,
    Solver, TableReader, Tabulated, Traversal, create_filling_grundy_solver, create_grid_solver,
    create_grundy_solver, create_table_solver, general_engines, list_table_states, solve_game,
    solve_game_from, solve_game_within,
};
pub use error::Error;
pub use game::{
    CellRange, Codec, ComponentMove, ComponentRules, Grid, GridRules, GridState, Layout,
    MAX_AXIS_COUNT, MoveSink, NoFilter, NoLayout, RangeEffect, RuleError, RuleResult, Score, Shape,
    Transition, ZeroSumGame,
};
pub use solution::{Judgement, Line, OwnedSolution, Player, Solution, Turn};
pub use table::ZeroedCells;
pub use value::{Grundy, Measure, MeasureKind, Mex, Outcome};
