//! Chomp, whose state owns a `Vec`. A move removes a square, with all those below it and to its
//! right. Whoever must remove the top left square loses.
//!
//! `cargo run --release --example chomp -- ROWS COLS`

use std::num::NonZero;

use minimax_core::{ClosureGame, ZeroSumGame, solve_game};

/// A state is the length of each row. The top left square is never a move.
pub(crate) fn list_successors(lengths: Vec<u16>) -> impl Iterator<Item = Vec<u16>> {
    let (row_count, column_count) = (lengths.len(), lengths[0]);
    let squares =
        (0..row_count).flat_map(move |row| (0..column_count).map(move |column| (row, column)));
    squares.skip(1).filter_map(move |(row, column)| {
        let cut_row =
            |(index, &length): (usize, &u16)| if index < row { length } else { length.min(column) };
        (column < lengths[row]).then(|| lengths.iter().enumerate().map(cut_row).collect())
    })
}

pub(crate) fn make_game(row_count: u16, column_count: u16) -> impl ZeroSumGame<Move = Vec<u16>> {
    ClosureGame::from_normal_play(vec![column_count; row_count.into()], list_successors)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let parse_size = |index, default| {
        std::env::args().nth(index).map_or(Ok(default), |text| text.parse().map(NonZero::get))
    };
    let (row_count, column_count) = (parse_size(1, 4)?, parse_size(2, 7)?);
    let game = make_game(row_count, column_count);
    let mut solution = solve_game(&game)?;
    println!("value: {}", solution.value());
    for lengths in solution.best_moves()? {
        let row = lengths.partition_point(|&length| length == column_count);
        println!("winning bite: row {}, column {}", row + 1, lengths[row] + 1);
    }
    Ok(())
}

#[test]
fn the_first_player_wins_with_one_move_or_rarely_two() {
    let list_best_moves =
        |rows, columns| solve_game(&make_game(rows, columns)).unwrap().best_moves().unwrap();
    assert!(list_best_moves(1, 1).is_empty());
    assert_eq!(list_best_moves(5, 5), [[5, 1, 1, 1, 1]]);
    assert_eq!([list_best_moves(4, 7).len(), list_best_moves(8, 10).len()], [1, 2]);
    minimax_core::check(&make_game(3, 5)).unwrap();
}
