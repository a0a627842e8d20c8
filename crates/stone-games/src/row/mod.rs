//! Games on a row of piles.

mod adapter;
mod game;
mod layout;
mod merge;
mod position;
mod reference;
mod rules;
mod stone_game_ii;
mod stone_game_iii;
mod two_sided;

pub(crate) use adapter::{PositionSolver, adapt_solver, make_position_error};
pub use game::RowGame;
pub use merge::Merge;
use minimax_core::{Engine, ZeroSumGame, general_engines};
pub use position::{Position, Take};
pub use reference::Reference;
pub(crate) use rules::MRule;
pub use rules::{Ends, Next, RowRules, Scoring};
pub use stone_game_ii::StoneGameII;
pub use stone_game_iii::StoneGameIII;
pub use two_sided::TwoSided;

use crate::{Piles, Sweep};

/// A game that follows some [`RowRules`], whatever its own types for states and moves. That gives
/// it the [`Sweep`] engine.
pub trait OnARow: ZeroSumGame {
    /// The whole row.
    fn get_piles(&self) -> &Piles;
    /// The rules that the game follows.
    fn get_rules(&self) -> RowRules;
    /// The piles that remain in `state`, and its M.
    fn get_position(&self, state: &Self::State) -> Position;
    /// The number of piles that `mv` takes from each end.
    fn get_take(&self, mv: &Self::Move) -> Take;
}

/// Every engine that applies to `game`, with the fastest first.
pub fn row_engines<G: OnARow>(game: &G) -> Vec<Box<dyn Engine<G>>> {
    let (rules, mut engines) = (game.get_rules(), general_engines(game));
    if Sweep::supports_rules(&rules) {
        engines.insert(0, Box::new(Sweep::default()));
    }
    if Merge::supports_rules(&rules) {
        engines.insert(0, Box::new(Merge));
    }
    if Reference::supports_rules(&rules) {
        engines.push(Box::new(Reference));
    }
    engines
}
