//! Games on a row of piles.

mod adapter;
mod engines;
mod game;
mod layout;
mod merge;
mod position;
mod reference;
mod rules;
mod stone_game_ii;
mod stone_game_iii;
mod two_sided;

pub use adapter::OnARow;
pub(crate) use adapter::{AnySolver, PositionSolver, adapt_solver, make_position_error};
pub use engines::row_engines;
pub use game::RowGame;
pub use merge::Merge;
pub use position::{Position, Take};
pub use reference::Reference;
pub(crate) use rules::MRule;
pub use rules::{Ends, Next, RowRules, Scoring};
pub use stone_game_ii::StoneGameII;
pub use stone_game_iii::StoneGameIII;
pub use two_sided::TwoSided;
