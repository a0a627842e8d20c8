//! A command line for any game. [`run_cli`] gives a [`ZeroSumGame`](minimax_core::ZeroSumGame) the
//! subcommands `solve`, `explain`, `compare`, `table`, `play` and `check`, with JSON output, limits
//! and a progress bar. The `stones` command runs the same code on its built-in games.

// Data flows one way: `args` → `source` → a `Playable` from `builtin` or `custom` → an engine →
// `commands` → `output` and `plot`.
mod args;
mod builtin;
mod commands;
mod coordinates;
mod custom;
mod failure;
mod input;
mod limits;
mod output;
mod playable;
mod plot;
mod progress;
mod source;
mod text;

#[doc(hidden)]
pub use builtin::run_stones;
pub use custom::{FromNumbers, run_cli, run_cli_with_move_names};
#[doc(hidden)]
pub use limits::{measure_resident_memory, query_default_memory_limit};
pub use minimax_core;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/tutorial.md")]
#[doc = include_str!("../../docs/engines.md")]
#[doc = include_str!("../../docs/rules.md")]
#[doc = include_str!("../../docs/command.md")]
mod manual {}
