//! The engines, one algorithm to a file, and the interface that they share.

mod alpha_beta;
mod depth_first;
mod fallback;
mod graph;
mod grundy;
mod interface;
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
    interface::{Engine, EngineInfo, EngineKind, Traversal},
    listed::list_table_states,
    memoized::Memoized,
    range_query::create_grid_solver,
    retrograde::Retrograde,
    selection::{
        create_table_solver, general_engines, solve_game, solve_game_from, solve_game_within,
    },
    solver::{BoxedIterator, BoxedSolver, Solver, TableReader},
    tabulated::Tabulated,
};
pub(crate) use self::{
    fallback::Role,
    memoized::{Mode, create_hashed_solver},
    range_query::create_range_solver,
};
