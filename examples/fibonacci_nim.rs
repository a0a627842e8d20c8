//! Fibonacci Nim, from one closure. The first move takes 1 to N − 1 stones, and each later one at
//! most twice the last take. Whoever takes the last stone wins.
//!
//! `cargo run --release --example fibonacci_nim -- N`

use minimax_core::{ClosureGame, ZeroSumGame, compare, solve_game};

/// A state is the stones left, and the most that the mover may take.
fn make_game(stones: u64) -> impl ZeroSumGame<Move = (u64, u64)> {
    ClosureGame::from_normal_play((stones, stones.saturating_sub(1)), |(left, max_take)| {
        (1..=max_take).map(move |take| (left - take, (2 * take).min(left - take)))
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let stones = std::env::args().nth(1).map_or(Ok(100), |argument| argument.parse())?;
    let game = make_game(stones);
    let mut solution = solve_game(&game)?;
    println!("value: {}", solution.value());
    if solution.value() > 0 {
        let takes: Vec<_> = solution.best_moves()?.iter().map(|(left, _)| stones - left).collect();
        println!("winning takes: {takes:?}");
    }
    println!("\n{}", compare(&game));
    Ok(())
}

#[test]
fn exactly_the_fibonacci_numbers_are_lost() {
    let is_lost = |&stones: &u64| solve_game(&make_game(stones)).unwrap().value() < 0;
    assert!((1..=60).filter(is_lost).eq([1, 2, 3, 5, 8, 13, 21, 34, 55]));
    minimax_core::check(&make_game(30)).unwrap();
}
