//! The command line for a user's own game.

mod fields;
mod notation;
mod numbers;

use std::{ffi::OsString, process::ExitCode};

use clap::Command;
use minimax_core::ZeroSumGame;

pub use self::{notation::CustomGame, numbers::FromNumbers};
use crate::{
    args::{EXIT_STATUS_HELP, add_actions, run_with_arguments},
    commands::run_action,
    erased::AnyMove,
    failure::Failure,
    playable::{Builder, InputShape},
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
pub fn run_cli<N: FromNumbers, G: ZeroSumGame<State: 'static, Move: 'static>>(
    build: impl Fn(N) -> G + Sync,
) -> ExitCode {
    run_cli_with_move_names(build, |mv| format!("{mv:?}"))
}

/// As [`run_cli`], with `format_move` in place of `Debug` for the names of moves.
pub fn run_cli_with_move_names<N: FromNumbers, G: ZeroSumGame<State: 'static, Move: 'static>>(
    build: impl Fn(N) -> G + Sync,
    format_move: impl Fn(&G::Move) -> String + Sync,
) -> ExitCode {
    let shape = InputShape { sized_number_count: N::COUNT, ..InputShape::default() };
    let format_move = |mv: &AnyMove| format_move(mv.expect_type());
    let status = run_custom_games(std::env::args_os().collect(), shape, &|numbers| {
        let game = build(N::from_numbers(numbers).map_err(Failure::Usage)?);
        Ok(Box::new(CustomGame::from_boxed(Box::new(game), &format_move)))
    });
    status.into()
}

/// Runs the subcommand in `arguments`, and returns the exit status.
pub fn run_custom_games(arguments: Vec<OsString>, shape: InputShape, build: &Builder) -> u8 {
    let command = add_actions(Command::new("game"), |subcommand| subcommand)
        .about("Solve this game exactly: who wins, by how much, and why")
        .after_help(EXIT_STATUS_HELP);
    let shape = InputShape { copy_count: 1, ..shape };
    run_with_arguments(command, arguments, &|matches| run_action(matches, &shape, build))
}
