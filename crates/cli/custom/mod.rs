//! The command line for a user's own game.

mod fields;
mod notation;
mod numbers;

use std::process::ExitCode;

use clap::Command;
use minimax_core::ZeroSumGame;

use self::notation::CustomGame;
pub use self::numbers::FromNumbers;
use crate::{
    args::{EXIT_STATUS_HELP, add_actions, parse_command_line},
    commands::run_action,
    failure::{Failure, finish_command},
    source::InputShape,
};

/// Runs the command line of the current process on the games that `build` makes of the input.
///
/// The parameter of `build` is an array, for a fixed count of numbers, or a `Vec`. States and moves
/// print with `Debug`, and the user chooses a move by that text or by its number.
///
/// ```no_run
/// use stones::{minimax_core::ClosureGame, run_cli};
///
/// // Take a square number of stones.
/// fn main() -> std::process::ExitCode {
///     run_cli(|[heap]: [u32; 1]| {
///         ClosureGame::from_normal_play(heap, |heap: u32| {
///             (1..=heap.isqrt()).map(move |root| heap - root * root)
///         })
///     })
/// }
/// ```
pub fn run_cli<N: FromNumbers, G: ZeroSumGame>(build: impl Fn(N) -> G + Sync) -> ExitCode {
    run_cli_with_move_names(build, |mv| format!("{mv:?}"))
}

/// As [`run_cli`], with `format_move` in place of `Debug` for the names of moves.
pub fn run_cli_with_move_names<N: FromNumbers, G: ZeroSumGame>(
    build: impl Fn(N) -> G + Sync,
    format_move: impl Fn(&G::Move) -> String + Sync,
) -> ExitCode {
    let command = add_actions(Command::new("game"), |subcommand| subcommand);
    let command = command.about("Solve this game exactly: who wins, by how much, and why");
    let matches = parse_command_line(command.after_help(EXIT_STATUS_HELP));
    let shape = InputShape { sized_number_count: N::COUNT, copy_count: 1, ..InputShape::default() };
    finish_command(run_action(&matches, &shape, &|numbers| {
        let game = build(N::from_numbers(numbers).map_err(Failure::Usage)?);
        Ok(Box::new(CustomGame::new(game, &format_move)))
    }))
}
