//! Dots-and-Boxes, with gains, extra turns and a grid over a bit mask. A move draws an edge.
//! Completing a box scores 1, and the player moves again.
//!
//! `cargo run --release --example dots_and_boxes -- ROWS COLS`

use minimax_core::{ClosureGame, Score, ZeroSumGame, solve_game};

/// For each edge, the edges of the two boxes beside it. Outside the board, no mask is ever complete.
pub(crate) fn list_adjacent_boxes(row_count: usize, column_count: usize) -> Vec<[u64; 2]> {
    let horizontal_count = (row_count + 1) * column_count;
    let mut boxes = vec![[u64::MAX; 2]; horizontal_count + row_count * (column_count + 1)];
    for index in 0..row_count * column_count {
        let left = horizontal_count + index + index / column_count;
        let edges = [(index, 0), (index + column_count, 1), (left, 0), (left + 1, 1)];
        let mask = edges.iter().map(|(edge, _)| 1 << edge).sum();
        edges.iter().for_each(|&(edge, side)| boxes[edge][side] = mask);
    }
    boxes
}

/// A state has a bit for each edge that is drawn.
pub(crate) fn make_game(boxes: &[[u64; 2]]) -> impl ZeroSumGame {
    let all_edges = (1 << boxes.len()) - 1;
    ClosureGame::from_scored_moves(0, move |drawn: u64| {
        boxes.iter().enumerate().filter(move |(edge, _)| drawn >> edge & 1 == 0).map(
            move |(edge, masks)| {
                let next = drawn | 1 << edge;
                let gain = masks.iter().filter(|&&mask| next & mask == mask).count() as Score;
                (next, gain, gain > 0)
            },
        )
    })
    .with_grid(all_edges)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let parse_size = |index| std::env::args().nth(index).map_or(Ok(2), |text| text.parse::<u8>());
    let (row_count, column_count) = (usize::from(parse_size(1)?), usize::from(parse_size(2)?));
    if 2 * row_count * column_count + row_count + column_count > 63 {
        return Err("the board may have at most 63 edges".into());
    }
    let boxes = list_adjacent_boxes(row_count, column_count);
    println!("value: {}", solve_game(&make_game(&boxes))?.value());
    Ok(())
}

#[test]
fn small_boards_have_the_known_margins() {
    for (rows, columns, margin) in [(1, 1, -1), (1, 2, 0), (2, 2, 2), (2, 3, -2)] {
        assert_eq!(
            solve_game(&make_game(&list_adjacent_boxes(rows, columns))).unwrap().value(),
            margin
        );
    }
}
