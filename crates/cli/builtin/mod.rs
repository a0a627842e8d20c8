//! The `stones` command: the built-in games on the shared subcommands.

mod args;
mod dp_tables;
mod grundy;
mod heap;
mod row;
mod rules;
mod vector;

use std::{
    ffi::OsString,
    io::{self, Write},
};

use clap::{ArgMatches, FromArgMatches};
use stone_games::{RowGame, RowRules, StoneGameII, StoneGameIII, TwoSided};

use self::{
    args::{ExtraAction, RuleArgs},
    row::wrap_row,
    rules::Rules,
};
use crate::{
    args::{extract_args, run_with_arguments},
    commands::run_action,
    failure::Failure,
    limits::{Limits, TimeoutScope},
    playable::Playable,
};

/// Runs the `stones` command, and returns the exit status. `arguments` includes the program's name.
// With `inline`, the engines for the built-in games are compiled only in a crate that calls this.
// Each function that leads to a built-in game's `Playable::game` has it for the same reason.
#[inline]
pub fn run_stones(arguments: Vec<OsString>) -> u8 {
    run_with_arguments(args::define_command(), arguments, &run_subcommand)
}

#[inline]
fn run_subcommand(matches: &ArgMatches) -> Result<u8, Failure> {
    match ExtraAction::from_arg_matches(matches) {
        Ok(ExtraAction::Grundy(args)) => {
            Ok(Limits::run_command(&args.limits, TimeoutScope::Command, &|limits, output| {
                grundy::run_grundy(&args, limits, output)
            }))
        }
        Ok(ExtraAction::Completions { shell }) => print_completions(shell).map(|()| 0),
        Err(_) => {
            let args = extract_args(matches)?;
            let rules = Rules::from_args(&args)?;
            let shape = rules.describe_input(&args, &extract_args(matches)?)?;
            run_action(matches, &shape, &|numbers| build_game(&rules, &args, numbers))
        }
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    // The generator panics if it cannot write, as to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut args::define_command(), "stones", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

#[inline]
fn build_game(
    rules: &Rules,
    args: &RuleArgs,
    piles: Vec<i64>,
) -> Result<Box<dyn Playable>, Failure> {
    use RowRules as Named;
    match rules {
        // The named games have their own types, on which the general engines are faster.
        Rules::Row(rules) if *rules == Named::STONE_GAME_II => wrap_row(StoneGameII::new(piles)),
        Rules::Row(rules) if *rules == Named::STONE_GAME_III => wrap_row(StoneGameIII::new(piles)),
        Rules::Row(rules) if *rules == Named::TWO_SIDED => wrap_row(TwoSided::new(piles)),
        Rules::Row(rules) => wrap_row(RowGame::new(rules.clone(), piles)),
        Rules::Heap(rule) => Ok(Box::new(heap::build_game(rule, args.misere, piles)?)),
        Rules::Vector => Ok(Box::new(vector::build_game(&args.moves, args.misere, piles)?)),
    }
}
