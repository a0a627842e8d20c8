//! The range-query engine: tabulation in which a range of moves costs one query.
//!
//! In a grid's fill order, the successors of a linear segment of moves are a strided range of cells.
//! A won-or-lost game asks whether that range holds a `losing` cell, and a scored game asks for its
//! `minima`. Each stride gets an index once scanning it has cost as much as building one. A query then
//! takes O(log n) or O(1) time, so the whole takes time proportional to the states, up to a logarithm.

mod bands;
mod losing;
mod minima;

use super::{
    fallback::{Role, add_fallback},
    memoized::{Mode, create_hashed_solver},
    tabulated::{dense::DenseSolver, fill::create_move_filler},
};
use crate::{BoxedSolver, GridRules, Layout, Measure, MeasureKind, Score, ZeroSumGame};

/// A solver that tabulates `grid` by `rules`, with one query for each range if it computes margins and
/// `has_ranges`. A state that leaves the grid is an [`Error::OutsideGrid`](crate::Error::OutsideGrid).
///
/// Its table has the cells that the start reaches if it `is_reachable_only`, and else all.
/// A game with ranges is either won or lost, without extra turns and with bounds, or has no bounds.
pub fn create_grid_solver<'g, G: ZeroSumGame, V: Measure, R: GridRules + 'g>(
    game: &'g G,
    grid: impl Layout<G::State> + 'g,
    rules: R,
    has_ranges: bool,
    is_reachable_only: bool,
) -> BoxedSolver<'g, G> {
    let has_queries = has_ranges && V::KIND == MeasureKind::Margin;
    let filler = match rules.bounds() {
        _ if !has_queries => create_move_filler::<V>(rules),
        Some(_) => losing::create_losing_filler(rules),
        None => minima::create_minima_filler(rules),
    };
    let mut solver = DenseSolver::<G, V, _>::new(game, grid, filler);
    (solver.is_table_solver, solver.is_reachable_only) = (true, is_reachable_only);
    solver.searched_name.take_if(|_| has_queries);
    Box::new(solver)
}

/// The solver of a game whose `grid` is fixed: the one that it declares, or else the box up to its start.
pub(crate) fn create_range_solver<'g, G: ZeroSumGame>(
    game: &'g G,
    grid: impl Layout<G::State> + Copy + 'g,
    rules: impl GridRules + 'g,
    role: Role,
) -> BoxedSolver<'g, G> {
    let create_dense = |grid| create_grid_solver::<G, Score, _>(game, grid, rules, true, false);
    let hashed = create_hashed_solver::<G, Score>(game, Mode::Fastest);
    add_fallback(game, || Some(grid), create_dense, ("memoized-hashed", hashed), role)
}
