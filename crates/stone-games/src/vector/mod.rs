//! Impartial games on one to four heaps, where a move takes a vector from all of them.

mod components;
mod game;
mod line_flags;
mod ray_index;
mod row;
mod rule;
mod sieve;
mod solver;
mod table;

pub use components::Vector;
pub use game::{Sieve, VectorGame};
pub use rule::VectorRule;
