//! Tic-tac-toe: a game with draws, seen always from the side to move.
//!
//! `cargo run --release --example tic_tac_toe`

use minimax_core::{ClosureGame, Memoized, Score, Traversal, ZeroSumGame, solve_game};

/// The squares of the mover and of the opponent, a bit each. An octal digit is a row.
type Board = (u16, u16);

fn has_line(squares: u16) -> bool {
    [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o124, 0o421].iter().any(|line| line & !squares == 0)
}

fn make_game() -> impl ZeroSumGame<State = Board, Move = Board> {
    ClosureGame::from_normal_play((0, 0), |(own, other): Board| {
        let free = if has_line(other) { 0 } else { !(own | other) };
        (0..9)
            .filter(move |square| free >> square & 1 == 1)
            .map(move |square| (other, own | 1 << square))
    })
    .with_terminal_payoff(|(_, other)| -Score::from(has_line(other)))
}

fn main() -> Result<(), minimax_core::Error> {
    let game = make_game();
    let mut solution = solve_game(&game)?;
    println!("value: {}", solution.value());
    println!("states: {}", solution.iter_values()?.count());
    let replies = Memoized::default().outcome(&game)?.move_values_at(&(0, 0o001))?;
    println!("replies to a corner: {replies:?}");
    Ok(())
}

#[test]
fn it_is_a_draw_with_5478_states_and_only_the_centre_holds_against_a_corner() {
    let game = make_game();
    let mut solution = solve_game(&game).unwrap();
    assert_eq!((solution.value(), solution.iter_values().unwrap().count()), (0, 5478));
    assert_eq!(solution.best_moves_at(&(0, 0o001)).unwrap(), [(0o001, 0o020)]);
}
