//! Grundy's game, as components: split a heap into two unequal ones.
//!
//! `cargo run --release --example grundys_game -- N`

use minimax_core::{ImpartialGame, ZeroSumGame, solve_game};

fn make_game(heap: u64) -> impl ZeroSumGame<State = Vec<u64>> {
    ImpartialGame::from_components([heap], |heap: u64| {
        (1..heap.div_ceil(2)).map(move |part| [part, heap - part])
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let heap = std::env::args().nth(1).map_or(Ok(100), |argument| argument.parse())?;
    let game = make_game(heap);
    let mut solution = solve_game(&game)?;
    println!("value: {}", solution.value());
    if solution.value() > 0 {
        println!("winning moves: {:?}", solution.first_best_moves(&vec![heap], 10)?);
    }
    Ok(())
}

#[test]
fn the_lost_heaps_are_the_known_ones_and_search_agrees() {
    let is_lost = |&heap: &u64| solve_game(&make_game(heap)).unwrap().value() < 0;
    assert!((1..=52).filter(is_lost).eq([1, 2, 4, 7, 10, 20, 23, 26, 50]));
    assert_eq!(minimax_core::compare(&make_game(20)).value(), Some(-1));
}
