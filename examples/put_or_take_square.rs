//! Put-or-take-a-square, a game with cycles, for every heap up to N. A move takes or adds the largest
//! square that fits in the heap, which may not pass N. Whoever takes the last stone wins.
//!
//! `cargo run --release --example put_or_take_square -- N`

use minimax_core::{ClosureGame, ZeroSumGame, solve_game};

fn make_game(max_heap: u64) -> impl ZeroSumGame<State = u64> {
    let game = ClosureGame::from_normal_play(max_heap, move |heap: u64| {
        let square = heap.isqrt().pow(2);
        [heap - square, heap.saturating_add(square)]
            .into_iter()
            .filter(move |&next| heap > 0 && next <= max_heap)
    });
    game.with_grid(max_heap).with_cycles()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let game = make_game(std::env::args().nth(1).map_or(Ok(1_000_000), |text| text.parse())?);
    let mut solution = solve_game(&game)?;
    println!("value: {}", solution.value());
    println!("losing heaps: {}", solution.iter_losing_states()?.count());
    Ok(())
}

#[test]
fn the_small_heaps_have_the_known_results() {
    let game = make_game(10_000);
    let values: Vec<_> = solve_game(&game).unwrap().iter_values().unwrap().take(6).collect();
    assert_eq!(values, [(0, -1), (1, 1), (2, 0), (3, 0), (4, 1), (5, -1)]);
}
