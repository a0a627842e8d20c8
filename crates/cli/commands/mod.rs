//! The subcommands, for any game.

mod answer;
mod batch;
mod check;
mod compare;
mod context;
mod explain;
mod play;
mod report;
mod scaling;
mod solve;
mod table;
mod task;

use clap::{ArgMatches, FromArgMatches};

use self::context::Context;
use crate::{
    args::{Action, GameArgs, extract_args},
    failure::Failure,
    limits::{Limits, TimeoutScope},
    playable::{Builder, InputShape},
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
    let (scope, engine) = match &action {
        Action::Solve(args) => (TimeoutScope::Command, Some(&args.engine)),
        Action::Compare(_) => (TimeoutScope::Call, None),
        Action::Explain(args) => (TimeoutScope::Command, Some(&args.solve.engine)),
        Action::Table(args) => (TimeoutScope::Command, Some(&args.engine)),
        // The user's time to choose a move must not count.
        Action::Play(args) => (TimeoutScope::Call, Some(&args.engine)),
        Action::Check { .. } => (TimeoutScope::Command, None),
    };
    Ok(Limits::run_command(&args.limits, scope, &|limits, output| {
        let context = Context { args: &args, engine, shape, limits, build };
        match &action {
            Action::Solve(args) => solve::run_solve(args, &context, output),
            Action::Compare(args) => compare::run_compare(args, &context, output),
            Action::Explain(args) => explain::run_explain(args, &context, output),
            Action::Table(args) => table::run_table(args, &context, output),
            Action::Play(args) => play::run_play(args, &context, output),
            Action::Check { json } => check::run_check(*json, &context, output),
        }
    }))
}
