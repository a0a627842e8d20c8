//! Stone Game II in which every move costs its player FEE, as scored ranges of moves. Take 1 to 2M
//! piles from the front; M starts at 1 and grows to the largest take.
//!
//! `cargo run --release --example stone_game_fee -- FEE PILES…`

use minimax_core::{RangeGame, Score, ZeroSumGame, solve_game};
use stone_games::Piles;

/// A state is the number of piles taken, and M. Taking piles `i..j` gains `sum(0..j) − sum(0..i)`.
pub(crate) fn make_game(fee: Score, piles: &Piles) -> impl ZeroSumGame {
    let n = piles.len();
    RangeGame::from_scored_moves((0, 1), move |(i, m), moves| {
        moves.add_scored_range(1..=(2 * m).min(n - i), -piles.sum(0..i) - fee, |x| {
            (i + x, x.max(m))
        });
    })
    .with_successor_gain(|(i, _)| piles.sum(0..i))
    .with_grid((n, n / 2 + 1))
    // Raising M to x takes at least 2x − 2 piles in all.
    .with_filter(|(i, m)| (1..=i / 2 + 1).contains(&m))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let numbers =
        std::env::args().skip(1).map(|text| text.parse()).collect::<Result<Vec<Score>, _>>()?;
    let (&fee, piles) = numbers.split_first().ok_or("usage: stone_game_fee FEE PILES…")?;
    if fee.unsigned_abs() >= 1 << 62 {
        return Err("the absolute value of FEE must be less than 2^62".into());
    }
    println!("value: {}", solve_game(&make_game(fee, &Piles::new(piles)?))?.value());
    Ok(())
}

#[test]
fn a_fee_changes_the_margin() {
    let piles = Piles::new([2, 7, 9, 4, 4]).unwrap();
    assert_eq!([0, 100].map(|fee| solve_game(&make_game(fee, &piles)).unwrap().value()), [-6, -14]);
}

#[test]
fn stone_games_ii_and_iii_as_ranges_equal_the_reference() {
    use minimax_core::Engine;
    use stone_games::{Reference, StoneGameII, StoneGameIII, random_piles};

    for (seed, n) in (0..).zip([0, 1, 2, 3, 10, 33, 64, 150, 201]) {
        let max_pile = [9, 10_000, 1 << 50][seed as usize % 3];
        let piles =
            Piles::new(random_piles(-max_pile..=max_pile, seed).take(n).collect::<Vec<_>>())
                .unwrap();
        let expected = Reference.solve(&StoneGameII::new(piles.clone()).unwrap()).unwrap().value();
        assert_eq!(solve_game(&make_game(0, &piles)).unwrap().value(), expected);

        let game = RangeGame::from_scored_moves(0, |i, moves| {
            moves.add_scored_range(1..=(n - i).min(3), -piles.sum(0..i), |x| i + x);
        });
        let game = game.with_successor_gain(|i| piles.sum(0..i)).with_grid(n);
        let expected = Reference.solve(&StoneGameIII::new(piles.clone()).unwrap()).unwrap().value();
        assert_eq!(solve_game(&game).unwrap().value(), expected);
    }
}
