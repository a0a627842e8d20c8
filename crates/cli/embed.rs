//! The parts of the command, for front ends in other languages.
//!
//! They all work on an [`AnyGame`], so a front end compiles only the engines for its own games.
//!
//! ```
//! use stones::embed::{AnyGame, draw_table};
//! use stones::minimax_core::{ClosureGame, solve_game};
//!
//! let game = AnyGame::from_owned(ClosureGame::from_normal_play(10, |stones: u32| {
//!     [1, 3, 4].into_iter().filter_map(move |take| stones.checked_sub(take))
//! }));
//! let mut solution = solve_game(&game)?;
//! assert_eq!(solution.best_moves()?[0].downcast_ref(), Some(&9_u32));
//! let svg = draw_table(&mut solution, &["stones".into()], Default::default(), &Default::default())?;
//! assert!(svg.contains("stones"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::ffi::OsString;

use minimax_core::{Budget, Error, Solution, ZeroSumGame};

pub use crate::{
    builtin::run_stones,
    erased::{AnyGame, AnyMove, AnyState},
    limits::{measure_resident_memory, query_default_memory_limit},
    progress::ProgressDisplay,
    table::TableOptions,
};
use crate::{
    custom::{CustomGame, run_custom_games},
    failure::Failure,
    order,
    playable::InputShape,
    table::Table,
};

/// The SVG of `table --plot`. `column_names` replaces the names from the states' `Debug` text if it
/// has as many, and `budget` limits each pass over the rows.
/// It fails as a query of `solution` does, or with [`Error::Unfit`] if the states have no integer
/// coordinate or the Grundy values that `options` asks for are undefined.
pub fn draw_table(
    solution: &mut Solution<AnyGame>,
    column_names: &[String],
    options: TableOptions,
    budget: &Budget,
) -> Result<String, Error> {
    let playable = CustomGame::from_shared(solution.game().clone(), column_names.into());
    Table::new(&playable, solution, options, budget.clone(), true)?.draw_svg()
}

/// The SVG of `compare --plot-order`, with `column_names` as for [`draw_table`]. It fails as a solve
/// does, or with [`Error::Unfit`] if the states have no integer coordinate.
pub fn draw_order(
    game: &AnyGame,
    column_names: &[String],
    budget: &Budget,
) -> Result<String, Error> {
    let playable = CustomGame::from_shared(game.clone(), column_names.into());
    order::draw_order(&playable, &game.initial_state(), budget)
}

/// Runs the six subcommands of [`run_cli`](crate::run_cli), and returns the exit status.
///
/// `arguments` includes the program's name, and `number_count` is as
/// [`FromNumbers::COUNT`](crate::FromNumbers::COUNT). `build` returns the game and its column names,
/// or a usage message. The games of a batch are solved one at a time, on the calling thread.
///
/// If the command is still blocked shortly after its `--timeout`, the process exits.
pub fn run_command(
    arguments: Vec<OsString>,
    number_count: Option<usize>,
    build: &(dyn Fn(Vec<i64>) -> Result<(AnyGame<'static>, Vec<String>), String> + Sync),
) -> u8 {
    let shape =
        InputShape { sized_number_count: number_count, is_sequential: true, ..Default::default() };
    run_custom_games(arguments, shape, &|numbers| {
        let (game, column_names) = build(numbers).map_err(Failure::Usage)?;
        Ok(Box::new(CustomGame::from_shared(game, column_names)))
    })
}
