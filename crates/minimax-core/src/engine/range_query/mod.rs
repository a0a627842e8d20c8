//! The range-query engine: tabulation in which a range of moves costs one query.
//!
//! In a grid's fill order, the successors of a linear segment of moves are a strided range of cells.
//! A won-or-lost game asks whether that range holds a `losing` cell, and a scored game asks for its
//! `minima`. Each stride gets an index once scanning it has cost as much as building one. A query then
//! takes O(log n) or O(1) time, so the whole takes time proportional to the states, up to a logarithm.

mod bands;
mod losing;
mod minima;

use std::marker::PhantomData;

use self::{losing::LosingFiller, minima::MinimaFiller};
use super::{
    fallback::Fallback,
    memoized::{Mode, create_hashed_solver},
    tabulated::{
        dense::{DenseSolver, TableStates},
        fill::{Filler, MoveFiller},
    },
};
use crate::{GridRules, Layout, Measure, MeasureKind, Score, Solver, ZeroSumGame};

/// A solver that tabulates `grid` by `rules`, with one query for each range if it computes margins and
/// `has_ranges`. A state that leaves the grid is an [`Error::OutsideGrid`](crate::Error::OutsideGrid).
///
/// A game with ranges is either won or lost, without extra turns and with bounds, or has no bounds.
pub fn create_grid_solver<'g, G: ZeroSumGame, V: Measure, R: GridRules + 'g>(
    game: &'g G,
    grid: impl Layout<G::State> + 'g,
    rules: R,
    has_ranges: bool,
    table_states: TableStates,
) -> Box<dyn Solver<G> + 'g> {
    let has_queries = has_ranges && V::KIND == MeasureKind::Margin;
    let filler: Box<dyn Filler> = match rules.bounds() {
        _ if !has_queries => Box::new(MoveFiller::<R, V>(rules, PhantomData)),
        Some(_) => Box::new(LosingFiller::new(rules)),
        None => Box::new(MinimaFiller::new(rules)),
    };
    let mut solver = DenseSolver::<G, V, _>::new(game, grid, filler);
    solver.table_states = solver.table_states.and(Some(table_states));
    solver.is_table_solver = true;
    solver.searched_name.take_if(|_| has_queries);
    Box::new(solver)
}

/// The solver of a game whose `grid` is fixed: the one that it declares, or else the box up to its start.
pub(crate) fn create_range_solver<'g, G: ZeroSumGame>(
    game: &'g G,
    grid: impl Layout<G::State> + Copy + 'g,
    rules: impl GridRules + 'g,
    is_secondary: bool,
) -> Box<dyn Solver<G> + 'g> {
    let dense = create_grid_solver::<G, Score, _>(game, grid, rules, true, TableStates::AllCells);
    let hashed = create_hashed_solver::<G, Score>(game, Mode::Fastest);
    let mut solver = Fallback::new(game, Some(grid), dense, hashed, "memoized-hashed");
    (solver.is_secondary, solver.is_implied) = (is_secondary, game.layout().is_none());
    Box::new(solver)
}
