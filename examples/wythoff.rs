//! Wythoff's game, as ranges of moves. Take any number from one of two heaps, or the same number
//! from both. Whoever cannot move loses.
//!
//! `cargo run --release --example wythoff -- A B`

use minimax_core::{RangeGame, ZeroSumGame, compare, solve_game};

pub(crate) fn make_game(start: (usize, usize)) -> impl ZeroSumGame<State = (usize, usize)> {
    RangeGame::from_normal_play(start, |(a, b), moves| {
        moves.add_range(1..=a, |x| (a - x, b));
        moves.add_range(1..=b, |x| (a, b - x));
        moves.add_range(1..=a.min(b), |x| (a - x, b - x));
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let parse_size =
        |index, default| std::env::args().nth(index).map_or(Ok(default), |text| text.parse());
    let (a, b) = (parse_size(1, 200)?, parse_size(2, 300)?);
    let game = make_game((a, b));
    println!("value: {}", solve_game(&game)?.value());
    // The general engines examine every move, and would take long on larger heaps.
    if a.max(b) <= 300 {
        println!("\n{}", compare(&game));
    }
    Ok(())
}

#[test]
fn the_lost_pairs_follow_the_golden_ratio() {
    let game = make_game((20, 20));
    let mut solution = solve_game(&game).unwrap();
    let lost_pairs = solution.iter_losing_states().unwrap().filter(|(a, b)| a <= b);
    assert!(lost_pairs.eq([
        (0, 0),
        (1, 2),
        (3, 5),
        (4, 7),
        (6, 10),
        (8, 13),
        (9, 15),
        (11, 18),
        (12, 20)
    ]));
}
