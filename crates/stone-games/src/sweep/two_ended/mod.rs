//! The kernels for games that take from either end. A row has a cell for each first pile.

mod checkpoints;
pub(super) mod counts;
pub(super) mod last;
pub(super) mod max;
mod row;
mod window;

pub(super) use checkpoints::Checkpoints;
use row::{Row, RowSums, count_row_cells};
use window::Window;
