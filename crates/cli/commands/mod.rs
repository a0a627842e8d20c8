//! The subcommands, for any game.

mod answer;
mod batch;
mod check;
mod compare;
mod explain;
mod play;
mod report;
mod scaling;
mod solve;
mod table;
mod task;

use clap::{ArgMatches, FromArgMatches};
use minimax_core::Bytes;

use crate::{
    args::{Action, GameArgs, extract_args},
    failure::Failure,
    input::Games,
    limits::{Limits, TimeoutScope},
    playable::{Builder, Playable},
    source::{InputShape, Source},
};

/// Runs the subcommand in `matches` on the games that `build` makes of the input. Returns the exit
/// status, unless the arguments are invalid.
pub fn run_action(
    matches: &ArgMatches,
    shape: &InputShape,
    build: &Builder,
) -> Result<u8, Failure> {
    let action = Action::from_arg_matches(matches).map_err(Failure::from_usage)?;
    let args: GameArgs = extract_args(matches)?;
    let scope = match action {
        // In `play`, the user's time to choose a move must not count.
        Action::Compare(_) | Action::Play(_) => TimeoutScope::Call,
        _ => TimeoutScope::Command,
    };
    Ok(Limits::run_command(&args.limits, scope, &|limits, output| {
        let context = Context { source: Source { args: &args, shape, limits }, build };
        match &action {
            Action::Solve(args) => solve::run_solve(args, &context, output),
            Action::Compare(args) => compare::run_compare(args, &context, output),
            Action::Explain(args) => explain::run_explain(args, &context, output),
            Action::Table(args) => table::run_table(args, &context, output),
            Action::Play(args) => play::run_play(args, &context, output),
            Action::Check(args) => check::run_check(args, &context, output),
        }
    }))
}

/// The input of a subcommand, and how to build games from it.
struct Context<'a, 'b> {
    source: Source<'a>,
    build: &'a Builder<'b>,
}

impl Context<'_, '_> {
    /// The moves of `--after`.
    fn given_moves(&self) -> &[String] {
        &self.source.args.after
    }

    /// Builds the game at `index` and runs `job` on it, with the limits that the input leaves.
    fn run_on_game<T>(
        &self,
        games: &mut Games,
        index: usize,
        job: impl FnOnce(&dyn Playable, &Limits) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let is_batch = games.len() > 1;
        let copy_count = self.source.shape.copy_count + usize::from(is_batch);
        let copy_bytes = Bytes::of::<i64>(games.get_numbers(index).len() * copy_count);
        let limits = self.source.limits.reserve_memory(games.allocated_bytes());
        limits
            .check_memory(copy_bytes)
            .map_err(|error| limits.make_failure("the input", error))
            .and_then(|()| (self.build)(games.take_numbers(index)))
            .and_then(|playable| job(&*playable, &limits.reserve_memory(copy_bytes)))
            .map_err(|failure| if is_batch { add_game_number(failure, index) } else { failure })
    }
}

fn add_game_number(failure: Failure, index: usize) -> Failure {
    failure.add_context(&format!("game {}", index + 1))
}

/// Refuses an input with several games, which `subject` cannot take.
fn require_single_game(games: &Games, subject: &str) -> Result<(), Failure> {
    match games.len() {
        1 => Ok(()),
        count => {
            Err(Failure::Usage(format!("{subject} takes one game, and the input has {count}")))
        }
    }
}
