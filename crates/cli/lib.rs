//! A command line for any game. [`run_cli`] gives a [`ZeroSumGame`](minimax_core::ZeroSumGame) the
//! subcommands `solve`, `explain`, `compare`, `table`, `play` and `check`, with JSON output, limits
//! and a progress bar. The `stones` command runs the same code on its built-in games.

// Data flows one way: `args` → `input` → a `Playable` from `builtin` or `custom` → an engine →
// `commands` → `table`, `plot` and `output`. From the `Playable` on, the game is `erased`.
mod args;
mod builtin;
mod commands;
mod coordinates;
mod custom;
pub mod embed;
mod erased;
mod failure;
mod input;
mod limits;
mod order;
mod output;
mod playable;
mod plot;
mod progress;
mod table;
mod text;

pub use custom::{FromNumbers, run_cli, run_cli_with_move_names};
pub use minimax_core;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/tutorial.md")]
#[doc = include_str!("../../docs/engines.md")]
#[doc = include_str!("../../docs/rules.md")]
#[doc = include_str!("../../docs/command.md")]
mod manual {}
