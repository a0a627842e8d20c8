//! Take-away games for [`minimax_core`]: games on a row of piles, on independent heaps, and on
//! heaps that a move changes together.
//!
//! Stone Game II, III and the two-sided game are built in:
//!
//! ```
//! use stone_games::{StoneGameII, minimax_core::solve_game};
//!
//! let game = StoneGameII::new([2, 7, 9, 4, 4])?;
//! let mut solution = solve_game(&game)?;
//! assert_eq!(solution.value(), -6);
//! assert_eq!(solution.best_moves()?, [1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Other row games are data. This is Stone Game VII:
//!
//! ```
//! use stone_games::{Ends, RowGame, RowRules, Scoring, minimax_core::solve_game};
//!
//! let rules = "1".parse::<RowRules>()?.from(Ends::Either).score(Scoring::Rest);
//! let game = RowGame::new(rules, [5, 3, 1, 4, 2])?;
//! assert_eq!(solve_game(&game)?.value(), 6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Heap games are solved by Grundy values, at any size once a period is proved:
//!
//! ```
//! use stone_games::{GrundyValues, Octal, Period, minimax_core::Budget};
//!
//! let kayles: Octal = "0.77".parse()?;
//! let values = GrundyValues::up_to(&kayles, 10_u64.pow(18), &Budget::default())?;
//! assert_eq!(values.period(), Some(Period { preperiod: 71, period: 12 }));
//! assert_eq!(values.get(10_u64.pow(18)), Some(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Wythoff's game and its relatives are a [`VectorGame`].

mod counts;
mod error;
mod heap;
mod piles;
mod row;
mod sweep;
mod vector;

pub use counts::Counts;
pub use error::SetupError;
pub use heap::{
    Family, GrundyValues, HeapGame, HeapMove, HeapRule, Octal, Period, Primes, SpragueGrundy,
    Squares,
};
pub use minimax_core;
pub use piles::{Piles, random_piles};
pub use row::{
    Ends, Merge, Next, OnARow, Position, Reference, RowGame, RowRules, Scoring, StoneGameII,
    StoneGameIII, Take, TwoSided, row_engines,
};
pub use sweep::Sweep;
pub use vector::{Sieve, Vector, VectorGame, VectorRule};
