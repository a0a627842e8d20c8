//! One type for all games, so that the code which reads solutions is compiled once.
//!
//! Engines still run on the game's own types. Only their queries and answers are boxed.

mod adapter;
mod game;
mod value;

pub use self::{
    game::{AnyEngine, AnyGame, Erased, LayoutKind, Trace},
    value::{AnyMove, AnyState},
};

pub type AnyLine = minimax_core::Line<AnyState, AnyMove>;
