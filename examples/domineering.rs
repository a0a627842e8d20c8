//! Domineering, in which the players have different moves. The first player places vertical
//! dominoes, and the second horizontal ones. Whoever cannot move loses.
//!
//! `cargo run --release --example domineering -- ROWS COLS`

use minimax_core::{ClosureGame, ZeroSumGame, solve_game};

/// The masks of the horizontal dominoes, and of the vertical ones.
pub(crate) fn list_dominoes(row_count: u32, column_count: u32) -> [Vec<u64>; 2] {
    let square_count = row_count * column_count;
    let horizontal = (0..square_count)
        .filter(|square| (square + 1) % column_count > 0)
        .map(|square| 3 << square);
    let vertical =
        (column_count..square_count).map(|square| 1 << square | 1 << (square - column_count));
    [horizontal.collect(), vertical.collect()]
}

/// A state is the covered squares, and whether the next domino is vertical.
pub(crate) fn make_game(dominoes: &[Vec<u64>; 2]) -> impl ZeroSumGame {
    ClosureGame::from_normal_play((0, true), |(covered, is_vertical): (u64, bool)| {
        let fitting =
            dominoes[usize::from(is_vertical)].iter().filter(move |&mask| mask & covered == 0);
        fitting.map(move |mask| (covered | mask, !is_vertical))
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let parse_size = |index| std::env::args().nth(index).map_or(Ok(5), |text| text.parse::<u8>());
    let (row_count, column_count) = (u32::from(parse_size(1)?), u32::from(parse_size(2)?));
    if row_count * column_count > 64 {
        return Err("the board may have at most 64 squares".into());
    }
    println!("value: {}", solve_game(&make_game(&list_dominoes(row_count, column_count)))?.value());
    Ok(())
}

#[test]
fn small_boards_have_the_known_winners() {
    for (rows, columns, value) in [(1, 3, -1), (3, 1, 1), (2, 2, 1), (4, 4, 1), (5, 5, -1)] {
        assert_eq!(solve_game(&make_game(&list_dominoes(rows, columns))).unwrap().value(), value);
    }
}
