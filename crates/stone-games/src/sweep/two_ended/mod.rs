//! The kernels for games that take from either end. A row has a cell for each first pile.

pub(super) mod checkpoints;
pub(super) mod counts;
pub(super) mod last;
pub(super) mod max;
mod row;
mod window;
