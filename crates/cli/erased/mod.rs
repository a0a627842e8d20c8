//! One type for all games, so that the code which reads solutions is compiled once.
//!
//! Engines still run on the game's own types. Only their queries and answers are boxed.

mod engine;
mod game;
mod moves;
mod rules;
mod value;

pub use self::{
    engine::AnyEngine,
    game::AnyGame,
    rules::{Erased, Trace},
    value::{AnyMove, AnyState},
};

pub type AnyLine = minimax_core::Line<AnyState, AnyMove>;
