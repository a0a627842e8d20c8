//! Games in plain Python, from `games.py`, beside their alternatives.

use std::{hint::black_box, sync::Once};

use minimax_core::{RangeGame, Score, solve_game};

use crate::{
    process::{SCRATCH_DIRECTORY, run_program, run_timed_program, save_games},
    suite::{solve_directions, solve_fee_game},
    timing::{
        format_ratio, format_seconds, format_table, generate_piles, is_selected, measure_medians,
        time_call,
    },
};

enum Alternative {
    /// A method of `games.py`.
    Python(&'static str),
    /// A description, and a function of the game's numbers that gives its value.
    Rust(&'static str, fn(&[Score]) -> Score),
}

use Alternative::{Python, Rust};

const CACHE: Alternative = Python("cache");
const LOOP: Alternative = Python("loop");
const NUMBA: Alternative = Python("numba");

/// The name of a row, the game in `games.py`, its count of numbers, our method, and the alternatives.
const JOBS: [(&str, &str, usize, &str, &[Alternative]); 13] = [
    (
        "Wythoff, 2,000",
        "wythoff",
        2000,
        "compiled",
        &[Rust("the plain DP in Rust", solve_wythoff), NUMBA],
    ),
    ("Wythoff, 300", "wythoff", 300, "compiled", &[LOOP]),
    (
        "Stone Game II with a fee, 3,000 piles",
        "fee",
        3000,
        "compiled",
        &[Rust("the plain DP in Rust", solve_fee_game), NUMBA],
    ),
    ("Stone Game II with a fee, 300 piles", "fee", 300, "compiled", &[LOOP]),
    (
        "Either end, scoring the rest, 2,000 piles",
        "either_end",
        2000,
        "compiled",
        &[CACHE, LOOP, NUMBA],
    ),
    ("ABC201 D, 1,000 by 1,000", "board", 1_000_000, "compiled", &[CACHE, LOOP, NUMBA]),
    ("Dots-and-Boxes 2×3", "boxes", 1, "compiled", &[CACHE]),
    ("Grundy values of taking a prime, to 20,000", "primes", 20_000, "compiled", &[CACHE]),
    ("Four coordinates, under 1% of their box", "sparse", 160, "compiled", &[CACHE]),
    (
        "LeetCode 1872, 100,000 numbers",
        "prefix",
        100_000,
        "compiled",
        &[Rust("the same `RangeGame` in Rust", solve_prefix_game)],
    ),
    ("Take a square, 50,000: an integer state", "squares", 50_000, "called", &[CACHE]),
    ("Either end, 700 piles: a tuple state", "either_end", 700, "called", &[CACHE]),
    ("Flip two neighbours in 26 cells: a string state", "flips", 26, "called", &[CACHE]),
];

fn solve_wythoff(numbers: &[Score]) -> Score {
    let wins = solve_directions(numbers.len(), [(1, 0), (0, 1), (1, 1)]);
    if wins[wins.len() - 1] { 1 } else { -1 }
}

fn solve_prefix_game(numbers: &[Score]) -> Score {
    let sums: Vec<_> = numbers
        .iter()
        .scan(0, |sum, number| Some(*sum + number).inspect(|&next| *sum = next))
        .collect();
    let last = sums.len() - 1;
    let game = RangeGame::from_scored_moves(0, |i, moves| moves.add_range(1..=last - i, |x| i + x));
    solve_game(&game.with_successor_gain(|j| sums[j]).with_grid(last)).unwrap().value()
}

/// The value and the seconds of a new Python process for `game` by `method`.
fn run_python(game: &str, method: &str, file: &str) -> (Score, f64) {
    static INSTALL: Once = Once::new();
    let environment = format!("{SCRATCH_DIRECTORY}/venv");
    INSTALL.call_once(|| {
        run_program("python3", &format!("-m venv {environment}"), None);
        run_program(
            &format!("{environment}/bin/pip"),
            "install --quiet ./crates/python numba",
            None,
        );
    });
    run_timed_program(
        &format!("{environment}/bin/python"),
        &format!("benches/report/games.py {game} {method}"),
        file,
    )
}

pub fn measure_python() -> String {
    let mut rows = Vec::new();
    for (name, game, count, method, alternatives) in
        JOBS.into_iter().filter(|(name, ..)| is_selected(name))
    {
        let numbers =
            generate_piles(count, if game == "prefix" { -10_000..=10_000 } else { 1..=10_000 });
        let file = save_games([&numbers[..]]);
        let (expected, _) = run_python(game, method, &file);
        let time_python = |method| {
            let (value, seconds) = run_python(game, method, &file);
            assert_eq!(value, expected, "{game} by {method}");
            seconds
        };
        for alternative in alternatives {
            let mut time_alternative = || match *alternative {
                Python(method) => time_python(method),
                Rust(_, solve) => time_call(&expected, || solve(black_box(&numbers))),
            };
            let [their_seconds, seconds] =
                measure_medians([&mut time_alternative, &mut || time_python(method)]);
            let description = match *alternative {
                Python("cache") => "`functools.cache`",
                Python("loop") => "a bottom-up loop",
                Python(_) => "a bottom-up loop under Numba",
                Rust(description, _) => description,
            };
            let [their_time, time] = [their_seconds, seconds].map(format_seconds);
            rows.push(format!(
                "{name} | {method} | {description} | {their_time} | {time} | {}",
                format_ratio(their_seconds / seconds)
            ));
        }
    }
    format_table("Game | Rules | Alternative | Its time | `solve_game` | Ratio", rows)
}
