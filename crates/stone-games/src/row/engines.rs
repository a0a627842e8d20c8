//! The engines of a game on a row.

use minimax_core::{Engine, general_engines};

use crate::{Merge, OnARow, Reference, Sweep};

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
