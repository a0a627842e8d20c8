//! Games from a closure. Each implements [`ZeroSumGame`](crate::ZeroSumGame), and lists its engines.

mod closure;
mod impartial;
mod range;
mod scoring;

pub use self::{
    closure::ClosureGame,
    impartial::{ImpartialGame, PartsMustNotBeAnOption},
    range::{Affine, Moves, RangeGame, RangeState, Successor},
    scoring::{Scored, ScoredMove, Unscored},
};
