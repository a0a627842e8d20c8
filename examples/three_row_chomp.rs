//! Chomp on three rows, as ranges whose successors use `min`. A move cuts a row to length x, and the
//! rows below it to at most x. Whoever is left with only the first square loses.
//!
//! `cargo run --release --example three_row_chomp -- A B C`

use minimax_core::{RangeGame, ZeroSumGame, solve_game};

/// A state is the lengths of the rows, longest first.
pub(crate) fn make_game(
    start: (usize, usize, usize),
) -> impl ZeroSumGame<State = (usize, usize, usize)> {
    RangeGame::from_normal_play(start, |(a, b, c), moves| {
        moves.add_range(0..c, |x| (a, b, x));
        moves.add_range(0..b, |x| (a, x, x.min(c)));
        moves.add_range(1..a, |x| (x, x.min(b), x.min(c)));
    })
    .with_filter(|(a, b, c)| a >= b && b >= c)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    match std::env::args().skip(1).map(|text| text.parse()).collect::<Result<Vec<_>, _>>()?[..] {
        [a, b, c] if a >= 1 && a >= b && b >= c => {
            println!("value: {}", solve_game(&make_game((a, b, c)))?.value())
        }
        _ => return Err("usage: three_row_chomp A B C, where A ≥ B ≥ C and A ≥ 1".into()),
    }
    Ok(())
}

#[test]
fn the_small_losing_states_are_the_known_ones() {
    let game = make_game((4, 4, 4));
    let mut solution = solve_game(&game).unwrap();
    let losing_states = solution.iter_losing_states().unwrap().filter(|&(a, ..)| a > 0);
    assert!(losing_states.eq([
        (1, 0, 0),
        (2, 1, 0),
        (2, 2, 1),
        (3, 1, 1),
        (3, 2, 0),
        (4, 2, 2),
        (4, 3, 0)
    ]));
}
