//! Impartial games on heaps, where a move changes one heap.

mod game;
mod grundy;
mod heap_move;
mod line;
mod marks;
mod mex;
mod octal;
mod period;
mod primes;
mod rule;
mod subtraction;
mod winning;

pub use game::{HeapGame, SpragueGrundy};
pub use grundy::GrundyValues;
pub use heap_move::HeapMove;
pub use octal::Octal;
pub use period::Period;
pub use primes::Primes;
pub use rule::{Family, HeapRule, Squares};
