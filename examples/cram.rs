//! Cram, whose board splits into independent regions. Both players place dominoes in either
//! direction, and whoever cannot move loses.
//!
//! `cargo run --release --example cram -- ROWS COLS`

use minimax_core::{ImpartialGame, ZeroSumGame, solve_game};

/// A bit for each free square, shifted so that the first is bit 0. Rows are `stride` bits apart, with
/// an unused bit between them.
pub(crate) type Region = u128;

fn split_regions(mut squares: Region, stride: u32) -> impl Iterator<Item = Region> {
    std::iter::from_fn(move || {
        let (mut region, mut grown) = (0, squares & squares.wrapping_neg());
        while grown != region {
            region = grown;
            grown = (region | region << 1 | region >> 1 | region << stride | region >> stride)
                & squares;
        }
        squares ^= region;
        region.checked_shr(region.trailing_zeros())
    })
}

pub(crate) fn list_options(
    region: Region,
    stride: u32,
) -> impl Iterator<Item = impl Iterator<Item = Region>> {
    let dominoes =
        (0..=region.ilog2()).flat_map(move |square| [3 << square, (1 | 1 << stride) << square]);
    let fitting = dominoes.filter(move |&domino| region & domino == domino);
    fitting.map(move |domino| split_regions(region ^ domino, stride))
}

pub(crate) fn make_board(row_count: u32, column_count: u32) -> Region {
    (0..row_count).map(|row| ((1 << column_count) - 1) << (row * (column_count + 1))).sum()
}

pub(crate) fn make_game(row_count: u32, column_count: u32) -> impl ZeroSumGame {
    let stride = column_count + 1;
    let regions = split_regions(make_board(row_count, column_count), stride);
    ImpartialGame::from_components(regions, move |region| list_options(region, stride))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let parse_size = |index| std::env::args().nth(index).map_or(Ok(4), |text| text.parse::<u8>());
    let mut sizes = [parse_size(1)?, parse_size(2)?].map(u32::from);
    sizes.sort_unstable();
    if (sizes[0] + 1) * (sizes[1] + 1) > Region::BITS {
        return Err("(ROWS + 1) × (COLS + 1) must be at most 128".into());
    }
    let game = make_game(sizes[0], sizes[1]);
    let mut solution = solve_game(&game)?;
    println!("grundy: {}", solution.get_grundy_value(&game.initial_state())?);
    println!("value: {}", solution.value());
    Ok(())
}

#[test]
fn small_boards_have_the_known_grundy_values() {
    for (rows, columns, expected) in
        [(0, 0, 0), (1, 4, 2), (2, 5, 1), (3, 4, 1), (3, 6, 4), (4, 4, 0)]
    {
        let game = make_game(rows, columns);
        assert_eq!(
            solve_game(&game).unwrap().get_grundy_value(&game.initial_state()),
            Ok(expected)
        );
    }
}
