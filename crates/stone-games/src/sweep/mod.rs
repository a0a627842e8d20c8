//! The sweep engine: row games in constant time for each state.
//!
//! Let S be the sum of what is left and v the margin. Store the cell g = v + S where the mover
//! scores what is taken, and g = v − S where the mover scores the rest. Then for every move,
//!
//! ```text
//! g(state) = c·S(state) − min g(successor),    c = 2 or −1,
//! ```
//!
//! so a move loop is a minimum over a window, which slides. Cells lie in *rows*, by the number of
//! piles left, and in *columns*, by M. With two ends a row has a cell for each first pile, and all
//! of them have the same moves, so the kernels work on whole rows with vectors.

mod cell;
mod engine;
mod front;
mod kernel;
mod plan;
mod problem;
mod raises;
mod retained;
mod solver;
#[cfg(test)]
mod tests;
mod tuning;
mod two_ended;

use cell::{Cell, PADDING, align_cells, update_cells};
pub use engine::Sweep;
use problem::{Problem, UNCONSTRAINED_COLUMN};
use retained::{Job, RetainedCells, Shape};
use tuning::Tuning;
