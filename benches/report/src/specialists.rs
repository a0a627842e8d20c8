//! Each built-in family against the best known alternative.

mod baselines;

use std::{hint::black_box, process::Command};

use minimax_core::{Budget, Engine, solve_game};
use stone_games::{
    Counts, Ends, GrundyValues, HeapGame, HeapRule, Merge, Octal, RowGame, RowRules, Sieve,
    SpragueGrundy, Squares, VectorGame, VectorRule, random_piles,
};

use crate::{
    suite::make_five_direction_game,
    timing::{format_ratio, format_seconds, format_table, measure_medians, time_call},
};

/// A Markdown table with a row for each job. The octal rows need `ogsolve` on the `PATH`.
pub fn measure_specialists() -> String {
    let mut rows = measure_vector_games();
    rows.extend(measure_octal_games());
    rows.extend(measure_subtraction_games());
    rows.extend(measure_either_end());
    format_table("Game | Alternative | Its time | Our time | Ratio", rows)
}

/// Times `solve` and `solve_alternative`, which must give the same answer.
fn measure_row<T: PartialEq + std::fmt::Debug>(
    (game, alternative): (&str, &str),
    mut solve: impl FnMut() -> T,
    mut solve_alternative: impl FnMut() -> T,
) -> String {
    let expected = solve();
    let [seconds, alternative_seconds] =
        measure_medians([&mut || time_call(&expected, &mut solve), &mut || {
            time_call(&expected, &mut solve_alternative)
        }]);
    let ratio = format_ratio(alternative_seconds / seconds);
    let [their_time, our_time] = [alternative_seconds, seconds].map(format_seconds);
    format!("{game} | {alternative} | {their_time} | {our_time} | {ratio}")
}

/// The number of losing states, and the sum of all their heaps.
fn summarize_losing_states(rules: &str, heaps: &[u64]) -> (u64, u64) {
    let rules: Vec<VectorRule> = rules.split(' ').map(|rule| rule.parse().unwrap()).collect();
    let game = VectorGame::new(rules, heaps).unwrap();
    let mut solution = Sieve.solve(&game).unwrap();
    let states = solution.iter_losing_states().unwrap();
    states.fold((0, 0), |(count, sum), state| (count + 1, sum + state.iter().sum::<u64>()))
}

fn measure_vector_games() -> Vec<String> {
    vec![
        measure_row(
            ("Two heaps, five directions, to 30,000", "A sieve with one flag a line"),
            || summarize_losing_states("k,0 0,k k,k k,2k 2k,k", &[30_000; 2]),
            || baselines::sieve_two_heaps(black_box(30_000)),
        ),
        measure_row(
            ("The same, to 5,000", "The same rules as a `RangeGame`"),
            || summarize_losing_states("k,0 0,k k,k k,2k 2k,k", &[5000; 2]),
            || {
                let game = make_five_direction_game(black_box(5000));
                let mut solution = solve_game(&game).unwrap();
                let states = solution.iter_losing_states().unwrap();
                states.fold((0, 0), |(count, sum), (a, b)| (count + 1, sum + (a + b) as u64))
            },
        ),
        measure_row(
            ("Three heaps, seven directions, to 1,000", "The same, on sorted heaps only"),
            || summarize_losing_states("k,0,0 0,k,0 0,0,k k,k,0 k,0,k 0,k,k k,k,k", &[1000; 3]),
            || baselines::sieve_three_heaps(black_box(1000)),
        ),
    ]
}

fn compute_grundy_value(rule: impl HeapRule, heap: u64) -> Option<u64> {
    let budget = Budget::default();
    GrundyValues::up_to(rule, heap, &budget).unwrap().get(heap)
}

/// The Grundy value of `heap` that `ogsolve` prints, or `None` if it is not installed.
fn run_ogsolve(code: &str, heap: u64) -> Option<u64> {
    let arguments = ["-m", "rc2", "-n", &heap.to_string(), code];
    let output = String::from_utf8(Command::new("ogsolve").args(arguments).output().ok()?.stdout);
    let output = output.unwrap();
    let (_, value) = output.split_once(&format!("nimber of {heap}:")).expect("a Grundy value");
    Some(value.split_whitespace().next().unwrap().parse().unwrap())
}

fn measure_octal_games() -> Vec<String> {
    if run_ogsolve("0.77", 1).is_none() {
        return vec!["Octal games | `ogsolve`, which is not installed | - | - | -".into()];
    }
    let jobs = [
        ("0.16", 509_621, "its period"),
        ("0.56", 653_569, "its period"),
        ("0.6", 700_000, "700,000"),
        ("0.354", 2_000_000, "2,000,000"),
        ("0.106", 2_000_000, "2,000,000"),
        ("0.007", 100_000, "100,000"),
    ];
    let measure_job = |(code, heap, extent): (&str, u64, &str)| {
        measure_row(
            (&format!("Octal {code}, to {extent}"), "`ogsolve -m rc2`"),
            || compute_grundy_value(code.parse::<Octal>().unwrap(), heap),
            || run_ogsolve(code, heap),
        )
    };
    jobs.map(measure_job).into()
}

fn is_misere_win(rule: impl HeapRule, heaps: &[u64]) -> bool {
    SpragueGrundy.solve(&HeapGame::new(rule, heaps).misere()).unwrap().value() > 0
}

fn measure_subtraction_games() -> Vec<String> {
    vec![
        measure_row(
            ("Take a square, Grundy values to 200,000", "A mex loop"),
            || compute_grundy_value(Squares, 200_000),
            || Some(baselines::compute_squares_value(black_box(200_000))),
        ),
        measure_row(
            ("Misère, take 1, 3 or 4, a heap of 10^8", "A DP in one register"),
            || is_misere_win(Counts::set([1, 3, 4]).unwrap(), &[100_000_000]),
            || baselines::solve_misere_heap(black_box(&[1, 3, 4]), 100_000_000),
        ),
        measure_row(
            ("Misère, take a square, three heaps to 200", "A sieve over all heaps"),
            || is_misere_win(Squares, &[200, 199, 198]),
            || baselines::solve_misere_squares(black_box([200, 199, 198])),
        ),
    ]
}

fn measure_either_end() -> Vec<String> {
    let measure_job = |names, pile_count, solve_alternative: fn(&[i64]) -> i64| {
        let piles: Vec<_> = random_piles(-10_000..=10_000, 2027).take(pile_count).collect();
        let rules = "1".parse::<RowRules>().unwrap().from(Ends::Either);
        let game = RowGame::new(rules, &piles[..]).unwrap();
        measure_row(names, || Merge.solve(&game).unwrap().value(), || solve_alternative(&piles))
    };
    vec![
        measure_job(
            ("One pile from either end, 20,000 piles", "A DP on one row"),
            20_000,
            baselines::solve_either_end_by_rows,
        ),
        measure_job(
            ("One pile from either end, 10^7 piles", "Merging on a stack"),
            10_000_000,
            baselines::solve_either_end_by_merging,
        ),
    ]
}
