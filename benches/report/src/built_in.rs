//! The built-in row games against the textbook DP, and that against C.

use std::hint::black_box;

use minimax_core::{Engine, Memoized, Tabulated};
use stone_games::{Ends, OnARow, RowGame, RowRules, StoneGameII, StoneGameIII, Sweep, TwoSided};

use crate::{
    process::{run_c_program, save_games},
    textbook,
    timing::{
        format_ratio, format_seconds, format_table, generate_piles, is_selected, measure_medians,
        time_call,
    },
};

type Baseline = fn(&[i64]) -> i64;

fn measure_row<G: OnARow>(
    name: &str,
    game: G,
    piles: &[i64],
    baseline: Baseline,
) -> Option<String> {
    let value = is_selected(name).then(|| baseline(piles))?;
    let time_engine = |engine: &dyn Engine<G>| {
        time_call(&value, || engine.solve(black_box(&game)).unwrap().value())
    };
    let single_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let [baseline_seconds, times @ ..] = measure_medians([
        &mut || time_call(&value, || baseline(black_box(piles))),
        &mut || time_engine(&Sweep::default()),
        &mut || time_engine(&Tabulated::default()),
        &mut || single_thread.install(|| time_engine(&Tabulated::default())),
        &mut || time_engine(&Memoized::default()),
    ]);
    let ratios = times.map(|seconds| format_ratio(baseline_seconds / seconds));
    Some(format!("{name} | {} | {}", format_seconds(baseline_seconds), ratios.join(" | ")))
}

pub fn measure_against_textbook() -> String {
    let measure_ii = |name, count, baseline| {
        let piles = generate_piles(count, 1..=10_000);
        measure_row(name, StoneGameII::new(&piles[..]).unwrap(), &piles, baseline)
    };
    let measure_iii = |name, count| {
        let piles = generate_piles(count, -1000..=1000);
        measure_row(
            name,
            StoneGameIII::new(&piles[..]).unwrap(),
            &piles,
            textbook::solve_stone_game_iii,
        )
    };
    let (piles, coins) =
        (generate_piles(300, 1..=10_000), generate_piles(5000, -1_000_000_000..=1_000_000_000));
    let either_end =
        RowGame::new("1".parse::<RowRules>().unwrap().from(Ends::Either), &coins[..]).unwrap();
    let rows = [
        measure_ii("II, 100 piles", 100, textbook::solve_stone_game_ii),
        measure_ii("II, 3,000 piles", 3000, textbook::solve_stone_game_ii),
        measure_ii(
            "The same, against a DP with its lookup inlined by hand",
            3000,
            textbook::solve_stone_game_ii_inlined,
        ),
        measure_iii("III, 50,000 piles", 50_000),
        measure_iii("III, 10^7 piles", 10_000_000),
        measure_row(
            "Two-sided, 300 piles",
            TwoSided::new(&piles[..]).unwrap(),
            &piles,
            textbook::solve_two_sided,
        ),
        measure_row(
            "One pile from either end, 5,000 piles",
            either_end,
            &coins,
            textbook::solve_either_end,
        ),
    ];
    format_table(
        "Game | Hand-written | sweep | tabulated | tabulated, one thread | memoized",
        rows.into_iter().flatten(),
    )
}

pub fn measure_against_c() -> String {
    let games: [(_, _, Baseline); 3] = [
        ("ii", generate_piles(3000, 1..=10_000), textbook::solve_stone_game_ii),
        ("iii", generate_piles(10_000_000, -1000..=1000), textbook::solve_stone_game_iii),
        ("two-sided", generate_piles(300, 1..=10_000), textbook::solve_two_sided),
    ];
    let rows = games.map(|(name, piles, baseline)| {
        let (value, file) = (baseline(&piles), save_games([&piles[..]]));
        let [rust_seconds, c_seconds] = measure_medians([
            &mut || time_call(&value, || baseline(black_box(&piles))),
            &mut || {
                let (answer, seconds) = run_c_program(name, &file);
                assert_eq!(answer, value);
                seconds
            },
        ]);
        format!(
            "`{name}` | {} | {} | {}",
            piles.len(),
            format_seconds(rust_seconds),
            format_seconds(c_seconds)
        )
    });
    format_table("Game | Piles | In Rust | In C at `-O2`", rows)
}
