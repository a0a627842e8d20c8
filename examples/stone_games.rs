//! The three stone games through the library, on N random piles, with the engines compared.
//!
//! `cargo run --release --example stone_games -- N`

use minimax_core::{Comparison, compare};
use stone_games::{Piles, SetupError, StoneGameII, StoneGameIII, TwoSided, random_piles};

fn compare_all(piles: &Piles) -> Result<[(&'static str, Comparison); 3], SetupError> {
    Ok([
        ("Stone Game II", compare(&StoneGameII::new(piles.clone())?)),
        ("Stone Game III", compare(&StoneGameIII::new(piles.clone())?)),
        ("Two-sided", compare(&TwoSided::new(piles.clone())?)),
    ])
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let count = std::env::args().nth(1).map_or(Ok(100), |arg| arg.parse())?;
    let piles = Piles::new(random_piles(1..=10_000, 0).take(count).collect::<Vec<_>>())?;
    for (name, comparison) in compare_all(&piles)? {
        println!("{name}");
        comparison.value().inspect(|value| println!("value: {value}"));
        println!("{comparison}\n");
    }
    Ok(())
}

#[test]
fn all_engines_agree_on_the_usual_example() {
    let comparisons = compare_all(&Piles::new([2, 7, 9, 4, 4]).unwrap()).unwrap();
    assert_eq!(
        comparisons.map(|(_, comparison)| comparison.value()),
        [Some(-6), Some(10), Some(0)]
    );
}
