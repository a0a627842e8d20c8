//! The kernels for games that take from the front. A row has one cell in each column.

pub(super) mod counts;
pub(super) mod last;
pub(super) mod max;
