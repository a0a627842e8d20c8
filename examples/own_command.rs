//! A command line for your own game. A move takes 1 to 3 coins from the front of a row and scores
//! them, and whoever takes coins that sum to a multiple of 5 moves again.
//!
//! `cargo run --release --example own_command -- solve 4 1 7 2 9 5`, or `-- --help`

use stones::{minimax_core::ClosureGame, run_cli};

fn main() -> std::process::ExitCode {
    run_cli(|coins: Vec<i32>| {
        ClosureGame::from_scored_moves(0, move |start: usize| {
            let make_move = |end| {
                let gain: i64 = coins[start..end].iter().copied().map(i64::from).sum();
                (end, gain, gain % 5 == 0)
            };
            (start + 1..=coins.len().min(start + 3)).map(make_move).collect::<Vec<_>>()
        })
    })
}
